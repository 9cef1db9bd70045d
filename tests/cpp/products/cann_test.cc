#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_batch_matmul.h"
#include "aclnnop/aclnn_matmul.h"
#include "aclnnop/aclnn_mm.h"
#include "aclnnop/aclnn_mv.h"
#include "aclnnop/aclnn_quant_matmul_v3.h"
#include "aclnnop/aclnn_trans_quant_param_v2.h"
#include "aclnnop/aclnn_weight_quant_batch_matmul_v2.h"
#include "products/factor.h"

namespace laneops::test {
namespace {

constexpr int8_t kKeep = 0;
constexpr int8_t kAllowLess = 1;

Tensor Packed(const Tensor& scale, const Tensor& offset) {
  const Tensor words = Tensor::Of(ACL_UINT64, scale.shape());
  EXPECT_TRUE(Runs(CALL(aclnnTransQuantParamV2, scale, offset, Out(words))));
  return words;
}

TEST(CannProducts, OfFloats) {
  const ScopedSoc soc("Ascend910B2");
  Random random(1);
  const auto check = [&](const Shape& a, const Shape& b, auto call) {
    const Product product = {Factor::Plain(ACL_FLOAT, a, random), Factor::Plain(ACL_FLOAT, b, random)};
    const Tensor out = random.Output(ACL_FLOAT, product.shape());
    ASSERT_TRUE(Succeeds(call(product.a.tensor, product.b.tensor, out)));
    EXPECT_TRUE(product.IsIn(out));
  };
  check({2, 1, 5, 40}, {3, 40, 7},
        [](auto a, auto b, auto out) { return CALL(aclnnMatmul, a, b, Out(out), int8_t{2}); });
  check({5, 40}, {40, 7}, [](auto a, auto b, auto out) { return CALL(aclnnMm, a, b, Out(out), kKeep); });
  check({5, 40}, {40}, [](auto a, auto b, auto out) { return CALL(aclnnMv, a, b, Out(out), kKeep); });
  check({1, 5, 4}, {3, 4, 7}, [](auto a, auto b, auto out) { return CALL(aclnnBatchMatMul, a, b, Out(out), kKeep); });
}

TEST(CannProducts, CheckRanksDTypesAndCubeMathType) {
  const Tensor square = Tensor::Of(ACL_FLOAT, {2, 2});
  const Tensor vector = Tensor::Of(ACL_FLOAT, {2});
  const Tensor out = Tensor::Of(ACL_FLOAT, {2, 2});
  EXPECT_TRUE(
      IsRefused(CALL(aclnnMm, square, square, Out(out), int8_t{5}), ACLNN_ERR_PARAM_INVALID, {"cubeMathType is 5"}));
  EXPECT_TRUE(IsRefused(CALL(aclnnMm, square, vector, Out(out), kKeep), ACLNN_ERR_PARAM_INVALID, {"mat2", "rank 2"}));
  EXPECT_TRUE(IsRefused(CALL(aclnnMv, square, nullptr, Out(out), kKeep), ACLNN_ERR_PARAM_NULLPTR, {"vec"}));
  const ScopedSoc soc("Ascend310P3");
  EXPECT_TRUE(
      IsRefused(CALL(aclnnMatmul, square, square, Out(out), kKeep), ACLNN_ERR_PARAM_INVALID, {"cubeMathType is 0"}));
  EXPECT_TRUE(Runs(CALL(aclnnMatmul, square, square, Out(out), kAllowLess)));
  EXPECT_TRUE(IsRefused(CALL(aclnnMatmul, Tensor::Of(ACL_BF16, {2, 2}), square, Out(out), kAllowLess),
                        ACLNN_ERR_PARAM_INVALID, {"self has dtype bfloat16"}));
}

// A weight (k, n) of int8, or of int4 in words along either axis, with its codes.
Factor AnyWeight(int64_t k, int64_t n, Random& random) {
  if (random.OneIn(3)) return Factor::Plain(ACL_INT8, {k, n}, random);
  const bool by_columns = random.OneIn(2);
  const Tensor words = Tensor(ACL_INT32, by_columns ? Permuted({k / 8, n}, {1, 0}) : Dense({k, n / 8}));
  words.Fill([&](int64_t) { return static_cast<int32_t>(random.Bits()); });
  Factor weight = {.shape = {k, n}, .tensor = words};
  for (int64_t i = 0; i < k * n; ++i) {
    const auto word = static_cast<int32_t>(words.Get(by_columns ? (i / n / 8 * n) + (i % n) : i / 8).real());
    weight.values.emplace_back(word << (28 - (4 * ((by_columns ? i / n : i) % 8))) >> 28);
  }
  return weight;
}

TEST(CannProducts, WeightQuantAddsTheOffsetAndScalesGroups) {
  const ScopedSoc soc("Ascend910B2");
  ForEachSeed(40, [](Random& random) {
    const int64_t k = 104;
    const int64_t n = 24;
    const int group = random.Pick<int>({0, 32, 64});
    const Shape shape = group > 0 ? Shape{(k + group - 1) / group, n} : random.Pick<Shape>({{1}, {1, 1}, {n}, {1, n}});
    const Tensor scale = random.Input(ACL_FLOAT16, shape);
    const Tensor offset = random.OneIn(2) ? random.Input(ACL_FLOAT16, shape, -4, 4) : Tensor();
    Product product = {Factor::Plain(ACL_FLOAT16, {random.Pick<int64_t>({1, 20}), k}, random), AnyWeight(k, n, random)};
    for (int64_t i = 0; i < k * n; ++i) {
      const int64_t index = ((group > 0 ? i / n / group * n : 0) + (i % n)) % scale.count();
      product.b.values[i] = (product.b.values[i] + (offset ? offset.Get(index) : 0)) * scale.Get(index);
    }
    if (random.OneIn(2)) product.bias = random.Input(ACL_FLOAT16, {n});
    const Tensor y = random.Output(ACL_FLOAT16, product.shape());
    ASSERT_TRUE(Succeeds(CALL(aclnnWeightQuantBatchMatmulV2, product.a.tensor, product.b.tensor, scale, offset, nullptr,
                              nullptr, product.bias, group, Out(y))));
    EXPECT_TRUE(product.IsIn(y));
  });
}

TEST(CannProducts, WeightQuantRequantizesAndRefuses) {
  const Tensor x = Tensor::Of(ACL_FLOAT16, {1, 2}, {1, 2});
  const Tensor weight = Tensor::Of(ACL_INT8, {2, 2}, {1, 100, 3, 100});
  const Tensor scale = Tensor::Of(ACL_FLOAT16, {1}, {2});
  const Tensor packed = Packed(Tensor::Of(ACL_FLOAT, {2}, {0.25, 1}), Tensor::Of(ACL_FLOAT, {2}, {-10, 0}));
  const Tensor y = Tensor::Of(ACL_INT8, {1, 2});
  const auto call = [&](int group) {
    return CALL(aclnnWeightQuantBatchMatmulV2, x, weight, scale, nullptr, packed, nullptr, nullptr, group, Out(y));
  };
  ASSERT_TRUE(Succeeds(call(0)));
  EXPECT_EQ(y.Values(), (std::vector<Value>{-6, 127}));
  EXPECT_TRUE(IsRefused(call(32), ACLNN_ERR_PARAM_INVALID, {"antiquantScale has shape [1]"}));
  const ScopedSoc soc("Ascend910A");
  EXPECT_TRUE(IsRefused(call(0), 361001, {"no such operator"}));
}

TEST(CannProducts, QuantMatmulScalesBeforeOrAfterItsBias) {
  const ScopedSoc soc("Ascend910B2");
  // x1 x2 is {{7, 10}, {15, 22}}.
  const Tensor x = Tensor::Of(ACL_INT8, {2, 2}, {1, 2, 3, 4});
  const Tensor transposed = Tensor::Of(ACL_INT8, {2, 2}, {1, 3, 2, 4});
  const Tensor scale = Tensor::Of(ACL_FLOAT, {2}, {0.5, 8});
  const Tensor offset = Tensor::Of(ACL_FLOAT, {2}, {-3, 1});
  const Tensor packed = Packed(scale, offset);
  const Tensor whole_bias = Tensor::Of(ACL_INT32, {2}, {1, -2});
  const auto result = [&](const Tensor& scales, const Tensor& offsets, const Tensor& bias, aclDataType dtype) {
    const Tensor out = Tensor::Of(dtype, {2, 2});
    const Tensor other = Tensor::Of(dtype, {2, 2});
    EXPECT_TRUE(Succeeds(CALL(aclnnQuantMatmulV3, x, x, scales, offsets, bias, false, false, Out(out))));
    EXPECT_TRUE(Runs(CALL(aclnnQuantMatmulV3, transposed, transposed, scales, offsets, bias, true, true, Out(other))));
    EXPECT_TRUE(SameBits(out, other));
    return out.Values();
  };
  using Values = std::vector<Value>;
  EXPECT_EQ(result(packed, {}, {}, ACL_FLOAT16), (Values{3.5, 80, 7.5, 176}));
  EXPECT_EQ(result(packed, {}, whole_bias, ACL_FLOAT16), (Values{4, 64, 8, 160}));
  EXPECT_EQ(result(packed, {}, whole_bias, ACL_INT8), (Values{1, 65, 5, 127}));
  EXPECT_EQ(result(packed, offset, whole_bias, ACL_INT8), (Values{1, 65, 5, 127}));
  EXPECT_EQ(result(scale, {}, Tensor::Of(ACL_FLOAT, {2}, {1, -2}), ACL_BF16), (Values{4.5, 78, 8.5, 174}));
  EXPECT_EQ(result(scale, {}, whole_bias, ACL_INT32), (Values{8, 8, 16, 20}));
  EXPECT_TRUE(IsRefused(
      CALL(aclnnQuantMatmulV3, x, x, scale, nullptr, nullptr, false, false, Out(Tensor::Of(ACL_FLOAT16, {2, 2}))),
      ACLNN_ERR_PARAM_INVALID, {"out has dtype float16"}));
}

TEST(CannProducts, QuantMatmulTakesInt4InWords) {
  ForEachSeed(20, [](Random& random) {
    const Product product = {AnyWeight(16, 40, random), AnyWeight(40, 24, random)};
    const Tensor out = Tensor::Of(ACL_INT32, product.shape());
    ASSERT_TRUE(Succeeds(CALL(aclnnQuantMatmulV3, product.a.tensor, product.b.tensor, Tensor::Of(ACL_FLOAT, {1}, {3}),
                              nullptr, nullptr, false, false, Out(out))));
    EXPECT_TRUE(product.IsIn(out));
  });
}

}  // namespace
}  // namespace laneops::test
