// Every function through each of its entry points, on any dtypes and layouts.
#include <cstring>

#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_clamp.h"
#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_eq_scalar.h"
#include "aclnnop/aclnn_eq_tensor.h"
#include "aclnnop/aclnn_ge_scalar.h"
#include "aclnnop/aclnn_ge_tensor.h"
#include "aclnnop/aclnn_gt_scalar.h"
#include "aclnnop/aclnn_gt_tensor.h"
#include "aclnnop/aclnn_le_scalar.h"
#include "aclnnop/aclnn_le_tensor.h"
#include "aclnnop/aclnn_lt_scalar.h"
#include "aclnnop/aclnn_lt_tensor.h"
#include "aclnnop/aclnn_maximum.h"
#include "aclnnop/aclnn_minimum.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_ne_scalar.h"
#include "aclnnop/aclnn_ne_tensor.h"
#include "aclnnop/aclnn_pow.h"
#include "aclnnop/aclnn_pow_tensor_tensor.h"
#include "aclnnop/aclnn_s_where.h"
#include "aclnnop/aclnn_sub.h"
#include "reference.h"
#include "support/entry.h"
#include "support/random.h"

namespace laneops::test {
namespace {

using enum Function;
using ScalarPtr = std::shared_ptr<aclScalar>;

// Without `out`, these call the in-place form.
struct Entries {
  Function function;
  Call (*with_tensor)(const Tensor& a, const Tensor& b, const Tensor& out);
  Call (*with_scalar)(const Tensor& a, const ScalarPtr& b, const Tensor& out);
};

#define EITHER_FORM(Name, Other, ...)                                            \
  [](const Tensor& a, const Other& b, const Tensor& out) {                       \
    return out ? CALL(aclnn##Name, a, b, __VA_ARGS__ __VA_OPT__(, ) Out(out))    \
               : CALL(aclnnInplace##Name, Out(a), b __VA_OPT__(, ) __VA_ARGS__); \
  }
#define FORMS(Name, ScalarName, ...) \
  EITHER_FORM(Name, Tensor, __VA_ARGS__), EITHER_FORM(ScalarName, ScalarPtr, __VA_ARGS__)

const Entries kEntries[] = {
    {kAdd, FORMS(Add, Adds, ScalarOf(ACL_INT32, 1))},
    {kSub, FORMS(Sub, Subs, ScalarOf(ACL_INT32, 1))},
    {kMul, FORMS(Mul, Muls)},
    {kDiv, FORMS(Div, Divs)},
    {kDivTowardsZero, FORMS(DivMod, DivMods, 1)},
    {kDivDown, FORMS(DivMod, DivMods, 2)},
    {kPow, FORMS(PowTensorTensor, PowTensorScalar)},
    {kMaximum, EITHER_FORM(ClampMinTensor, Tensor),
     [](const Tensor& a, const ScalarPtr& b, const Tensor& out) {
       return CALL(aclnnClampMin, a, b, Out(out ? out : a));
     }},
    {kMinimum, FORMS(ClampMaxTensor, ClampMax)},
    {kMaximum,
     [](const Tensor& a, const Tensor& b, const Tensor& out) { return CALL(aclnnMaximum, a, b, Out(out ? out : a)); }},
    {kMinimum,
     [](const Tensor& a, const Tensor& b, const Tensor& out) { return CALL(aclnnMinimum, a, b, Out(out ? out : a)); }},
    {kEq, FORMS(EqTensor, EqScalar)},
    {kNe, FORMS(NeTensor, NeScalar)},
    {kLt, FORMS(LtTensor, LtScalar)},
    {kLe, FORMS(LeTensor, LeScalar)},
    {kGt, FORMS(GtTensor, GtScalar)},
    {kGe, FORMS(GeTensor, GeScalar)},
};

aclDataType WorkOf(Function function, aclDataType a, aclDataType b) {
  const aclDataType promoted = Promoted(a, b);
  return function == kDiv && !Contains(kFloats + kComplexes, promoted) ? ACL_FLOAT : promoted;
}

bool HasMeaning(Function function, aclDataType work) {
  if (IsComplex(work)) return function <= kDiv || function == kPow || function == kEq || function == kNe;
  return work != ACL_BOOL || function != kPow;
}

bool IsInexact(Function function, aclDataType work) { return IsComplex(work) && function >= kMul && function < kEq; }

// Where complex numbers are rounded they stay near 1, so that one tolerance serves. Comparisons need equal pairs.
Tensor AnyInput(Random& random, Function function, aclDataType work, aclDataType dtype, const Shape& shape) {
  if (IsInexact(function, work)) return random.Input(dtype, shape, 1, 2);
  return random.OneIn(3) ? Converted(random.Input(ACL_INT8, shape, -3, 3), dtype) : random.WildInput(dtype, shape);
}

Tolerance ToleranceOf(Function function, aclDataType work) {
  if (IsInexact(function, work)) return {.absolute = 64 * UnitRoundoff(work)};
  return {.ulps = function == kPow && Contains(kFloats, work) ? 4.0L : 0.0L};
}

// A shape that broadcasts to `shape`.
Shape PartOf(Random& random, Shape shape) {
  if (random.OneIn(3)) return shape;
  shape.erase(shape.begin(), shape.begin() + random.Between(0, std::ssize(shape)) / 2);
  for (int64_t& extent : shape) extent = random.OneIn(2) ? 1 : extent;
  return shape;
}

TEST(Arithmetic, PromotesEveryPairOfDTypes) {
  Random random(1);
  for (const Entries& entries : kEntries) {
    for (const aclDataType a_dtype : kAllDTypes) {
      for (const aclDataType b_dtype : kAllDTypes) {
        const aclDataType work = WorkOf(entries.function, a_dtype, b_dtype);
        const Tensor a = AnyInput(random, entries.function, work, a_dtype, {70});
        const Tensor b = AnyInput(random, entries.function, work, b_dtype, {70});
        if (!HasMeaning(entries.function, work)) {
          ASSERT_TRUE(IsRefused(entries.with_tensor(a, b, Tensor::Of(work, {70})), ACLNN_ERR_PARAM_INVALID));
          continue;
        }
        const Tensor expected = Combine(entries.function, a, b, work);
        const Tensor out = Tensor::Of(expected.dtype(), {70});
        const Call call = entries.with_tensor(a, b, out);
        ASSERT_TRUE(Runs(call));
        ASSERT_TRUE(SameValues(out, expected, ToleranceOf(entries.function, work))) << &entries - kEntries << call;
      }
    }
  }
}

TEST(Arithmetic, BroadcastsAnyLayoutsAndWorksInPlace) {
  ForEachSeed(1500, [](Random& random) {
    const ScopedThreads threads(static_cast<int>(random.Between(1, 3)));
    const Entries& entries = kEntries[random.Bits() % std::size(kEntries)];
    const aclDataType a_dtype = random.Pick(kAllDTypes);
    const aclDataType b_dtype = random.OneIn(4) ? random.Pick(kAllDTypes) : a_dtype;
    const aclDataType work = WorkOf(entries.function, a_dtype, b_dtype);
    if (!HasMeaning(entries.function, work)) return;
    const Shape shape = random.AnyShape(random.OneIn(50) ? 200'000 : (random.OneIn(5) ? 12'000 : 600));
    Tensor a = AnyInput(random, entries.function, work, a_dtype, shape);
    Tensor b = AnyInput(random, entries.function, work, b_dtype, PartOf(random, shape));
    if (random.OneIn(2)) std::swap(a, b);
    const Tensor expected = Combine(entries.function, a.BroadcastTo(shape), b.BroadcastTo(shape), work);
    const Tensor out = random.Output(expected.dtype(), shape);
    for (Tensor* input : {&a, &b}) {
      if (input->shape() != shape || input->dtype() != out.dtype() || random.OneIn(2)) continue;
      for (int64_t i = 0; i < out.count(); ++i) std::memcpy(out.At(i), input->At(i), SizeOf(out.dtype()));
      *input = out;
      break;
    }
    const Call call = entries.with_tensor(a, b, out);
    ASSERT_TRUE(Succeeds(call));
    ASSERT_TRUE(SameValues(out, expected, ToleranceOf(entries.function, work))) << &entries - kEntries << call;
  });
}

TEST(Arithmetic, HasScalarAndInPlaceForms) {
  Random random(2);
  for (const Entries& entries : kEntries) {
    for (const aclDataType dtype : {ACL_FLOAT, ACL_FLOAT16, ACL_DOUBLE, ACL_INT8, ACL_INT64}) {
      const aclDataType work = WorkOf(entries.function, dtype, dtype);
      const Tensor a = Converted(random.Input(ACL_INT8, {5, 27}, -9, 9), dtype);
      const Tensor b = Tensor::Of(dtype, {}, {3});
      const Tensor result = Combine(entries.function, a, b.BroadcastTo(a.shape()), work);
      const Tolerance tolerance = ToleranceOf(entries.function, work);
      const Tensor target = a.Clone();
      ASSERT_TRUE(Succeeds(entries.with_tensor(target, b, {})));
      EXPECT_TRUE(SameValues(target, Converted(result, dtype), tolerance));
      if (entries.with_scalar == nullptr) continue;
      const Tensor out = Tensor::Of(result.dtype(), a.shape());
      ASSERT_TRUE(Succeeds(entries.with_scalar(a, ScalarOf(ACL_INT64, 3), out)));
      EXPECT_TRUE(SameValues(out, result, tolerance));
      ASSERT_TRUE(Succeeds(entries.with_scalar(a, ScalarOf(ACL_UINT8, 3), {})));
      EXPECT_TRUE(SameValues(a, target));
    }
  }
}

TEST(Arithmetic, ScalesTheSecondOperandByAlpha) {
  Random random(3);
  for (const aclDataType dtype : kFloats + kIntegers + kComplexes) {
    const Tensor a = Converted(random.Input(ACL_INT8, {9, 31}, -50, 50), dtype);
    const Tensor b = Converted(random.Input(ACL_INT8, {31}, -50, 50), dtype);
    const Tensor scaled = Combine(kMul, b, Tensor::Of(dtype, {}, {3}).BroadcastTo({31}), dtype).BroadcastTo(a.shape());
    const Tensor out = random.Output(dtype, a.shape());
    ASSERT_TRUE(Succeeds(CALL(aclnnAdd, a, b, ScalarOf(ACL_INT64, 3), Out(out))));
    EXPECT_TRUE(SameValues(out, Combine(kAdd, a, scaled, dtype)));
    ASSERT_TRUE(Succeeds(CALL(aclnnSub, a, b, ScalarOf(ACL_INT64, 3), Out(out))));
    EXPECT_TRUE(SameValues(out, Combine(kSub, a, scaled, dtype)));
  }
}

TEST(Clamp, IsAMaximumAndThenAMinimum) {
  ForEachSeed(300, [](Random& random) {
    const aclDataType dtype = random.Pick(kFloats + kIntegers);
    const Shape shape = random.AnyShape(random.OneIn(8) ? 12'000 : 600);
    const Tensor x = random.WildInput(dtype, shape);
    const Tensor low = random.OneIn(5) ? Tensor() : random.WildInput(dtype, PartOf(random, shape));
    const Tensor high = low && random.OneIn(5) ? Tensor() : random.WildInput(dtype, PartOf(random, shape));
    Tensor expected = low ? Combine(kMaximum, x, low.BroadcastTo(shape), dtype) : x;
    if (high) expected = Combine(kMinimum, expected, high.BroadcastTo(shape), dtype);
    const Tensor out = random.Output(dtype, shape);
    ASSERT_TRUE(Succeeds(CALL(aclnnClampTensor, x, low, high, Out(out))));
    ASSERT_TRUE(SameValues(out, expected));
  });
}

TEST(Where, ChoosesByAnyNonZero) {
  ForEachSeed(400, [](Random& random) {
    const Shape shape = random.AnyShape(random.OneIn(8) ? 12'000 : 600);
    const Tensor condition = random.OneIn(2) ? random.WildInput(random.Pick(kRealDTypes), PartOf(random, shape))
                                             : random.Input(ACL_UINT8, PartOf(random, shape), 0, 2);
    Tensor a = random.WildInput(random.Pick(kAllDTypes), shape);
    Tensor b = random.WildInput(random.OneIn(3) ? random.Pick(kAllDTypes) : a.dtype(), PartOf(random, shape));
    if (random.OneIn(2)) std::swap(a, b);
    const aclDataType dtype = Promoted(a.dtype(), b.dtype());
    const Tensor mask = condition.BroadcastTo(shape);
    const Tensor yes = Converted(a.BroadcastTo(shape), dtype);
    const Tensor no = Converted(b.BroadcastTo(shape), dtype);
    const Tensor expected =
        Tensor::Of(dtype, shape).Fill([&](int64_t i) { return (mask.Get(i) != Value(0) ? yes : no).Get(i); });
    const Tensor out = random.Output(dtype, shape);
    ASSERT_TRUE(Succeeds(CALL(aclnnSWhere, condition, a, b, Out(out))));
    ASSERT_TRUE(SameValues(out, expected));
  });
}

}  // namespace
}  // namespace laneops::test
