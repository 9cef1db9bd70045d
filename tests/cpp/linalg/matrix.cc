#include "linalg/matrix.h"

#include <algorithm>
#include <cmath>

namespace laneops::test {

Matrix::Matrix(int64_t rows, int64_t columns, const std::function<Complex(int64_t, int64_t)>& entry)
    : Matrix(rows, columns) {
  for (int64_t i = 0; i < rows * columns; ++i) entries[i] = entry(i / columns, i % columns);
}

Matrix::Matrix(const Tensor& tensor, int64_t index, int64_t rows, int64_t columns) : Matrix(rows, columns) {
  for (int64_t i = 0; i < rows * columns; ++i) entries[i] = Complex(tensor.Get(index * rows * columns + i));
}

Matrix Matrix::Identity(int64_t size) {
  return {size, size, [](int64_t i, int64_t j) { return i == j ? 1 : 0; }};
}

Matrix Matrix::Noise(Random& random, aclDataType dtype, int64_t rows, int64_t columns) {
  return {rows, columns, [&](int64_t, int64_t) {
            return Complex{random.Uniform(-1, 1), IsComplex(dtype) ? random.Uniform(-1, 1) : 0};
          }};
}

Matrix Matrix::Adjoint() const {
  return {columns, rows, [this](int64_t i, int64_t j) { return std::conj((*this)(j, i)); }};
}

Matrix Matrix::operator*(const Matrix& other) const {
  Matrix product(rows, other.columns);
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t k = 0; k < columns; ++k) {
      const Complex a = (*this)(i, k);
      for (int64_t j = 0; j < other.columns; ++j) {
        const Complex b = other(k, j);
        product(i, j) += a.real() * b + a.imag() * Complex(-b.imag(), b.real());
      }
    }
  }
  return product;
}

Matrix Matrix::operator*(double factor) const {
  Matrix scaled = *this;
  for (Complex& entry : scaled.entries) entry *= factor;
  return scaled;
}

Matrix Matrix::operator-(const Matrix& other) const {
  Matrix difference = *this;
  for (size_t i = 0; i < entries.size(); ++i) difference.entries[i] -= other.entries[i];
  return difference;
}

double Matrix::Norm1() const {
  double largest = 0;
  for (int64_t j = 0; j < columns; ++j) {
    double sum = 0;
    for (int64_t i = 0; i < rows; ++i) sum += std::abs((*this)(i, j));
    if (sum > largest || std::isnan(sum)) largest = sum;
  }
  return largest;
}

Tensor Stacked(aclDataType dtype, const std::vector<Matrix>& matrices) {
  const int64_t size = std::ssize(matrices[0].entries);
  return Tensor::Of(dtype, {std::ssize(matrices), matrices[0].rows, matrices[0].columns}).Fill([&](int64_t i) {
    return Value(matrices[i / size].entries[i % size]);
  });
}

Matrix ReferenceR(Matrix a) {
  const int64_t count = std::min(a.rows, a.columns);
  for (int64_t j = 0; j < count; ++j) {
    const Complex alpha = a(j, j);
    double below = 0;
    for (int64_t i = j + 1; i < a.rows; ++i) below += std::norm(a(i, j));
    if (below == 0 && alpha.imag() == 0) continue;
    const double beta = -std::copysign(std::sqrt(std::norm(alpha) + below), alpha.real());
    a(j, j) -= beta;
    for (int64_t k = j + 1; k < a.columns; ++k) {
      Complex inner = 0;
      for (int64_t i = j; i < a.rows; ++i) inner += std::conj(a(i, j)) * a(i, k);
      inner /= beta * a(j, j);
      for (int64_t i = j; i < a.rows; ++i) a(i, k) += a(i, j) * inner;
    }
    a(j, j) = beta;
  }
  return {count, a.columns, [&](int64_t i, int64_t j) { return i <= j ? a(i, j) : 0; }};
}

}  // namespace laneops::test
