#include <algorithm>
#include <cmath>

#include "products/factor.h"

namespace laneops::test {
namespace {

const DTypes kIntegerCodes = {ACL_INT8, ACL_UINT8, ACL_INT4, LANEOPS_UINT4, ACL_UINT1};
const DTypes kCodes = kIntegerCodes + DTypes{ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2, ACL_FLOAT8_E4M3FN, ACL_INT32};

struct Sizes {
  Shape a;
  Shape b;
  bool transpose_b;
};

// Few lines on either side or many on both, with lengths around the edges of vectors, tiles and pieces.
Sizes AnySizes(Random& random) {
  const auto few = [&] { return random.Between(1, 9); };
  const auto many = [&] { return random.Pick<int64_t>({16, 33, 64, 70, 131, random.Between(1, 50)}); };
  const int64_t m = random.OneIn(3) ? many() : random.Pick<int64_t>({1, 2, few()});
  const int64_t n = random.OneIn(3) ? few() : many();
  const int64_t long_k = m * n < 100 ? 8300 : m * n < 1000 ? 1100 : 200;
  const auto k = random.Pick<int64_t>({few(), 32, 64, 128, 192, random.Between(1, 300), long_k + few()});
  const bool transpose_b = !random.OneIn(3);
  Sizes sizes = {{m, k}, transpose_b ? Shape{n, k} : Shape{k, n}, transpose_b};
  if (m == 1 && random.OneIn(2)) sizes.a = {k};
  if (n == 1 && random.OneIn(2)) sizes.b = {k};
  for (int64_t work = m * n * k; work < 20'000 && sizes.a.size() < 5 && sizes.b.size() < 5 && random.OneIn(2);) {
    const int64_t extent = random.Between(2, 5);
    const size_t rank = std::max<size_t>({sizes.a.size(), sizes.b.size(), 2});
    for (Shape* shape : {&sizes.a, &sizes.b}) {
      if (shape->size() == 1 || random.OneIn(3)) continue;
      shape->insert(shape->begin(), rank - shape->size(), 1);
      shape->insert(shape->begin(), extent);
    }
    work *= extent;
  }
  return sizes;
}

// Mostly along the depth, as compress makes them.
Shape AnyBlock(const Shape& shape, bool is_depth_last, Random& random) {
  if (random.OneIn(4)) return Blocks::Any(shape, random).size;
  Shape block(shape.size(), 1);
  block.end()[is_depth_last || shape.size() == 1 ? -1 : -2] =
      random.Pick<int64_t>({32, 32, 64, 96, 128, 100'000, 100'000});
  return block;
}

Factor AnyFactor(aclDataType dtype, bool is_compressed, const Shape& shape, bool is_depth_last, Random& random) {
  if (!is_compressed) return Factor::Plain(dtype, shape, random);
  return Factor::Compressed(dtype, shape, AnyBlock(shape, is_depth_last, random), random.OneIn(3), random);
}

void ExpectRight(Product product, aclDataType dtype, Random& random) {
  const Shape shape = product.shape();
  if (random.OneIn(3)) {
    const Shape last(shape.end() - random.Between(0, std::ssize(shape)), shape.end());
    product.bias =
        random.Input(IsInteger(dtype) ? ACL_INT32 : random.Pick<aclDataType>({dtype, ACL_BF16}), last, -99, 99);
  }
  const Tensor out = random.OneIn(2) ? random.Output(dtype, shape) : Tensor::Of(dtype, shape);
  ASSERT_TRUE(Succeeds(product.Into(out)));
  ASSERT_TRUE(product.IsIn(out));
}

TEST(Matmul, OfFloatsAndComplexNumbers) {
  ForEachSeed(150, [](Random& random) {
    const auto [a, b, transpose_b] = AnySizes(random);
    const auto dtype = random.Pick(kFloats + kComplexes + DTypes{ACL_FLOAT, ACL_FLOAT, ACL_DOUBLE});
    const auto own = [&] {
      return random.OneIn(5) ? random.Pick<aclDataType>({ACL_FLOAT16, ACL_FLOAT8_E5M2, PartOf(dtype)}) : dtype;
    };
    ExpectRight({Factor::Plain(own(), a, random), Factor::Plain(own(), b, random), transpose_b}, dtype, random);
  });
}

TEST(Matmul, OfBatchesOfSmallMatrices) {
  ForEachSeed(150, [](Random& random) {
    const int64_t count = random.Pick<int64_t>({1, 1, 7, 150});
    const int64_t m = random.Between(1, 9);
    const int64_t n = random.Between(1, count == 1 ? 32 : 9);
    const int64_t k = random.Between(1, 9);
    const auto dtype = random.Pick<aclDataType>({ACL_FLOAT, ACL_DOUBLE, ACL_BF16, ACL_INT8});
    const bool transpose_b = random.OneIn(2);
    Shape b = transpose_b ? Shape{n, k} : Shape{k, n};
    if (!random.OneIn(3)) b.insert(b.begin(), count);
    ExpectRight({Factor::Plain(dtype, {count, m, k}, random), Factor::Plain(dtype, b, random), transpose_b},
                dtype == ACL_INT8 ? ACL_INT32 : dtype, random);
  });
}

TEST(Matmul, OfIntegersIsExact) {
  for (const aclDataType left : kIntegerCodes) {
    for (const aclDataType right : kIntegerCodes) {
      ForEachSeed(8, [&](Random& seed) {
        Random random(seed.Bits() + (left * 64) + right);
        const auto [a, b, transpose_b] = AnySizes(random);
        ExpectRight({Factor::Plain(left, a, random), Factor::Plain(right, b, random), transpose_b},
                    random.OneIn(8) ? ACL_INT64 : ACL_INT32, random);
      });
    }
  }
}

// These saturate x86's products of bytes, and exceed the 7 bits of relaxed SIMD's.
TEST(Matmul, OfExtremeBytesIsExact) {
  const std::pair<aclDataType, int> extremes[] = {{ACL_INT8, -128}, {ACL_INT8, 127}, {ACL_UINT8, 255}};
  constexpr int64_t kDepth = 2051;
  for (const auto& [left, x] : extremes) {
    for (const auto& [right, y] : extremes) {
      for (const int64_t m : {1, 13}) {
        const Tensor out = Tensor::Of(ACL_INT32, {m, 19});
        ASSERT_TRUE(
            Runs(CALL(laneopsMatmul, Tensor::Of(left, {m, kDepth}).Fill([&](int64_t) { return x; }),
                      Tensor::Of(right, {19, kDepth}).Fill([&](int64_t) { return y; }), true, nullptr, Out(out))));
        EXPECT_EQ(out.Values(), std::vector<Value>(out.count(), kDepth * x * y));
      }
    }
  }
}

TEST(Matmul, WrapsInInt32AndNotInInt64) {
  constexpr int64_t kDepth = 40'000;
  const Tensor x = Tensor::Of(ACL_UINT8, {kDepth}).Fill([](int64_t) { return 255; });
  for (const aclDataType dtype : {ACL_INT32, ACL_INT64}) {
    const Tensor out = Tensor::Of(dtype, {});
    ASSERT_TRUE(Runs(CALL(laneopsMatmul, x, x, false, nullptr, Out(out))));
    EXPECT_EQ(out.Get(0).real(), (kDepth * 255 * 255) - (dtype == ACL_INT32 ? int64_t{1} << 32 : 0));
  }
}

TEST(Matmul, OfEveryPairOfKindsIsThatOfTheDequantizedValues) {
  std::vector<std::pair<aclDataType, bool>> kinds;
  for (const aclDataType dtype : kCodes) kinds.emplace_back(dtype, true);
  for (const aclDataType dtype : {ACL_FLOAT, ACL_FLOAT16, ACL_INT8, ACL_UINT8, ACL_INT4, ACL_UINT1}) {
    kinds.emplace_back(dtype, false);
  }
  uint64_t pair = 0;
  for (const auto& left : kinds) {
    for (const auto& right : kinds) {
      ++pair;
      ForEachSeed(3, [&](Random& seed) {
        Random random(seed.Bits() + pair);
        const auto [a, b, transpose_b] = AnySizes(random);
        ExpectRight({AnyFactor(left.first, left.second, a, true, random),
                     AnyFactor(right.first, right.second, b, transpose_b, random), transpose_b},
                    random.OneIn(8) ? random.Pick<aclDataType>({ACL_DOUBLE, ACL_BF16, ACL_COMPLEX64}) : ACL_FLOAT,
                    random);
      });
    }
  }
}

TEST(Matmul, OfAQueryAndManyRows) {
  for (const aclDataType query : {ACL_FLOAT, ACL_INT8, ACL_UINT1}) {
    for (const aclDataType dtype : kIntegerCodes + DTypes{ACL_FLOAT4_E2M1}) {
      Random random((query * 64) + dtype);
      const int64_t k = random.Pick<int64_t>({64, 77, 96});
      const Factor a = AnyFactor(query, query != ACL_FLOAT, {k}, true, random);
      const Factor b = AnyFactor(dtype, true, {2100, k}, true, random);
      ExpectRight({a, b, true}, ACL_FLOAT, random);
      ExpectRight({b, a, false}, ACL_FLOAT, random);
    }
  }
}

TEST(Matmul, OfManyLinesOnBothSides) {
  Random random(1);
  ExpectRight({Factor::Plain(ACL_BF16, {600, 3}, random), Factor::Plain(ACL_BF16, {3, 700}, random)}, ACL_BF16, random);
  ExpectRight({Factor::Compressed(ACL_INT8, {30, 40}, {1, 32}, true, random),
               Factor::Compressed(ACL_INT4, {700, 40}, {128, 32}, true, random), true},
              ACL_FLOAT, random);
}

TEST(Matmul, OfAVeryTallMatrixOfHalves) {
  const Tensor ones = Tensor::Of(ACL_BF16, {2}, {1, 1});
  const Tensor out = Tensor::Of(ACL_BF16, {524'287});
  ASSERT_TRUE(Runs(CALL(laneopsMatmul, ones.BroadcastTo({out.count(), 2}), ones, false, nullptr, Out(out))));
  for (const int64_t index : {0, 262'143, 262'144, 524'286}) EXPECT_EQ(out.Get(index), Value(2));
}

TEST(Matmul, ZeroPointsCancelExactly) {
  constexpr int64_t kDepth = 4099;
  Random random(2);
  for (const int64_t m : {1, 9}) {
    Product product = {Factor::Compressed(ACL_UINT8, {m, kDepth}, {1, kDepth}, false, random),
                       Factor::Compressed(ACL_UINT8, {9, kDepth}, {1, kDepth}, false, random), true};
    product.b.tensor.Fill([](int64_t) { return 251; });
    product.b.zero_points = Tensor::Of(ACL_INT32, {1}, {251});
    const Tensor out = Tensor::Of(ACL_FLOAT, {m, 9});
    ASSERT_TRUE(Runs(product.Into(out)));
    EXPECT_EQ(out.Values(), std::vector<Value>(out.count(), 0));
  }
}

TEST(Matmul, ANaNScaleSpoilsOnlyItsOwnRow) {
  Random random(3);
  for (const aclDataType query : {ACL_FLOAT, ACL_INT8}) {
    Product product = {Factor::Plain(query, {70}, random),
                       Factor::Compressed(ACL_INT4, {9, 70}, {1, 32}, false, random), true};
    product.b.scales = Tensor::Of(ACL_FLOAT, {9, 3}).Fill([](int64_t i) { return i == 12 ? NAN : 1; });
    const Tensor out = Tensor::Of(ACL_FLOAT, {9});
    ASSERT_TRUE(Runs(product.Into(out)));
    for (int64_t row = 0; row < 9; ++row) EXPECT_EQ(std::isnan(out.Get(row).real()), row == 4);
  }
}

TEST(Matmul, OfNoDepthIsTheBias) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_FLOAT16, ACL_INT8}) {
    const Tensor out = Tensor::Of(dtype == ACL_INT8 ? ACL_INT32 : dtype, {2, 2});
    Product product = {Factor::Of(Tensor::Of(dtype, {2, 0})), Factor::Of(Tensor::Of(dtype, {0, 2}))};
    ASSERT_TRUE(Succeeds(product.Into(out)));
    EXPECT_EQ(out.Values(), std::vector<Value>(4, 0));
    product.bias = Tensor::Of(dtype, {2}, {3, 4});
    ASSERT_TRUE(Succeeds(product.Into(out)));
    EXPECT_EQ(out.Values(), (std::vector<Value>{3, 4, 3, 4}));
  }
}

TEST(Matmul, MayOverwriteAnInput) {
  Random random(4);
  const Tensor x = random.Input(ACL_FLOAT, {40, 40}).Clone();
  const Product product = {Factor::Of(x), Factor::Of(x)};
  ASSERT_TRUE(Runs(product.Into(x)));
  EXPECT_TRUE(product.IsIn(x));
}

TEST(Matmul, ThreadsKeepTheBits) {
  Random random(5);
  const Factor codes = Factor::Compressed(ACL_INT4, {1100, 330}, {1, 32}, false, random);
  const Factor floats = Factor::Plain(ACL_FLOAT, {330, 1100}, random);
  const Product products[] = {
      {Factor::Plain(ACL_FLOAT, {2, 330}, random), codes, true},
      {Factor::Plain(ACL_FLOAT, {140, 330}, random), codes, true},
      {Factor::Compressed(ACL_INT8, {140, 330}, {1, 330}, true, random), codes, true},
      {Factor::Plain(ACL_FLOAT, {3, 330}, random), floats},
      {floats, Factor::Plain(ACL_FLOAT, {1100, 5}, random)},
      {Factor::Plain(ACL_BF16, {3000, 4, 5}, random), Factor::Plain(ACL_FLOAT, {3000, 5, 6}, random)}};
  for (const Product& product : products) {
    std::vector<Tensor> outs;
    for (const int count : {1, 2, 5}) {
      const ScopedThreads threads(count);
      ASSERT_TRUE(Runs(product.Into(outs.emplace_back(Tensor::Of(ACL_FLOAT, product.shape())))));
      EXPECT_TRUE(SameBits(outs.back(), outs.front()));
    }
  }
}

TEST(Matmul, NeverHoldsADequantizedOperand) {
  const ScopedThreads threads(1);
  const auto tensor = [](aclDataType dtype, const Shape& shape) { return Tensor::Unallocated(dtype, Dense(shape)); };
  for (const aclDataType query : {ACL_FLOAT, ACL_INT8}) {
    for (const int64_t m : {1, 5, 48, 4096}) {
      const Verdict verdict = PlanOnly(CALL(laneopsCompressedMatmul, tensor(query, {m, 4096}), nullptr, nullptr,
                                            nullptr, tensor(ACL_INT8, {50'000, 4096}), tensor(ACL_BF16, {50'000, 128}),
                                            nullptr, Shape{32}, true, nullptr, Out(tensor(ACL_FLOAT, {m, 50'000}))));
      ASSERT_EQ(verdict.status, ACLNN_SUCCESS);
      EXPECT_LT(verdict.workspace_size, 3 << 19);
    }
  }
}

TEST(Matmul, Refusals) {
  const auto refuses = [](const Tensor& a, const Tensor& b, const Tensor& bias, const Tensor& out, const char* phrase) {
    return IsRefused(CALL(laneopsMatmul, a, b, false, bias, Out(out)), ACLNN_ERR_PARAM_INVALID, {phrase});
  };
  const auto floats = [](const Shape& shape) { return Tensor::Of(ACL_FLOAT, shape); };
  const Tensor square = floats({2, 2});
  const Tensor words = Tensor::Of(ACL_INT32, {2, 2});
  EXPECT_TRUE(refuses(floats({2, 3}), square, {}, square, "a has shape [2, 3] and b has [2, 2]"));
  EXPECT_TRUE(refuses(floats({3, 2, 2}), floats({2, 2, 2}), {}, square, "batch dimension"));
  EXPECT_TRUE(refuses(floats({}), square, {}, square, "a has rank 0"));
  EXPECT_TRUE(refuses(square, square, floats({3}), floats({2, 2}), "bias has shape [3]"));
  EXPECT_TRUE(refuses(square, square, {}, floats({2}), "out has shape [2]"));
  EXPECT_TRUE(refuses(square, square, {}, words, "out has dtype int32"));
  EXPECT_TRUE(refuses(words, words, {}, square, "cast it"));
  EXPECT_TRUE(refuses(Tensor::Of(ACL_COMPLEX64, {2, 2}), square, {}, square, "expected complex64"));
  const auto compressed = [&](const Tensor& scales, const std::optional<Shape>& block) {
    return CALL(laneopsCompressedMatmul, square, nullptr, nullptr, nullptr, Tensor::Of(ACL_INT8, {2, 2}), scales,
                nullptr, block, true, nullptr, Out(floats({2, 2})));
  };
  EXPECT_TRUE(IsRefused(compressed(square, Shape{2}), ACLNN_ERR_PARAM_INVALID, {"bScales has shape [2, 2]"}));
  EXPECT_TRUE(IsRefused(compressed(square, {}), ACLNN_ERR_PARAM_INVALID, {"b has no blockSize"}));
  EXPECT_TRUE(IsRefused(compressed({}, Shape{2}), ACLNN_ERR_PARAM_INVALID, {"b has no scales"}));
}

}  // namespace
}  // namespace laneops::test
