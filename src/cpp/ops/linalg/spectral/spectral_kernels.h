// The kernels of eigh and svd. Their rows start on a multiple of kSpectralRowBytes and are padded to the next. A kernel
// rounds a length up to whole vectors, and so reads and writes some of the padding.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "ops/linalg/spectral/problem.h"

namespace laneops {

inline constexpr size_t kSpectralRowBytes = 64;

// Matrices are scaled until their largest entry is near this. Fourth powers of norms then stay finite in float32, and
// whatever has a square that underflows is far below their rounding.
inline constexpr double kSpectralScale = 0x1p20;

struct Rows {
  std::byte* operator[](size_t row) const { return data + row * pitch; }
  Rows From(size_t row, size_t byte = 0) const { return {data + row * pitch + byte, pitch}; }

  std::byte* data = nullptr;
  size_t pitch = 0;
};

// One step of a Householder reduction visits each entry once. It takes u y^T + x v^T, which the step before left owing,
// from rows [begin, end) of `a`, and gathers the products that the next reflector needs.
struct Sweep {
  // Rows go in groups, which may reach past `end` to the next multiple of this.
  static constexpr size_t kRowMultiple = 4;

  Rows a;
  size_t begin;
  size_t end;
  bool upwards;
  size_t columns;
  const std::byte* u;
  const std::byte* y;
  const std::byte* x;
  const std::byte* v;
  const std::byte* next;  // the reflector that follows v
  std::byte* dots;        // of each row with `next`; it may be `x` unless the matrix is symmetric
  // Unless the matrix is symmetric: the last column of a - dots next^T. It may be `u`.
  std::byte* column;
  // Gains each row times its entry of `column`. If symmetric: its part before the diagonal times its entry of `next`.
  std::byte* sums;
};

// Each of the numbers d and c stands for a pole. Pole a lies (a.d - b.d) (a.c + b.c) above pole b, which is exact to a
// few roundings whether that is a difference of eigenvalues (c is a constant) or of squared singular values (c is d).
struct Poles {
  double* d;
  double* c;
  double* z;  // weights, or in a list of roots how far each lies above its nearest pole
};

// 1 + the sum of z^2 / (pole - root) is 0. Every array is padded by kPadding numbers.
struct SecularEquation {
  static constexpr size_t kPadding = 16;

  size_t count;    // at least 2
  double epsilon;  // of the dtype that the results are for
  Poles poles;     // ascending
  Poles roots;
  Poles terms;  // the poles again, in the order of the vectors' entries; the padding has no weight and is far off
};

// The vectors of an equation's roots: weights / (term - root), scaled to length 1.
struct SecularVectors {
  const double* weights;
  size_t negative_one;    // the entry that is -1 instead, if there is such an entry
  Rows rows;              // one for each root, or none
  const double* ends[2];  // each vector's inner products with these two
  double* products[2];    // go here
};

// `count` small matrices, and lanes of memory for them: a row for each vector that is wanted, and at least one for each
// column, of rows + columns + 1 elements, each of which has `group` numbers.
struct JacobiGroup {
  static constexpr size_t kMaxVectors = 8;

  const SpectralProblem& problem;
  const SpectralOperands& operands;
  size_t count;
  size_t group;
  std::byte* lanes;
};

struct SpectralKernels {
  static const SpectralKernels& Get();

  struct ForDType {
    size_t lanes;

    double (*dot)(const std::byte* x, const std::byte* y, size_t length);
    // Of the magnitudes; NaN unless they are all finite.
    double (*largest)(const std::byte* x, size_t length);
    // out = a x + b y
    void (*mix)(std::byte* out, double a, const std::byte* x, double b, const std::byte* y, size_t length);
    // x, y = c x + s y, c y - s x
    void (*rotate)(std::byte* x, std::byte* y, double c, double s, size_t length);
    // Multiplies `count` rows by I - v v^T.
    void (*reflect)(Rows rows, size_t count, const std::byte* v, size_t length);
    // c = a b, for sizes that Gemm would take longer to set up.
    void (*multiply)(Rows c, Rows a, Rows b, size_t count, size_t depth, size_t length);
    // The first is for any matrix, and the second for a lower triangle with zeros above it.
    void (*sweep[2])(const Sweep& sweep);
    // Writes `x` times `factor` to a row.
    void (*narrow)(std::byte* out, const double* x, double factor, size_t length);
    // The whole of eigh or svd, for operands of this dtype.
    void (*jacobi)(const JacobiGroup& group);
  };

  const ForDType& operator[](DType dtype) const { return by_dtype[dtype == kFloat64 ? 1 : 0]; }

  ForDType by_dtype[2];

  // Each of these works on [begin, end), where `begin` is a multiple of 8.
  void (*find_roots)(const SecularEquation& equation, size_t begin, size_t end);
  // Gives the terms the weights for which the roots that were found are exact, which keeps the vectors orthogonal.
  void (*fit_weights)(const SecularEquation& equation, size_t begin, size_t end);
  // `scratch` is as long as the equation's arrays.
  void (*form_vectors)(const SecularEquation& equation, const SecularVectors& vectors, size_t begin, size_t end,
                       const ForDType& kernels, double* scratch);
};

}  // namespace laneops
