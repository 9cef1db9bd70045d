#include "unary/functions.h"

#include <cmath>
#include <cstring>
#include <numbers>

#include "aclnnop/aclnn_abs.h"
#include "aclnnop/aclnn_ceil.h"
#include "aclnnop/aclnn_cos.h"
#include "aclnnop/aclnn_erf.h"
#include "aclnnop/aclnn_exp.h"
#include "aclnnop/aclnn_floor.h"
#include "aclnnop/aclnn_gelu.h"
#include "aclnnop/aclnn_gelu_v2.h"
#include "aclnnop/aclnn_log.h"
#include "aclnnop/aclnn_neg.h"
#include "aclnnop/aclnn_reciprocal.h"
#include "aclnnop/aclnn_relu.h"
#include "aclnnop/aclnn_round.h"
#include "aclnnop/aclnn_rsqrt.h"
#include "aclnnop/aclnn_sigmoid.h"
#include "aclnnop/aclnn_sign.h"
#include "aclnnop/aclnn_silu.h"
#include "aclnnop/aclnn_sin.h"
#include "aclnnop/aclnn_sqrt.h"
#include "aclnnop/aclnn_tanh.h"
#include "support/entry.h"

#define OUT_OF_PLACE(Name) [](const Tensor& x, const Tensor& out) { return CALL(aclnn##Name, x, Out{out}); }
#define ONLY(Name) #Name, OUT_OF_PLACE(Name), nullptr
#define BOTH(Name) #Name, OUT_OF_PLACE(Name), [](const Tensor& x) { return CALL(aclnnInplace##Name, Out{x}); }
#define REAL(expression) [](Real x) -> Real { return expression; }
#define ANALYTIC(expression) REAL(expression), [](Value x) -> Value { return expression; }

namespace laneops::test {
namespace {

constexpr Real kOne = 1;

// x times a gate that shuts faster than x grows.
Real Gated(Real x, Real gate) { return x == -INFINITY ? 0 : x * gate; }

Real TanhGelu(Real x) {
  return Gated(x, (1 + std::tanh(std::sqrt(2 / std::numbers::pi_v<Real>) * (x + (0.044715L * x * x * x)))) / 2);
}

}  // namespace

using enum Accuracy;

const std::vector<Function> kFunctions = {
    {kExact, ONLY(Abs), ANALYTIC(std::abs(x))},
    {kExact, BOTH(Neg), ANALYTIC(-x)},
    {kExact, ONLY(Sign), REAL(std::isnan(x) ? x : (x > 0) - (x < 0)), [](Value z) { return z / std::abs(z); }},
    {kExact, BOTH(Relu), REAL(x <= 0 ? 0 : x)},
    {kExact, BOTH(Floor), REAL(std::floor(x))},
    {kExact, BOTH(Ceil), REAL(std::ceil(x))},
    {kExact, BOTH(Round), REAL(std::nearbyint(x))},
    {kRounded, BOTH(Reciprocal), ANALYTIC(kOne / x)},
    {kRounded, BOTH(Sqrt), ANALYTIC(std::sqrt(x))},
    {kFourUlps, BOTH(Rsqrt), ANALYTIC(kOne / std::sqrt(x))},
    {kFourUlps, BOTH(Exp), ANALYTIC(std::exp(x))},
    {kFourUlps, BOTH(Log), ANALYTIC(std::log(x))},
    {kFourUlps, BOTH(Sin), ANALYTIC(std::sin(x))},
    {kFourUlps, BOTH(Cos), ANALYTIC(std::cos(x))},
    {kFourUlps, BOTH(Sigmoid), ANALYTIC(kOne / (kOne + std::exp(-x)))},
    {kFourUlps, BOTH(Tanh), REAL(std::tanh(x))},
    {kFourUlps, BOTH(Erf), REAL(std::erf(x))},
    {kActivation, ONLY(Silu), REAL(Gated(x, 1 / (1 + std::exp(-x))))},
    {kActivation, ONLY(Gelu), TanhGelu},
    {kActivation, "GeluV2 with tanh", [](const Tensor& x, const Tensor& y) { return CALL(aclnnGeluV2, x, 1, Out{y}); },
     nullptr, TanhGelu},
    {kActivation, "GeluV2 with erf", [](const Tensor& x, const Tensor& y) { return CALL(aclnnGeluV2, x, 0, Out{y}); },
     nullptr, REAL(Gated(x, std::erfc(-x / std::numbers::sqrt2_v<Real>) / 2))},
};

Real ErrorOf(const Function& function, aclDataType dtype, Real x, Real result) {
  const Real exact = function.reference(x);
  if (std::isnan(exact) || std::isnan(result)) return std::isnan(exact) == std::isnan(result) ? 0 : INFINITY;
  // An infinity stands for the first number that is too large, and for all beyond it.
  const Real largest = LargestFinite(dtype);
  const Real overflow = largest + UlpAt(dtype, largest);
  if (std::isinf(exact)) return result == exact ? 0 : INFINITY;
  const Real distance = std::abs(std::clamp(result, -overflow, overflow) - std::clamp(exact, -overflow, overflow));
  if (function.accuracy == kActivation) {
    return distance == 0 ? 0 : distance / (UnitRoundoff(dtype) * std::max(std::abs(x), SmallestNormal(dtype)));
  }
  if (exact == 0 && std::signbit(exact) != std::signbit(result)) return INFINITY;
  return distance / UlpAt(dtype, std::min(std::abs(exact), largest));
}

Real AllowedError(const Function& function, aclDataType dtype) {
  if (function.accuracy == kExact) return 0;
  if (function.accuracy == kRounded) return 0.5;
  // Halves add little to their one rounding.
  if (SizeOf(dtype) == 2) return function.accuracy == kActivation ? 1.01 : 0.501;
  return 4;
}

WorstError WorstErrorOn(const Function& function, const Tensor& x, aclDataType to) {
  const Tensor out = Tensor::Of(to, x.shape());
  EXPECT_TRUE(Runs(function.call(x, out)));
  WorstError worst;
  for (int64_t i = 0; i < x.count(); ++i) {
    const Real input = x.Get(i).real();
    const Real error = ErrorOf(function, to, input, out.Get(i).real());
    if (!(error <= worst.error)) worst = {std::isnan(error) ? INFINITY : error, input};
  }
  return worst;
}

Tensor EvenlySpacedBits(aclDataType dtype, uint64_t first, uint64_t step, int64_t count) {
  const Tensor x = Tensor::Of(dtype, {count});
  for (int64_t i = 0; i < count; ++i, first += step) std::memcpy(x.At(i), &first, SizeOf(dtype));
  return x;
}

}  // namespace laneops::test
