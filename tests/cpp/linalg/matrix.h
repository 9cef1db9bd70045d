// Plain dense matrices, for building inputs and working out what to expect.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <vector>

#include "support/random.h"
#include "support/tensor.h"

namespace laneops::test {

using Complex = std::complex<double>;

inline const DTypes kComputeDTypes = {ACL_FLOAT, ACL_DOUBLE, ACL_COMPLEX64, ACL_COMPLEX128};

struct Matrix {
  Matrix(int64_t rows, int64_t columns) : rows(rows), columns(columns), entries(rows * columns) {}
  Matrix(int64_t rows, int64_t columns, const std::function<Complex(int64_t row, int64_t column)>& entry);
  // Matrix `index` of a tensor whose last axes hold `rows` by `columns` elements.
  Matrix(const Tensor& tensor, int64_t index, int64_t rows, int64_t columns);
  static Matrix Identity(int64_t size);
  // Each part is uniform in [-1, 1].
  static Matrix Noise(Random& random, aclDataType dtype, int64_t rows, int64_t columns);

  Complex& operator()(int64_t row, int64_t column) { return entries[row * columns + column]; }
  Complex operator()(int64_t row, int64_t column) const { return entries[row * columns + column]; }

  Matrix Adjoint() const;
  Matrix operator*(const Matrix& other) const;
  Matrix operator*(double factor) const;
  Matrix operator-(const Matrix& other) const;
  // The largest column sum, or NaN.
  double Norm1() const;

  int64_t rows;
  int64_t columns;
  std::vector<Complex> entries;
};

// A tensor of shape (count, rows, columns).
Tensor Stacked(aclDataType dtype, const std::vector<Matrix>& matrices);

// R by the textbook's Householder algorithm with LAPACK's signs, for entries of ordinary size.
Matrix ReferenceR(Matrix a);

}  // namespace laneops::test
