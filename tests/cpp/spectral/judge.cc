#include "spectral/judge.h"

#include <algorithm>
#include <cmath>

#include "support/entry.h"

namespace laneops::test {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

constexpr double kRatioLimit = 30;

Matrix MatrixOf(const Tensor& tensor, int64_t index) {
  return {tensor, index, tensor.shape()[tensor.rank() - 2], tensor.shape().back()};
}

double Skew(const Matrix& columns) {
  return (Matrix::Identity(columns.columns) - columns.Adjoint() * columns).Norm1() /
         static_cast<double>(std::max<int64_t>(columns.rows, 1));
}

}  // namespace

Decomposed::Decomposed(const Tensor& a, Task task, const MakeOutput& make) : a(a), task(task) {
  const auto output = [&](const Shape& extents) {
    Shape shape(a.shape().begin(), a.shape().end() - 2);
    shape.insert(shape.end(), extents.begin(), extents.end());
    return make(a.dtype(), shape);
  };
  const int64_t m = a.shape()[a.rank() - 2];
  const int64_t n = a.shape().back();
  const int64_t k = std::min(m, n);
  values = output({k});
  if (task != kSvdValues && task != kEighValues) u = output({m, task == kSvdComplete ? m : k});
  if (u && !IsEigh(task)) vh = output({task == kSvdComplete ? n : k, n});
  ran = Succeeds(IsEigh(task) ? CALL(laneopsEigh, a, Out{values}, Out{u})
                              : CALL(laneopsSvd, a, task, Out{u}, Out{values}, Out{vh}));
}

AssertionResult IsDecomposition(const Decomposed& result, int64_t index) {
  if (!result.ran) return result.ran;
  const bool is_eigh = IsEigh(result.task);
  const Matrix values(result.values, index, 1, result.values.shape().back());
  for (int64_t i = 0; i < values.columns; ++i) {
    const double value = values(0, i).real();
    const double before = values(0, std::max<int64_t>(i - 1, 0)).real();
    if (!(is_eigh ? before <= value : before >= value && !std::signbit(value))) {
      return AssertionFailure() << "value " << i << " is " << value << ", after " << before;
    }
  }

  // A power of two keeps the judge's own arithmetic in range.
  Matrix a = MatrixOf(result.a, index);
  double largest = 0;
  for (const Complex entry : a.entries) largest = std::max(largest, std::abs(entry));
  const double scale = largest == 0 ? 1 : std::ldexp(1.0, -std::ilogb(largest));
  a = a * scale;
  const Matrix u = MatrixOf(result.u, index);
  const Matrix vh = is_eigh ? u.Adjoint() : MatrixOf(result.vh, index);
  const Matrix scaled_u(
      u.rows, vh.rows, [&](int64_t i, int64_t j) { return j < values.columns ? u(i, j) * (values(0, j) * scale) : 0; });
  const double error = (a - scaled_u * vh).Norm1();
  const double residual = error == 0 ? 0 : error / (a.Norm1() * static_cast<double>(std::max(a.rows, a.columns)));
  const auto roundoff = static_cast<double>(UnitRoundoff(result.values.dtype()));
  const double ratios[] = {residual / roundoff, Skew(u) / roundoff, is_eigh ? 0 : Skew(vh.Adjoint()) / roundoff};
  if (std::ranges::all_of(ratios, [](double ratio) { return ratio < kRatioLimit; })) return AssertionSuccess();
  return AssertionFailure() << "the residual's ratio is " << ratios[0] << ", and those of the vectors " << ratios[1]
                            << " and " << ratios[2];
}

AssertionResult SameBits(const Decomposed& actual, const Decomposed& expected) {
  if (!actual.ran) return actual.ran;
  AssertionResult same = SameBits(actual.values, expected.values);
  if (same && actual.u) same = SameBits(actual.u, expected.u);
  if (same && actual.vh) same = SameBits(actual.vh, expected.vh);
  return same;
}

}  // namespace laneops::test
