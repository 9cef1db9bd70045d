#include "linalg/judge.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/operators.h"

namespace laneops::test {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

constexpr double kRatioLimit = 30;

Shape BatchAnd(const Tensor& a, const Shape& extents) {
  Shape shape(a.shape().begin(), a.shape().end() - 2);
  shape.insert(shape.end(), extents.begin(), extents.end());
  return shape;
}

double RoundoffOf(const Factored& factored) {
  const Real u = std::max(UnitRoundoff(factored.a.dtype()), UnitRoundoff(factored.r.dtype()));
  return static_cast<double>(factored.options.mode == kOnlyR ? u : std::max(u, UnitRoundoff(factored.q.dtype())));
}

// A power of two that brings the largest entry near 1, so that the judge's own arithmetic is safe.
double ScaleOf(const Matrix& a) {
  double largest = 0;
  for (const Complex entry : a.entries) largest = std::max(largest, std::abs(entry));
  return largest == 0 ? 1 : std::ldexp(1.0, -std::ilogb(largest));
}

AssertionResult HasFormOfR(const Matrix& r, QrOptions options, double u) {
  for (int64_t i = 0; i < r.rows; ++i) {
    for (int64_t j = 0; j < std::min(i, r.columns); ++j) {
      if (r(i, j) != Complex(0)) return AssertionFailure() << "R(" << i << ", " << j << ") is " << r(i, j);
    }
    if (i >= r.columns) continue;
    const double diagonal = r(i, i).real();
    const double ceiling = i == 0 ? HUGE_VAL : std::abs(r(i - 1, i - 1)) * (1 + 1000 * u) + u * u * std::abs(r(0, 0));
    if (r(i, i).imag() != 0 || (options.positive && std::signbit(diagonal)) ||
        (options.pivoting && std::abs(diagonal) > ceiling)) {
      return AssertionFailure() << "diagonal entry " << i << " of R is " << r(i, i);
    }
  }
  return AssertionSuccess();
}

AssertionResult IsQrAt(const Factored& factored, int64_t index) {
  const int64_t m = factored.a.shape()[factored.a.rank() - 2];
  const int64_t n = factored.a.shape().back();
  Matrix a(factored.a, index, m, n);
  if (factored.options.pivoting) {
    Shape order(n);
    for (int64_t j = 0; j < n; ++j) order[j] = static_cast<int64_t>(factored.permutation.Get(index * n + j).real());
    Shape sorted = order;
    std::ranges::sort(sorted);
    for (int64_t j = 0; j < n; ++j) {
      if (sorted[j] != j) return AssertionFailure() << "the permutation is " << testing::PrintToString(order);
    }
    a = Matrix(m, n, [&](int64_t i, int64_t j) { return a(i, order[j]); });
  }
  const double u = RoundoffOf(factored);
  if (AssertionResult form = HasFormOfR(factored.R(index), factored.options, u); !form) return form;

  const Matrix r = factored.R(index) * ScaleOf(a);
  a = a * ScaleOf(a);
  const double limit = kRatioLimit * static_cast<double>(std::max(m, n)) * u;
  if (factored.options.mode == kOnlyR) return IsNear(r.Adjoint() * r, a.Adjoint() * a, limit) << " in R^H R";
  const Matrix q(factored.q, index, m, r.rows);
  if (AssertionResult near = IsNear(q * r, a, limit); !near) return near << " in Q R";
  return IsNear(q.Adjoint() * q, Matrix::Identity(r.rows), kRatioLimit * static_cast<double>(m) * u) << " in Q^H Q";
}

}  // namespace

Factored::Factored(const Tensor& a, QrOptions options, const MakeOutput& make) : a(a), options(options) {
  const int64_t m = a.shape()[a.rank() - 2];
  const int64_t n = a.shape().back();
  const int64_t inner = options.mode == kComplete ? m : std::min(m, n);
  q = make(a.dtype(), options.mode == kOnlyR ? Shape{0} : BatchAnd(a, {m, inner}));
  r = make(a.dtype(), BatchAnd(a, {inner, n}));
  if (options.pivoting) permutation = make(ACL_INT32, BatchAnd(a, {n}));
  const bool plain = !options.positive && !options.pivoting;
  ran = Succeeds(plain ? LinalgQr(a, options.mode, q, r) : Qr(a, options.mode, options.positive, q, r, permutation));
}

AssertionResult IsQr(const Factored& factored) {
  if (!factored.ran) return factored.ran;
  for (int64_t index = 0; index < CountOf(BatchAnd(factored.a, {})); ++index) {
    if (AssertionResult result = IsQrAt(factored, index); !result) {
      const QrOptions& options = factored.options;
      return result << "; matrix " << index << " of " << factored.a << " into " << factored.q << " and " << factored.r
                    << ", mode " << options.mode << (options.positive ? ", positive" : "")
                    << (options.pivoting ? ", pivoting" : "");
    }
  }
  return AssertionSuccess();
}

AssertionResult HasR(const Factored& factored, const std::function<Matrix(int64_t)>& expected) {
  for (int64_t index = 0; index < CountOf(BatchAnd(factored.a, {})); ++index) {
    const Matrix wanted = expected(index);
    const Matrix r = factored.R(index);
    const Matrix top(wanted.rows, wanted.columns, [&](int64_t i, int64_t j) { return r(i, j); });
    const double tolerance = kRatioLimit * static_cast<double>(std::max(r.rows, r.columns)) * RoundoffOf(factored);
    if (AssertionResult near = IsNear(top, wanted, std::min(tolerance, 0.05)); !near) {
      return near << " in R; matrix " << index << " of " << factored.a;
    }
  }
  return AssertionSuccess();
}

Solved::Solved(const Tensor& a, const Tensor& b, aclDataType dtype, double rcond, const MakeOutput& make) {
  Shape extents = {a.shape().back()};
  if (b.rank() == a.rank()) extents.push_back(b.shape().back());
  x = make(dtype, BatchAnd(a, extents));
  rank = make(ACL_INT32, BatchAnd(a, {}));
  ran = Succeeds(Lstsq(a, b, rcond, x, rank));
}

AssertionResult IsNear(const Matrix& actual, const Matrix& expected, double tolerance) {
  const double error = (actual - expected).Norm1();
  if (error <= tolerance * expected.Norm1()) return AssertionSuccess();
  return AssertionFailure() << "the error is " << error << ", over " << tolerance << " * " << expected.Norm1();
}

}  // namespace laneops::test
