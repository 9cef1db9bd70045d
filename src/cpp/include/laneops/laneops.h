// The settings and operators that laneops adds to CANN's.
#pragma once

#include "aclnn/aclnn_base.h"
#include "laneops/products.h"
#include "laneops/quantization.h"

// Chooses the profile that later plans are checked against: "generic" or a chip's name, such as "Ascend910B2".
// Overrides LANEOPS_SOC.
LANEOPS_API aclError laneopsSetSoc(const char* name);

// Sets how many threads later plans may use, 1 or more. Overrides LANEOPS_NUM_THREADS.
LANEOPS_API aclError laneopsSetNumThreads(int32_t count);
LANEOPS_API int32_t laneopsGetNumThreads(void);

// The SIMD target in use: "SSE4", "AVX2", "AVX3" (AVX-512) or "NEON". LANEOPS_TARGET caps it.
LANEOPS_API const char* laneopsGetTarget(void);

// Frees an array from aclGetViewShape, aclGetStorageShape or aclGetViewStrides, for C, which has no `delete[]`.
LANEOPS_API void laneopsFreeDims(const int64_t* dims);

// As laneopsLstsq's `rcond`: a rank that does not depend on the columns' units.
#define LANEOPS_DEFAULT_RCOND (-1.0)

// Scales `x` to a Euclidean length of 1 along `axis`. Zeros stay zeros.
LANEOPS_OPERATOR(laneopsNormalize, const aclTensor* x, int64_t axis, aclTensor* out);

// aclnnLinalgQr with two options. `positive` keeps R's diagonal from being negative. A non-null `permutation`, int32 of
// shape (..., n), turns on column pivoting: a[:, permutation] = QR. `Q` may be null in mode 2.
LANEOPS_OPERATOR(laneopsQr, const aclTensor* a, int64_t mode, bool positive, aclTensor* Q, aclTensor* R,
                 aclTensor* permutation);

// The minimum-norm `x` that minimises |ax - b|, for `a` of shape (..., m, n) and `b` of shape (..., m) or (..., m, p).
// `rank`, int32 of the batch shape, may be null.
LANEOPS_OPERATOR(laneopsLstsq, const aclTensor* a, const aclTensor* b, double rcond, aclTensor* x, aclTensor* rank);

// The eigenvalues of real symmetric matrices, ascending, read from their lower triangles. `vectors` gets one in each
// column, and may be null.
LANEOPS_OPERATOR(laneopsEigh, const aclTensor* a, aclTensor* values, aclTensor* vectors);

// a = u diag(s) vh for each real matrix, with `s` descending. `mode` is 0 (reduced), 1 (complete) or 2 (`s` alone, with
// `u` and `vh` null).
LANEOPS_OPERATOR(laneopsSvd, const aclTensor* a, int64_t mode, aclTensor* u, aclTensor* s, aclTensor* vh);

// laneopsLstsq with, for each column of `b`, the residual sum of squares and the covariance of `x`. `rss` has the shape
// (...) or (..., p), and `covariance`, which may be null, that and (n, n).
LANEOPS_OPERATOR(laneopsLstsqCovariance, const aclTensor* a, const aclTensor* b, double rcond, aclTensor* x,
                 aclTensor* rank, aclTensor* rss, aclTensor* covariance);

// Solves a x = b, for `a` of shape (..., n, n) and `b` of shape (..., n) or (..., n, p). A matrix that is singular or
// not finite gives NaN throughout.
LANEOPS_OPERATOR(laneopsSolve, const aclTensor* a, const aclTensor* b, aclTensor* x);
