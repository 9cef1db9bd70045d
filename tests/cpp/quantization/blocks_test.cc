// Quantize, dequantize and cast, with blocks and with packed dtypes.
#include <cmath>

#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_sqrt.h"
#include "support/codes.h"

namespace laneops::test {
namespace {

const DTypes kCodes = kPacked + kPacked + kQuantizedDTypes;

// Now and then it takes several boxes.
Shape AnyShape(Random& random) { return random.AnyShape(random.OneIn(12) ? 40'000 : 1'500, /*min_rank=*/1); }

// Scales and zero points of any dtype and layout.
struct Parameters {
  Parameters(const Shape& shape, Random& random) : scales(random.Input(random.Pick(kFloats), shape, -0.5, 2)) {
    if (random.OneIn(6)) exponents = Codes::Any(ACL_FLOAT8_E8M0, shape, random);
    if (random.OneIn(3)) return;
    const bool is_single = random.OneIn(3);
    const DTypes dtypes = DTypes{ACL_INT8, ACL_UINT8} + DTypes(is_single || shape.size() == 1 ? 0 : 1, LANEOPS_UINT4);
    zero_points = Codes::Any(random.Pick(dtypes), is_single ? Shape{1} : shape, random);
  }

  Tensor scales_argument() const { return exponents ? exponents.tensor() : scales; }
  float Scale(int64_t block) const {
    return exponents ? static_cast<float>(exponents.Get(block)) : Float32At(scales, block);
  }
  float ZeroPoint(int64_t block, float otherwise) const {
    return zero_points ? static_cast<float>(zero_points.Get(zero_points.count() == 1 ? 0 : block)) : otherwise;
  }

  Tensor scales;
  Codes exponents;
  Codes zero_points;
};

TEST(Blocks, QuantizeByTheirOwnParameters) {
  ForEachSeed(500, [](Random& random) {
    const Shape shape = AnyShape(random);
    const Blocks blocks = Blocks::Any(shape, random);
    const Parameters p(blocks.counts, random);
    const aclDataType from = random.Pick(kFloats);
    const Tensor x = random.OneIn(3) ? random.WildInput(from, shape) : random.Input(from, shape, -9, 9);
    const Codes out(random.Pick(kCodes), shape, &random);
    ASSERT_TRUE(Succeeds(
        CALL(laneopsQuantizeBlocks, x, p.scales_argument(), p.zero_points.tensor(), blocks.size, Out(out.tensor()))));
    EXPECT_TRUE(Holds(out, [&](int64_t i) {
      const int64_t block = blocks.index[i];
      return Saturated(out.dtype(), (Float32At(x, i) / p.Scale(block)) + p.ZeroPoint(block, -0.0F));
    }));
  });
}

TEST(Blocks, DequantizeByTheirOwnParameters) {
  ForEachSeed(500, [](Random& random) {
    const Shape shape = AnyShape(random);
    const Blocks blocks = Blocks::Any(shape, random);
    const Parameters p(blocks.counts, random);
    const Codes q = Codes::Any(random.Pick(kCodes), shape, random);
    const Tensor out = random.Output(random.Pick(kFloats), shape);
    ASSERT_TRUE(Succeeds(
        CALL(laneopsDequantizeBlocks, q.tensor(), p.scales_argument(), p.zero_points.tensor(), blocks.size, Out(out))));
    EXPECT_TRUE(SameValues(out, Tensor::Of(out.dtype(), shape).Fill([&](int64_t i) {
      return (static_cast<float>(q.Get(i)) - p.ZeroPoint(blocks.index[i], 0)) * p.Scale(blocks.index[i]);
    })));
  });
}

TEST(Packed, GoThereAndBackAlongAnAxis) {
  ForEachSeed(200, [](Random& random) {
    const Shape shape = AnyShape(random);
    const auto axis = static_cast<int32_t>(random.Between(0, std::ssize(shape) - 1));
    if (CountOf(shape) == 0) return;
    Shape size = shape;
    if (!random.OneIn(3)) size[axis] = 1;
    const Blocks slices(shape, size);
    const Parameters p({slices.counts[axis]}, random);
    const Tensor x = random.Input(ACL_FLOAT, shape, -9, 9);
    const Codes q(random.Pick(kPacked), shape, &random);
    const Codes back(ACL_FLOAT, shape, &random);
    ASSERT_TRUE(Succeeds(
        CALL(laneopsQuantize, x, p.scales_argument(), p.zero_points.tensor(), q.dtype(), axis, Out(q.tensor()))));
    ASSERT_TRUE(Succeeds(CALL(laneopsDequantize, q.tensor(), p.scales_argument(), p.zero_points.tensor(), ACL_FLOAT,
                              axis, Out(back.tensor()))));
    EXPECT_TRUE(Holds(q, [&](int64_t i) {
      return Saturated(q.dtype(), (Float32At(x, i) / p.Scale(slices.index[i])) + p.ZeroPoint(slices.index[i], -0.0F));
    }));
    EXPECT_TRUE(Holds(back, [&](int64_t i) {
      return (static_cast<float>(q.Get(i)) - p.ZeroPoint(slices.index[i], 0)) * p.Scale(slices.index[i]);
    }));
  });
}

TEST(Packed, CastToEveryDTypeExactly) {
  ForEachSeed(300, [](Random& random) {
    const Codes q = Codes::Any(random.Pick(kPacked + DTypes{ACL_FLOAT8_E8M0}), AnyShape(random), random);
    const Tensor out = random.Output(random.Pick(kAllDTypes), q.shape());
    ASSERT_TRUE(Succeeds(CALL(aclnnCast, q.tensor(), out.dtype(), Out(out))));
    const bool is_integer = Contains({ACL_INT4, LANEOPS_UINT4, ACL_UINT1}, q.dtype());
    const Tensor exact =
        Tensor::Of(is_integer ? ACL_INT8 : ACL_DOUBLE, q.shape()).Fill([&](int64_t i) { return q.Get(i); });
    const Tensor expected = Tensor::Of(out.dtype(), q.shape());
    for (int64_t i = 0; i < q.count(); ++i) Convert(exact.dtype(), exact.At(i), out.dtype(), expected.At(i));
    EXPECT_TRUE(SameValues(out, expected)) << "from dtype " << q.dtype();
  });
}

TEST(Packed, CastFromEveryDTypeByItsRules) {
  ForEachSeed(500, [](Random& random) {
    const Shape shape = AnyShape(random);
    const aclDataType from = random.Pick(kAllDTypes + kPacked);
    const Codes x = Codes::Any(from, shape, random);
    if (!Contains(kPacked, from) && random.OneIn(2))
      x.storage().Fill([&](int64_t) { return random.Between(-160, 160) / 8.0; });
    const Codes out(random.Pick(kPacked), shape, &random);
    ASSERT_TRUE(Succeeds(CALL(aclnnCast, x.tensor(), out.dtype(), Out(out.tensor()))));
    const bool wraps = Contains(kIntegers + DTypes{ACL_INT4, LANEOPS_UINT4, ACL_UINT1}, from);
    EXPECT_TRUE(Holds(out,
                      [&](int64_t i) -> Real {
                        if (out.dtype() != ACL_INT4 && out.dtype() != LANEOPS_UINT4)
                          return Saturated(out.dtype(), x.Get(i));
                        if (!wraps) return Saturated(out.dtype(), std::trunc(x.Get(i)));
                        const int code = static_cast<int>(std::fmod(x.Get(i), 16)) & 15;
                        return out.dtype() == ACL_INT4 && code > 7 ? code - 16 : code;
                      }))
        << "from dtype " << from;
  });
}

TEST(Exponents, RoundToTheNearestPowerOfTwo) {
  const Tensor x =
      Tensor::Of(ACL_DOUBLE, {10}, {1, 1.4999999999, 1.5, 3, 0x1p-127, 0x1p-140, 0x1.7p127, 0x1.8p127, 0, -1});
  const std::vector<Real> expected = {1, 1, 2, 4, 0x1p-127, 0x1p-127, 0x1p127, NAN, NAN, NAN};
  const Codes out(ACL_FLOAT8_E8M0, x.shape());
  ASSERT_TRUE(Succeeds(CALL(aclnnCast, x, out.dtype(), Out(out.tensor()))));
  EXPECT_TRUE(Holds(out, [&](int64_t i) { return expected[i]; }));
}

TEST(Blocks, AreRefusedWithTheCause) {
  const Tensor x = Tensor::Of(ACL_FLOAT, {4, 70});
  const Tensor q = Codes(ACL_INT4, x.shape()).tensor();
  const Tensor scales = Tensor::Of(ACL_FLOAT, {4, 3});
  const auto refuses = [](const Call& call, const std::vector<std::string>& phrases) {
    EXPECT_TRUE(IsRefused(call, ACLNN_ERR_PARAM_INVALID, phrases));
  };
  refuses(CALL(laneopsQuantizeBlocks, x, scales, nullptr, Shape{16}, Out(q)), {"scales", "[4, 3]", "[4, 5]"});
  refuses(CALL(laneopsQuantizeBlocks, x, scales, nullptr, Shape{0}, Out(q)), {"blockSize", "positive"});
  refuses(CALL(laneopsQuantizeBlocks, x, scales, nullptr, Shape{1, 1, 32}, Out(q)), {"blockSize", "2 axes"});
  refuses(CALL(laneopsDequantizeBlocks, q, scales, Tensor::Of(ACL_INT8, {4}), Shape{32}, Out(x)),
          {"zeroPoints", "[4]"});
  refuses(CALL(laneopsQuantize, x, scales, nullptr, ACL_INT4, 0, Out(q)), {"scales", "rank 1"});
  refuses(CALL(aclnnSqrt, q, Out(x)), {"int4"});
  const Tensor odd_rows = Tensor::Of(ACL_UINT8, {8}).View(ACL_INT4, Strided({2, 3}, {5, 1}));
  refuses(CALL(aclnnCast, odd_rows, ACL_FLOAT, Out(Tensor::Of(ACL_FLOAT, {2, 3}))), {"int4", "start on a byte"});
  EXPECT_TRUE(IsRefused(CALL(laneopsQuantizeBlocks, x, scales, nullptr, nullptr, Out(q)), ACLNN_ERR_PARAM_NULLPTR,
                        {"blockSize"}));
}

}  // namespace
}  // namespace laneops::test
