// CANN's own quantization operators.
#include <algorithm>
#include <bit>
#include <cmath>

#include "aclnnop/aclnn_ascend_anti_quant.h"
#include "aclnnop/aclnn_ascend_quant.h"
#include "aclnnop/aclnn_ascend_quant_v3.h"
#include "aclnnop/aclnn_dynamic_mx_quant.h"
#include "aclnnop/aclnn_dynamic_quant.h"
#include "aclnnop/aclnn_dynamic_quant_v2.h"
#include "aclnnop/aclnn_trans_quant_param_v2.h"
#include "support/codes.h"

namespace laneops::test {
namespace {

const DTypes kValues = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16};
const DTypes kCodes = DTypes{ACL_INT8, ACL_INT8, ACL_INT4, ACL_INT32} + kFloat8s;

// Codes, which the library is given as int32 words if that is the dtype.
struct CannCodes : Codes {
  CannCodes(aclDataType dtype, const Shape& shape)
      : Codes(dtype == ACL_INT32 ? ACL_INT4 : dtype, shape), given(dtype) {}

  Tensor argument() const {
    if (given != ACL_INT32) return tensor();
    Shape words = shape();
    words.back() /= 8;
    return storage().View(ACL_INT32, Dense(words));
  }

  aclDataType given;
};

Shape AnyRows(Random& random) {
  return {random.Between(1, 3), random.Between(1, 9), 8 * random.Between(1, random.OneIn(20) ? 1200 : 20)};
}

// A parameter for each index of an axis, or one for all.
struct Vector {
  Vector(const Shape& shape, int axis, Random& random, double low, double high)
      : step(axis == 2 ? 1 : shape[2]), length(random.OneIn(3) ? 1 : shape[axis]) {
    Shape own = {1, 1, 1};
    own[axis] = length;
    tensor = random.Input(random.Pick(kValues), random.OneIn(2) && axis == 2 ? Shape{length} : own, low, high);
  }

  float At(int64_t index) const { return Float32At(tensor, index / step % length); }

  int64_t step;
  int64_t length;
  Tensor tensor;
};

TEST(AscendQuant, MultipliesAndRoundsAsTold) {
  ForEachSeed(300, [](Random& random) {
    const Tensor x = random.Input(random.Pick(kValues), AnyRows(random), -20, 20);
    const CannCodes y(random.Pick(kCodes), x.shape());
    const bool is_v3 = random.OneIn(2);
    const int axis = is_v3 && random.OneIn(2) ? 1 : 2;
    const Vector scale(x.shape(), axis, random, -3, 3);
    const Vector offset(x.shape(), axis, random, -5, 5);
    const Tensor offsets = random.OneIn(3) ? Tensor() : offset.tensor;
    const bool twice = random.OneIn(2);
    const int64_t mode = Contains(kFloat8s, y.dtype()) ? 0 : random.Between(0, 3);
    const char* const name = std::array{"round", "floor", "ceil", "trunc"}[mode];
    ASSERT_TRUE(Succeeds(
        is_v3 ? CALL(aclnnAscendQuantV3, x, scale.tensor, offsets, twice, name, y.given, axis - 3, Out(y.argument()))
              : CALL(aclnnAscendQuant, x, scale.tensor, offsets, twice, name, y.given, Out(y.argument()))));
    EXPECT_TRUE(Holds(y, [&](int64_t i) {
      const float t = (Float32At(x, i) * scale.At(i) * (twice ? scale.At(i) : 1)) + (offsets ? offset.At(i) : -0.0F);
      return Saturated(y.dtype(), std::array{t, std::floor(t), std::ceil(t), std::trunc(t)}[mode]);
    }));
  });
}

TEST(AscendAntiQuant, AddsItsOffset) {
  ForEachSeed(200, [](Random& random) {
    const CannCodes x(random.Pick(kCodes), AnyRows(random));
    for (int64_t i = 0; i < x.storage().count(); ++i) *x.storage().At(i) = static_cast<std::byte>(random.Bits());
    const int axis = random.OneIn(3) ? 1 : 2;
    const Vector scale(x.shape(), axis, random, -3, 3);
    const Vector offset(x.shape(), axis, random, -5, 5);
    const Tensor offsets = random.OneIn(3) ? Tensor() : offset.tensor;
    const bool twice = random.OneIn(2);
    const Tensor y = random.Output(random.Pick(kValues), x.shape());
    ASSERT_TRUE(Succeeds(CALL(aclnnAscendAntiQuant, x.argument(), scale.tensor, offsets, y.dtype(), twice, Out(y))));
    EXPECT_TRUE(SameValues(y, Tensor::Of(y.dtype(), y.shape()).Fill([&](int64_t i) {
      return (static_cast<float>(x.Get(i)) + (offsets ? offset.At(i) : -0.0F)) * scale.At(i) *
             (twice ? scale.At(i) : 1);
    })));
  });
}

TEST(DynamicQuant, ScalesEachSmoothedRow) {
  ForEachSeed(300, [](Random& random) {
    const Shape shape = AnyRows(random);
    const int64_t rows = shape[0] * shape[1];
    const int64_t third = rows / 3;
    const int64_t half = rows / 2;
    const int64_t length = shape[2];
    const double low = random.Pick<double>({-9, -2, 1});
    const Tensor x =
        random.Output(random.Pick(kValues), shape).Fill([&](int64_t) { return random.Uniform(low, low + 4); });
    const bool is_v2 = !random.OneIn(3);
    const bool has_groups = is_v2 && random.OneIn(2);
    const Tensor ends =
        has_groups ? Tensor::Of(random.Pick(DTypes{ACL_INT32, ACL_INT64}), {3}, {third, half, rows}) : Tensor();
    const Tensor smooth = has_groups || random.OneIn(2)
                              ? random.Input(x.dtype(), has_groups ? Shape{3, length} : Shape{length}, 0.5, 2)
                              : Tensor();
    const CannCodes y(random.Pick(kCodes), shape);
    const Tensor scale = random.Output(ACL_FLOAT, {shape[0], shape[1]});
    const Tensor offset = is_v2 && random.OneIn(2) ? random.Output(ACL_FLOAT, scale.shape()) : Tensor();
    ASSERT_TRUE(
        Succeeds(is_v2 ? CALL(aclnnDynamicQuantV2, x, smooth, ends, y.given, Out(y.argument()), Out(scale), Out(offset))
                       : CALL(aclnnDynamicQuant, x, smooth, Out(y.argument()), Out(scale))));

    const auto highest = static_cast<float>(Saturated(y.dtype(), INFINITY));
    const auto lowest = static_cast<float>(Saturated(y.dtype(), -INFINITY));
    std::vector<Real> expected;
    for (int64_t row = 0; row < rows; ++row) {
      const int64_t group = has_groups ? static_cast<int>(row >= third) + static_cast<int>(row >= half) : 0;
      std::vector<float> t(length);
      for (int64_t i = 0; i < length; ++i)
        t[i] = Float32At(x, (row * length) + i) * (smooth ? Float32At(smooth, (group * length) + i) : 1);
      const auto [least, most] = std::ranges::minmax(t);
      const float step = offset ? (most - least) / (highest - lowest) : std::max(most, -least) / highest;
      const float shift = offset ? highest - (most / step) : -0.0F;
      ASSERT_EQ(Float32At(scale, row), step);
      ASSERT_EQ(offset ? Float32At(offset, row) : 0, shift);
      for (const float value : t) expected.push_back(Saturated(y.dtype(), (value / step) + shift));
    }
    EXPECT_TRUE(Holds(y, [&](int64_t i) { return expected[i]; }));
  });
}

TEST(DynamicQuant, KeepsRowsOfOneValue) {
  const Tensor x = Tensor::Of(ACL_FLOAT16, {3, 2}, {0, 0, 255, 255, -510, -510});
  const Tensor y = Tensor::Of(ACL_INT8, {3, 2});
  const Tensor scale = Tensor::Of(ACL_FLOAT, {3});
  const Tensor offset = Tensor::Of(ACL_FLOAT, {3});
  ASSERT_TRUE(Succeeds(CALL(aclnnDynamicQuantV2, x, nullptr, nullptr, ACL_INT8, Out(y), Out(scale), Out(offset))));
  EXPECT_TRUE(SameValues(y, Tensor::Of(ACL_INT8, {3, 2}, {0, 0, 127, 127, -128, -128})));
  EXPECT_TRUE(SameValues(scale, Tensor::Of(ACL_FLOAT, {3}, {0, 1, 2})));
  EXPECT_TRUE(SameValues(offset, Tensor::Of(ACL_FLOAT, {3}, {0, -128, 127})));
}

// The 4-bit float at or below `y`, or else the nearest with ties away from zero.
Real RoundedFloat4(aclDataType dtype, Real y, bool floors) {
  if (!floors) return Saturated(dtype, y * (1 + 0x1p-40));
  Real below = std::floor(y * 4) / 4;
  while (below > -6 && Saturated(dtype, below) > y) below -= 0.25;
  return Saturated(dtype, below);
}

TEST(DynamicMxQuant, PairsItsExponents) {
  ForEachSeed(300, [](Random& random) {
    const Shape shape = {random.Between(1, 3), random.Between(1, 100), 2 * random.Between(1, 50)};
    const Tensor x = random.Input(random.Pick(kValues), shape, -9, random.OneIn(9) ? -9 : 9);
    if (random.OneIn(9)) x.Fill([](int64_t) { return 0; });
    const int axis = static_cast<int>(random.Between(0, 2));
    const Blocks blocks = Blocks::Along(shape, axis, random.Pick<int64_t>({32, 64}));
    const Codes y(random.Pick(DTypes{ACL_FLOAT8_E4M3FN, ACL_FLOAT8_E5M2, ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2}), shape,
                  &random);
    const bool is_float4 = Contains(kPacked, y.dtype());
    const int64_t algorithm = is_float4 ? 0 : random.Between(0, 1);
    const int64_t mode = random.Between(0, is_float4 ? 3 : 1);
    const char* const name = std::array<const char*, 4>{nullptr, "rint", "floor", "round"}[mode];
    Shape paired = blocks.counts;
    paired[axis] = (paired[axis] + 1) / 2;
    paired.push_back(2);
    const Codes scale(ACL_FLOAT8_E8M0, paired, &random);
    ASSERT_TRUE(Succeeds(CALL(aclnnDynamicMxQuant, x, axis, name, y.dtype(), blocks.size[axis], algorithm,
                              Out(y.tensor()), Out(scale.tensor()))));

    const int64_t inner = CountOf({blocks.counts.begin() + axis + 1, blocks.counts.end()});
    const auto place = [&](int64_t i) {
      const int64_t along = blocks.index[i] / inner % blocks.counts[axis];
      const int64_t outer = blocks.index[i] / inner / blocks.counts[axis];
      return (((((outer * paired[axis]) + (along / 2)) * inner) + (blocks.index[i] % inner)) * 2) + (along % 2);
    };
    std::vector<Real> scales(scale.count(), 0x1p-127);
    const Real highest = Saturated(y.dtype(), INFINITY);
    for (int64_t i = 0; i < x.count(); ++i) {
      const Real size = std::abs(x.Get(i).real());
      if (size == 0) continue;
      const Real exponent =
          algorithm == 0 ? std::ilogb(size) - std::ilogb(highest) : std::ceil(std::log2(size / highest));
      scales[place(i)] = std::max(scales[place(i)], std::exp2(exponent));
    }
    EXPECT_TRUE(Holds(scale, [&](int64_t i) { return scales[i]; }));
    EXPECT_TRUE(Holds(y, [&](int64_t i) {
      const Real t = x.Get(i).real() / scales[place(i)];
      return mode < 2 ? Saturated(y.dtype(), t) : RoundedFloat4(y.dtype(), t, mode == 2);
    }));
  });
}

TEST(TransQuantParam, PacksScalesAndOffsets) {
  const Tensor scale = Tensor::Of(ACL_FLOAT, {1, 4}, {1, 1 + 0x1.fp-10, -2, 0});
  const Tensor out = Tensor::Of(ACL_UINT64, {4});
  const auto word = [](float value, int offset) -> Value {
    return std::bit_cast<uint32_t>(value) | (uint64_t{offset & 0x1FFU} << 37) | (uint64_t{1} << 46);
  };
  ASSERT_TRUE(
      Succeeds(CALL(aclnnTransQuantParamV2, scale, Tensor::Of(ACL_FLOAT, {4}, {2.5, -1, 300, -1e9}), Out(out))));
  EXPECT_TRUE(
      SameValues(out, Tensor::Of(ACL_UINT64, {4}, {word(1, 2), word(1 + 0x1p-10, -1), word(-2, 255), word(0, -256)})));
  ASSERT_TRUE(Succeeds(CALL(aclnnTransQuantParamV2, scale, nullptr, Out(out))));
  EXPECT_EQ(out.Get(2), word(-2, 0));
}

TEST(CannQuantization, RefusesByName) {
  const Tensor x = Tensor::Of(ACL_FLOAT16, {2, 32});
  const Tensor one = Tensor::Of(ACL_FLOAT16, {1});
  const Tensor rows = Tensor::Of(ACL_FLOAT, {2});
  const Tensor bytes = Tensor::Of(ACL_INT8, x.shape());
  const Tensor floats = Tensor::Of(ACL_FLOAT8_E5M2, x.shape());
  const Tensor pairs = Codes(ACL_FLOAT8_E8M0, {2, 1, 2}).tensor();
  const auto refuses = [](const Call& call, const std::vector<std::string>& phrases) {
    EXPECT_TRUE(IsRefused(call, ACLNN_ERR_PARAM_INVALID, phrases));
  };
  const auto quant = [&](const char* mode, aclDataType dtype, const Tensor& y) {
    return CALL(aclnnAscendQuant, x, one, nullptr, false, mode, dtype, Out(y));
  };
  const auto mx = [&](int64_t block, int64_t algorithm) {
    return CALL(aclnnDynamicMxQuant, x, -1, nullptr, ACL_FLOAT8_E5M2, block, algorithm, Out(floats), Out(pairs));
  };
  refuses(quant(nullptr, ACL_INT8, bytes), {"roundMode", "null"});
  refuses(quant("hybrid", ACL_INT8, bytes), {"roundMode", "hybrid"});
  refuses(quant("floor", ACL_FLOAT8_E5M2, floats), {"roundMode", "float8_e5m2"});
  refuses(quant("round", ACL_INT4, bytes), {"y", "int4"});
  refuses(quant("round", ACL_INT32, Tensor::Of(ACL_INT32, x.shape())), {"y", "[2, 4]"});
  refuses(CALL(aclnnAscendAntiQuant, bytes, Tensor::Of(ACL_FLOAT, {5}), nullptr, ACL_FLOAT16, false, Out(x)),
          {"scale", "[5]"});
  refuses(CALL(aclnnDynamicQuant, x, one, Out(bytes), Out(rows)), {"smooth", "[32]"});
  refuses(CALL(aclnnTransQuantParamV2, rows, nullptr, Out(Tensor::Of(ACL_INT64, {3}))), {"out", "[3]"});
  refuses(mx(0, 0), {"blocksize"});
  refuses(mx(32, 2), {"scaleAlg"});
  EXPECT_TRUE(
      IsRefused(CALL(aclnnDynamicQuant, x, nullptr, Out(bytes), nullptr), ACLNN_ERR_PARAM_NULLPTR, {"scaleOut"}));

  const ScopedSoc old_chip("Ascend310P3");
  EXPECT_TRUE(Succeeds(quant("round", ACL_INT8, bytes)));
  refuses(quant("round", ACL_FLOAT8_E5M2, floats), {"float8_e5m2", "DAV_2002"});
  EXPECT_TRUE(IsRefused(mx(32, 0), ACLNN_ERR_RUNTIME_ERROR, {"DAV_2002"}));
  const ScopedSoc new_chip("Ascend950PR_9599");
  EXPECT_TRUE(Succeeds(mx(32, 0)));
  refuses(mx(48, 0), {"blocksize", "multiple of 32"});
  refuses(quant("round", ACL_INT8, bytes), {"DAV_3510"});
}

}  // namespace
}  // namespace laneops::test
