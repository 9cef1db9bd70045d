#include "support/reference.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace laneops::test {
namespace {

bool IsDoubleWidth(aclDataType dtype) { return PartOf(dtype) == ACL_DOUBLE; }

float Float32At(const Tensor& tensor, int64_t index) { return static_cast<float>(tensor.Get(index).real()); }

Real Rounded(aclDataType dtype, Real value) {
  std::array<std::byte, 16> element;
  Encode(dtype, value, element.data());
  return Decode(dtype, element.data()).real();
}

// Adds to a failure the element of `x` that was judged wrong.
testing::AssertionResult Blaming(const Tensor& x, const Tensor& out, const Tensor& expected, Tolerance tolerance = {}) {
  auto result = SameValues(out, expected, tolerance);
  if (result) return result;
  const int64_t index = FirstDifference(out, expected, tolerance);
  return result << (testing::Message() << "\n  from " << x.Get(index) << " in " << x);
}

bool IsReduced(int axis, const Shape& shape, const Shape& axes) {
  const auto names_it = [&](int64_t named) { return named == axis || named + std::ssize(shape) == axis; };
  return axes.empty() || std::any_of(axes.begin(), axes.end(), names_it);
}

// Compensated, so that its own error stays far below float64's unit roundoff.
class Sum {
 public:
  void Add(Real term) {
    if (!std::isfinite(term)) {
      non_finite_ += static_cast<float>(term);
      return;
    }
    const Real next = sum_ + term;
    error_ += std::abs(sum_) >= std::abs(term) ? (sum_ - next) + term : (term - next) + sum_;
    sum_ = next;
  }

  Real value() const { return sum_ + error_ + non_finite_; }

 private:
  Real sum_ = 0;
  Real error_ = 0;
  float non_finite_ = 0;
};

// Whether `actual` is the rounding of some number within `bound` of `exact`.
bool RoundsFromWithin(aclDataType dtype, Real actual, Real exact, Real bound) {
  const Real low = Rounded(dtype, exact - bound);
  const Real high = Rounded(dtype, exact + bound);
  // float8_e4m3fn overflows to NaN.
  if (std::isnan(actual)) return std::isnan(low) || std::isnan(high);
  return !(actual < low) && !(actual > high) && !(std::isnan(low) && std::isnan(high));
}

Real FiniteOrZero(Real value) { return std::isfinite(value) ? value : 0; }

}  // namespace

testing::AssertionResult IsCastOf(const Tensor& out, const Tensor& x) {
  const Tensor source = x.BroadcastTo(out.shape());
  const Tensor expected = Tensor::Of(out.dtype(), out.shape());
  for (int64_t i = 0; i < out.count(); ++i) Convert(x.dtype(), source.At(i), out.dtype(), expected.At(i));
  if (out.dtype() == ACL_BOOL && x.dtype() != ACL_BOOL) return SameBits(out, expected);
  return Blaming(source, out, expected);
}

testing::AssertionResult IsSqrtOf(const Tensor& out, const Tensor& x) {
  const bool in_float64 = IsDoubleWidth(out.dtype()) || SizeOf(PartOf(x.dtype())) == 8;
  const Tensor expected = Tensor::Of(out.dtype(), x.shape()).Fill([&](int64_t i) -> Value {
    const Value z = x.Get(i);
    if (!IsComplex(x.dtype())) {
      return in_float64 ? std::sqrt(static_cast<double>(z.real())) : std::sqrt(static_cast<float>(z.real()));
    }
    // C99 leaves the sign of this infinity open.
    const bool either_sign = std::isinf(z.real()) && z.real() < 0 && std::isnan(z.imag());
    return either_sign ? Value(z.imag(), std::copysign(z.real(), out.Get(i).imag())) : std::sqrt(z);
  });
  return Blaming(x, out, expected, {.ulps = IsComplex(x.dtype()) ? 4.0 : 0.0});
}

testing::AssertionResult IsQuantizationOf(const Tensor& out, const Tensor& x,
                                          const QuantizationParameters& parameters) {
  const Shape channels = ChannelsOf(x, parameters);
  const Tensor expected = Tensor::Of(out.dtype(), x.shape());
  for (int64_t i = 0; i < x.count(); ++i) {
    float y = Float32At(x, i) / Float32At(parameters.scales, channels[i]);
    if (parameters.zero_points) y += Float32At(parameters.zero_points, channels[i]);
    EncodeSaturated(out.dtype(), y, expected.At(i));
  }
  return Blaming(x, out, expected);
}

testing::AssertionResult IsDequantizationOf(const Tensor& out, const Tensor& q,
                                            const QuantizationParameters& parameters) {
  const Shape channels = ChannelsOf(q, parameters);
  const Tensor expected = Tensor::Of(out.dtype(), q.shape()).Fill([&](int64_t i) {
    const float zero_point = parameters.zero_points ? Float32At(parameters.zero_points, channels[i]) : 0;
    return (Float32At(q, i) - zero_point) * Float32At(parameters.scales, channels[i]);
  });
  return Blaming(q, out, expected);
}

testing::AssertionResult IsCalibrationOf(const QuantizationParameters& parameters, const Tensor& x, aclDataType dtype) {
  const Shape channels = ChannelsOf(x, parameters);
  std::vector<double> lows(parameters.scales.count());
  std::vector<double> highs = lows;
  for (int64_t i = 0; i < x.count(); ++i) {
    const auto value = static_cast<double>(FiniteOrZero(x.Get(i).real()));
    lows[channels[i]] = std::min(lows[channels[i]], value);
    highs[channels[i]] = std::max(highs[channels[i]], value);
  }

  const Tensor scales = Tensor::Of(ACL_FLOAT, parameters.scales.shape()).Fill([&](int64_t i) {
    const auto largest = dtype == ACL_HIFLOAT8 ? 15 : static_cast<double>(LargestFinite(dtype));
    const double step = parameters.zero_points ? (highs[i] - lows[i]) / 255 : std::max(-lows[i], highs[i]) / largest;
    // Within a step of the largest finite value, a scale may shrink to keep the round trip finite.
    const auto actual = static_cast<double>(parameters.scales.Get(i).real());
    const Real limit = std::min(LargestFinite(x.dtype()), LargestFinite(ACL_FLOAT));
    if (std::max(-lows[i], highs[i]) + step > limit && actual < step && actual > step * 0.995) return actual;
    return lows[i] == highs[i] ? 1 : std::clamp<double>(step, 0x1p-126, std::numeric_limits<float>::max());
  });
  if (auto result = SameValues(parameters.scales, scales); !result || !parameters.zero_points) return result;

  for (int64_t i = 0; i < scales.count(); ++i) {
    const Real exact = std::min<Real>(-lows[i] / scales.Get(i).real(), 255) - (dtype == ACL_INT8 ? 128 : 0);
    const Real actual = parameters.zero_points.Get(i).real();
    // The rounding of the scale may decide a tie.
    if (std::abs(actual - exact) <= 0.5 + 256 * UnitRoundoff(ACL_FLOAT)) continue;
    return testing::AssertionFailure() << "zero point " << i << " is " << actual << ", expected " << exact
                                       << " rounded";
  }
  return testing::AssertionSuccess();
}

Shape ReducedShape(const Shape& shape, const Shape& axes, bool keep_dims) {
  Shape reduced;
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    if (!IsReduced(axis, shape, axes)) {
      reduced.push_back(shape[axis]);
    } else if (keep_dims) {
      reduced.push_back(1);
    }
  }
  return reduced;
}

testing::AssertionResult IsMeanOf(const Tensor& out, const Tensor& x, const Shape& axes) {
  struct Group {
    Sum real;
    Sum imag;
    Real magnitude = 0;
    Real count = 0;
  };
  std::vector<Group> groups(out.count());
  const Shape group_of = GroupsOf(x.shape(), axes);
  for (int64_t i = 0; i < x.count(); ++i) {
    const Value term = x.Get(i);
    const Real real = FiniteOrZero(term.real());
    const Real imag = FiniteOrZero(term.imag());
    Group& group = groups[group_of[i]];
    group.real.Add(term.real());
    group.imag.Add(term.imag());
    group.magnitude += imag == 0 ? std::abs(real) : std::sqrt(real * real + imag * imag);
    ++group.count;
  }

  const Real u = UnitRoundoff(IsDoubleWidth(x.dtype()) || IsDoubleWidth(out.dtype()) ? ACL_DOUBLE : ACL_FLOAT);
  for (int64_t i = 0; i < out.count(); ++i) {
    const Group& group = groups[i];
    const Value exact(group.real.value() / group.count, group.imag.value() / group.count);
    const Real bound = 32 * u * group.magnitude / group.count;
    const Value actual = out.Get(i);
    const bool imag_is_right = IsComplex(x.dtype()) ? RoundsFromWithin(out.dtype(), actual.imag(), exact.imag(), bound)
                                                    : actual.imag() == 0 || group.count == 0;
    if (imag_is_right && RoundsFromWithin(out.dtype(), actual.real(), exact.real(), bound)) continue;
    return testing::AssertionFailure() << (testing::Message()
                                           << "element " << i << " of " << out << " is " << actual << ", expected "
                                           << exact << " within " << bound << "\n  from axes "
                                           << testing::PrintToString(axes) << " of " << x);
  }
  return testing::AssertionSuccess();
}

Shape GroupsOf(const Shape& shape, const Shape& axes) {
  Layout layout = Dense(ReducedShape(shape, axes, /*keep_dims=*/true));
  for (int axis = 0; axis < std::ssize(shape); ++axis) layout.strides[axis] *= !IsReduced(axis, shape, axes);
  return PositionsOf({shape, layout.strides});
}

Shape ChannelsOf(const Tensor& x, const QuantizationParameters& parameters) {
  Shape strides(x.rank());
  if (parameters.scales.count() != 1) strides[(parameters.axis + x.rank()) % x.rank()] = 1;
  return PositionsOf({x.shape(), strides});
}

}  // namespace laneops::test
