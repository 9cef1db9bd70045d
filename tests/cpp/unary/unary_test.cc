#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string_view>

#include "aclnnop/aclnn_round.h"
#include "operators/samples.h"
#include "support/entry.h"
#include "support/random.h"
#include "unary/functions.h"

namespace laneops::test {
namespace {

const Function& Named(std::string_view name) { return *std::ranges::find(kFunctions, name, &Function::name); }

void ExpectAllAccurate(const Tensor& x) {
  for (const Function& function : kFunctions) {
    const WorstError worst = WorstErrorOn(function, x, x.dtype());
    EXPECT_LE(worst.error, AllowedError(function, x.dtype()))
        << function.name << " of the " << NameOf(x.dtype()) << " " << worst.x;
  }
}

TEST(Unary, EveryHalf) {
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16}) ExpectAllAccurate(EveryCode(dtype));
}

TEST(Unary, ASweepOfEveryBinade) {
  constexpr int64_t kCount = 16381;
  ExpectAllAccurate(EvenlySpacedBits(ACL_FLOAT, 0, UINT32_MAX / kCount, kCount));
  ExpectAllAccurate(EvenlySpacedBits(ACL_DOUBLE, 0, UINT64_MAX / kCount, kCount));
  Random random(1);
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) ExpectAllAccurate(random.Input(dtype, {8000}, -10, 10));
}

TEST(Unary, SpecialValuesAndTheEdgesOfRanges) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    const Real extremes[] = {UlpAt(dtype, 0), SmallestNormal(dtype), LargestFinite(dtype)};
    std::vector<Real> points = {0, 0.5, 1, 1.5, 2.5, 4, 6, 20, 0x1p23, 0x1p52, INFINITY, NAN};
    for (const Real extreme : extremes) points.insert(points.end(), {extreme, std::log(extreme)});
    for (int quarters = 1; quarters < 1 << 29; quarters += 1 + (quarters / 8)) {
      points.push_back(quarters * std::numbers::pi_v<Real> / 2);
    }
    // The float and the double that are nearest to a multiple of pi / 2.
    points.insert(points.end(), {std::ldexp(16367173.0L, 72), std::ldexp(6381956970095103.0L, 797)});
    ExpectAllAccurate(Around(points, dtype, 2));
  }
}

TEST(Unary, ExactFunctionsKeepIntegersAndWrap) {
  ForEachSeed(20, [](Random& random) {
    for (const aclDataType dtype : kIntegers) {
      const Tensor x = random.WildInput(dtype, random.AnyShape(300));
      for (const Function& function : kFunctions) {
        if (function.accuracy != Accuracy::kExact) continue;
        const Tensor out = random.Output(dtype, x.shape());
        ASSERT_TRUE(Succeeds(function.call(x, out)));
        const Real codes = std::ldexp(Real{1}, 8 * SizeOf(dtype));
        const Tensor expected = Tensor::Of(dtype, x.shape()).Fill([&](int64_t i) {
          const Real exact = function.reference(x.Get(i).real());
          if (exact > LargestFinite(dtype)) return exact - codes;
          return exact <= LargestFinite(dtype) - codes ? exact + codes : exact;
        });
        ASSERT_TRUE(SameValues(out, expected)) << function.name << " of " << x;
      }
    }
  });
}

TEST(Unary, AWiderResultDoesNotWrap) {
  const Tensor out = Tensor::Of(ACL_INT16, {2});
  ASSERT_TRUE(Succeeds(Named("Abs").call(Tensor::Of(ACL_INT8, {2}, {-128, 5}), out)));
  EXPECT_TRUE(SameValues(out, Tensor::Of(ACL_INT16, {2}, {128, 5})));
  ASSERT_TRUE(Succeeds(Named("Neg").call(Tensor::Of(ACL_UINT8, {2}, {255, 0}), out)));
  EXPECT_TRUE(SameValues(out, Tensor::Of(ACL_INT16, {2}, {-255, 0})));
}

TEST(Unary, AnyRealDTypeAndLayoutGivesAnyFloat) {
  ForEachSeed(1500, [](Random& random) {
    const Function function = random.Pick(kFunctions);
    const aclDataType from = random.Pick(kRealDTypes);
    const aclDataType to = random.Pick(kFloats);
    if (from == ACL_BOOL && function.name == std::string_view("Neg")) return;
    const Tensor x = random.Input(from, random.AnyShape(200), 1, 9);
    // A second rounding may follow the first.
    EXPECT_LE(WorstErrorOn(function, x, to).error, std::max<Real>(AllowedError(function, to), 1))
        << function.name << " of " << x << " to " << NameOf(to);
  });
}

TEST(Unary, InPlaceFormsGiveTheSameBits) {
  ForEachSeed(300, [](Random& random) {
    const Function function = random.Pick(kFunctions);
    if (function.in_place == nullptr) return;
    const Tensor before = random.WildInput(random.Pick(kFloats), random.AnyShape(3000));
    const Tensor expected = Tensor::Of(before.dtype(), before.shape());
    const Tensor x = before.CloneAs(random.OutputLayout(before.shape()));
    ASSERT_TRUE(Succeeds(function.call(before, expected)));
    ASSERT_TRUE(Succeeds(function.in_place(x)));
    EXPECT_TRUE(SameValues(x, expected)) << function.name;
  });
}

TEST(Unary, ComplexNumbers) {
  Random random(1);
  for (const aclDataType dtype : kComplexes) {
    const Tensor z = random.Input(dtype, {501}, -1.5, 1.5);
    for (const Function& function : kFunctions) {
      const Tensor out = Tensor::Of(dtype, z.shape());
      if (function.complex_reference == nullptr) {
        EXPECT_TRUE(IsRefused(function.call(z, out), ACLNN_ERR_PARAM_INVALID, {NameOf(dtype)})) << function.name;
        continue;
      }
      ASSERT_TRUE(Succeeds(function.call(z, out))) << function.name;
      for (int64_t i = 0; i < z.count(); ++i) {
        const Value exact = function.complex_reference(z.Get(i));
        ASSERT_LE(std::abs(out.Get(i) - exact), 8 * UnitRoundoff(dtype) * std::max<Real>(std::abs(exact), 1))
            << function.name << " of " << z.Get(i);
      }
    }
  }
}

TEST(Unary, ComplexAbsNeverOverflowsOnTheWay) {
  const Tensor z = Tensor::Of(ACL_COMPLEX64, {3}, {{0x3p124, 0x4p124}, {0x3p-149, 0x4p-149}, {NAN, -INFINITY}});
  const Tensor out = Tensor::Of(ACL_FLOAT, {3});
  ASSERT_TRUE(Succeeds(Named("Abs").call(z, out)));
  EXPECT_TRUE(SameValues(out, Tensor::Of(ACL_FLOAT, {3}, {0x5p124, 0x5p-149, INFINITY})));
}

TEST(Unary, RoundsToDecimals) {
  const auto expect = [](aclDataType dtype, int64_t decimals, const std::vector<Value>& values,
                         const std::vector<Value>& rounded) {
    const Shape shape = {std::ssize(values)};
    const Tensor x = Tensor::Of(dtype, shape, values);
    const Tensor out = Tensor::Of(dtype, shape);
    ASSERT_TRUE(Succeeds(CALL(aclnnRoundDecimals, x, decimals, Out{out})));
    ASSERT_TRUE(Succeeds(CALL(aclnnInplaceRoundDecimals, Out{x}, decimals)));
    for (const Tensor& result : {out, x}) EXPECT_TRUE(SameValues(result, Tensor::Of(dtype, shape, rounded)));
  };
  expect(ACL_FLOAT, 2, {3.14159L, -0.125, 3e38L, NAN}, {3.14L, -0.12L, 3e38L, NAN});
  expect(ACL_DOUBLE, -2, {1250, 1351, -49}, {1200, 1400, -0.0});
  expect(ACL_FLOAT16, 1, {1.26L}, {1.3L});
  expect(ACL_FLOAT, INT64_MAX, {0, 1.5}, {0, 1.5});
  expect(ACL_FLOAT, INT64_MIN, {1e38L, INFINITY}, {0, INFINITY});
  expect(ACL_INT32, -1, {25, 2147483634}, {20, 2147483630});
  expect(ACL_INT64, 3, {0x1p62L + 1}, {0x1p62L + 1});
  EXPECT_TRUE(IsRefused(CALL(aclnnInplaceRoundDecimals, Out{Tensor::Of(ACL_INT64, {1})}, -1), ACLNN_ERR_PARAM_INVALID,
                        {"decimals is -1"}));
}

TEST(Unary, RefusesALowerKindOfResult) {
  const auto is_refused = [](const char* name, aclDataType from, aclDataType to, const char* phrase) {
    return IsRefused(Named(name).call(Tensor::Of(from, {2}), Tensor::Of(to, {2})), ACLNN_ERR_PARAM_INVALID, {phrase});
  };
  EXPECT_TRUE(is_refused("Exp", ACL_INT32, ACL_INT32, "out has dtype int32"));
  EXPECT_TRUE(is_refused("Floor", ACL_FLOAT, ACL_INT32, "out has dtype int32"));
  EXPECT_TRUE(is_refused("Abs", ACL_INT8, ACL_BOOL, "out has dtype bool"));
  EXPECT_TRUE(is_refused("Neg", ACL_BOOL, ACL_INT8, "self has dtype bool"));
  EXPECT_TRUE(is_refused("Neg", ACL_COMPLEX64, ACL_FLOAT, "complex"));
}

TEST(Unary, ChipsKeepToTheirLists) {
  const struct {
    const char* name;
    aclDataType from;
    aclDataType to;
    std::string_view takers;  // of the 910, the 310P, the 910B and the 950
  } cases[] = {
      {"Abs", ACL_COMPLEX64, ACL_FLOAT, "--++"}, {"Abs", ACL_FLOAT16, ACL_FLOAT, "----"},
      {"Neg", ACL_INT8, ACL_FLOAT, "++++"},      {"Neg", ACL_UINT8, ACL_UINT8, "----"},
      {"Sign", ACL_UINT16, ACL_UINT16, "-+--"},  {"Exp", ACL_INT64, ACL_FLOAT, "++++"},
      {"Exp", ACL_INT32, ACL_FLOAT, "----"},     {"Log", ACL_BF16, ACL_BF16, "--++"},
      {"Tanh", ACL_DOUBLE, ACL_DOUBLE, "----"},  {"Round", ACL_BF16, ACL_BF16, "-+++"},
      {"Gelu", ACL_FLOAT16, ACL_FLOAT, "----"},  {"Floor", ACL_UINT64, ACL_UINT64, "++++"},
      {"Log", ACL_FLOAT, ACL_BF16, "--++"},      {"Relu", ACL_DOUBLE, ACL_DOUBLE, "----"},
  };
  for (const auto& [name, from, to, takers] : cases) {
    std::string found;
    for (const char* chip : {"Ascend910A", "Ascend310P3", "Ascend910B2", "Ascend950PR_9599"}) {
      const ScopedSoc soc(chip);
      found += PlanOnly(Named(name).call(Tensor::Of(from, {2}), Tensor::Of(to, {2}))).status == 0 ? '+' : '-';
    }
    EXPECT_EQ(found, takers) << name << " from " << NameOf(from) << " to " << NameOf(to);
  }
}

}  // namespace
}  // namespace laneops::test
