#include "aclnn/errors.h"
#include "aclnn/phases.h"
#include "aclnnop/aclnn_inverse.h"
#include "aclnnop/aclnn_linalg_cholesky.h"
#include "aclnnop/aclnn_linalg_qr.h"
#include "aclnnop/aclnn_triangular_solve.h"
#include "laneops/laneops.h"
#include "ops/linalg/family.h"

using namespace laneops;

LANEOPS_ENTRY(aclnnLinalgQr, const aclTensor* self, int64_t mode, aclTensor* Q, aclTensor* R) {
  // CANN gives this operator a status of its own for a null tensor.
  if (self == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "self");
  if (Q == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "Q");
  if (R == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "R");
  return Phase1(LANEOPS_HERE, kQr, {{"self", self}, {"Q", Q}, {"R", R}, {}}, {mode});
}

LANEOPS_ENTRY(laneopsQr, const aclTensor* a, int64_t mode, bool positive, aclTensor* Q, aclTensor* R,
              aclTensor* permutation) {
  return Phase1(LANEOPS_HERE, kQr, {{"a", a}, {"Q", Q}, {"R", R}, {"permutation", permutation}},
                {mode, positive, permutation != nullptr});
}

LANEOPS_ENTRY(laneopsLstsq, const aclTensor* a, const aclTensor* b, double rcond, aclTensor* x, aclTensor* rank) {
  return Phase1(LANEOPS_HERE, kLstsq, {{"a", a}, {"b", b}, {"x", x}, {"rank", rank}, {}, {}},
                {rcond == LANEOPS_DEFAULT_RCOND ? Attr() : rcond});
}

LANEOPS_ENTRY(laneopsLstsqCovariance, const aclTensor* a, const aclTensor* b, double rcond, aclTensor* x,
              aclTensor* rank, aclTensor* rss, aclTensor* covariance) {
  return Phase1(LANEOPS_HERE, kLstsq,
                {{"a", a}, {"b", b}, {"x", x}, {"rank", rank}, {"rss", rss}, {"covariance", covariance}},
                {rcond == LANEOPS_DEFAULT_RCOND ? Attr() : rcond, true});
}

LANEOPS_ENTRY(laneopsSolve, const aclTensor* a, const aclTensor* b, aclTensor* x) {
  return Phase1(LANEOPS_HERE, kSolve, {{"a", a}, {"b", b}, {"x", x}});
}

LANEOPS_ENTRY(aclnnInverse, const aclTensor* self, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kInverse, {{"self", self}, {}, {"out", out}});
}

LANEOPS_ENTRY(aclnnTriangularSolve, const aclTensor* self, const aclTensor* A, bool upper, bool transpose,
              bool unitriangular, const aclTensor* xOut, const aclTensor* mOut) {
  if (self == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "self");
  if (A == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "A");
  if (xOut == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "xOut");
  return Phase1(LANEOPS_HERE, kTriangularSolve, {{"self", self}, {"A", A}, {"xOut", xOut}, {"mOut", mOut}},
                {upper, transpose, unitriangular});
}

LANEOPS_ENTRY(aclnnLinalgCholesky, const aclTensor* self, bool upper, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kCholesky, {{"self", self}, {"out", out}}, {upper});
}
