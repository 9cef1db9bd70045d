// Bad calls: each gets its status and a message that names the operator, the argument and the fault.
#include <gtest/gtest.h>

#include "support/operators.h"

namespace laneops::test {
namespace {

struct Refusal {
  Call call;
  std::vector<std::string> phrases;
};

Tensor F32(const Shape& shape) { return Tensor::Of(ACL_FLOAT, shape); }
Tensor I8(const Shape& shape) { return Tensor::Of(ACL_INT8, shape); }
Tensor I32(const Shape& shape) { return Tensor::Of(ACL_INT32, shape); }
Tensor C64(const Shape& shape) { return Tensor::Of(ACL_COMPLEX64, shape); }
Tensor F32View(const Layout& layout) { return F32({64}).View(ACL_FLOAT, layout); }

void ExpectInvalid(const std::vector<Refusal>& refusals) {
  for (auto [call, phrases] : refusals) {
    phrases.emplace_back("expected");
    EXPECT_TRUE(IsRefused(call, ACLNN_ERR_PARAM_INVALID, phrases));
  }
}

TEST(Refusal, OfNullArguments) {
  const Tensor x = F32({1, 1, 1});
  const Tensor one = F32({1});
  const Tensor null;
  const Refusal refusals[] = {
      {Sqrt(null, x), {"Sqrt", "self"}},
      {Sqrt(x, null), {"Sqrt", "out"}},
      {InplaceSqrt(null), {"InplaceSqrt", "self"}},
      {Cast(null, x), {"Cast", "self"}},
      {Cast(x, null), {"Cast", "out"}},
      {Copy(null, x), {"Copy", "src"}},
      {Copy(x, null), {"Copy", "selfRef"}},
      {Expand(null, x.shape(), x), {"Expand", "self"}},
      {Expand(x, std::nullopt, x), {"Expand", "size"}},
      {Expand(x, x.shape(), null), {"Expand", "out"}},
      {Quantize(null, one, null, 0, I8({1})), {"Quantize", "x"}},
      {Quantize(one, null, null, 0, I8({1})), {"Quantize", "scales"}},
      {Quantize(one, one, null, 0, null, ACL_INT8), {"Quantize", "out"}},
      {Dequantize(null, one, null, 0, one), {"Dequantize", "q"}},
      {Dequantize(I8({1}), null, null, 0, one), {"Dequantize", "scales"}},
      {Dequantize(I8({1}), one, null, 0, null), {"Dequantize", "out"}},
      {Calibrate(null, ACL_INT8, 0, true, one, null), {"Calibrate", "x"}},
      {Calibrate(x, ACL_INT8, 0, true, null, null), {"Calibrate", "scales"}},
      {Calibrate(x, ACL_INT8, 0, false, one, null), {"Calibrate", "zeroPoints"}},
      {GlobalAveragePool(null, x), {"GlobalAveragePool", "self"}},
      {GlobalAveragePool(x, null), {"GlobalAveragePool", "out"}},
      {Mean(null, {}, true, x), {"Mean", "self"}},
      {Mean(x, {}, true, null), {"Mean", "out"}},
      // A missing argument outranks an earlier argument's fault.
      {GlobalAveragePool(I8({2}), null), {"GlobalAveragePool", "out"}},
  };
  for (const auto& [call, phrases] : refusals) EXPECT_TRUE(IsRefused(call, ACLNN_ERR_PARAM_NULLPTR, phrases));
}

TEST(Refusal, OfBadViews) {
  constexpr int64_t kHuge = int64_t{1} << 62;
  const std::pair<Layout, const char*> faults[] = {
      {Dense({1, 1, 1, 1, 1, 1, 1, 1, 1}), "rank 9"},
      {{{2, -3}, {3, 1}, 0, 6}, "-3"},
      {{{0, -3}, {3, 1}, 0, 6}, "-3"},
      {{{kHuge, 4}, {0, 0}, 0, 6}, "4611686018427387904"},
      {{{2, 3}, {3, 1}, 0, 5}, "storage"},
      {{{2, 3}, {1, 2}, 1, 6}, "storage"},
      {{{2, 3}, {3, 1}, -1, 6}, "storage"},
      {{{2, 3}, {-3, 1}, 2, 6}, "storage"},
      {{{}, {}, 6, 0}, "storage"},
      // These wrap round to a position inside the storage.
      {{{5}, {kHuge}, 0, 6}, ""},
      {{{3}, {INT64_MIN}, 0, 6}, ""},
      {{{2, 2}, {INT64_MAX, INT64_MAX}, 2, 6}, ""},
      {{{2}, {1}, kHuge, INT64_MAX}, ""},
  };
  for (const auto& [layout, phrase] : faults) {
    const Tensor good = Tensor::Unallocated(ACL_FLOAT, {layout.shape, Dense(layout.shape).strides, 0, 6});
    EXPECT_TRUE(IsRefused(Sqrt(F32View(layout), good), ACLNN_ERR_PARAM_INVALID, {"Sqrt", "self", phrase}));
    EXPECT_TRUE(IsRefused(Copy(F32({}), F32View(layout)), ACLNN_ERR_PARAM_INVALID, {"Copy", "selfRef", phrase}));
  }
}

TEST(Refusal, OfUnsupportedDTypes) {
  for (const int code : {-1, 5, 13, 33, 38, 42, 62, 64, 256, INT32_MAX, INT32_MIN}) {
    const Tensor odd = F32({8}).View(static_cast<aclDataType>(code), Dense({2}));
    ExpectInvalid({{Cast(odd, F32({2})), {"Cast", "self", "dtype"}}, {Cast(F32({2}), odd), {"Cast", "dtype"}}});
  }
}

TEST(Refusal, OfOverlappingOutputs) {
  for (const Shape& strides : std::vector<Shape>{{0, 1}, {1, 0}, {1, 1}, {2, 1}, {-2, 1}, {3, 2}}) {
    const Tensor out(ACL_FLOAT, Strided({2, 3}, strides));
    EXPECT_TRUE(IsRefused(Sqrt(F32({2, 3}), out), ACLNN_ERR_PARAM_INVALID, {"Sqrt", "out", "overlap"}));
    EXPECT_TRUE(IsRefused(InplaceSqrt(out), ACLNN_ERR_PARAM_INVALID, {"InplaceSqrt", "self", "overlap"}));
  }
  const Tensor both = F32({4});
  const auto calibrate = [&](int64_t offset) {
    return Calibrate(F32({2}), ACL_UINT8, 0, false, both.View(ACL_FLOAT, Dense({2})),
                     both.View(ACL_INT32, {{2}, {1}, offset, 4}));
  };
  EXPECT_TRUE(IsRefused(calibrate(1), ACLNN_ERR_PARAM_INVALID, {"scales", "zeroPoints", "overlap"}));
  EXPECT_TRUE(Succeeds(calibrate(2)));
}

TEST(Refusal, OfBadElementwiseArguments) {
  ExpectInvalid({
      {Sqrt(F32({2, 3}), F32({3, 2})), {"Sqrt", "out", "[3, 2]", "[2, 3]"}},
      {Sqrt(F32({}), F32({1})), {"Sqrt", "out", "[1]", "[]"}},
      {Sqrt(F32({0, 2}), F32({0, 3})), {"Sqrt", "out", "[0, 3]"}},
      {Sqrt(C64({2}), F32({2})), {"Sqrt", "out", "float32", "complex"}},
      {Sqrt(F32({2}), I32({2})), {"Sqrt", "out", "int32"}},
      {InplaceSqrt(I32({2})), {"InplaceSqrt", "self", "int32"}},
      {Cast(F32({2}), I32({3})), {"Cast", "out", "[3]", "[2]"}},
      {Cast(F32({2}), I32({2}), ACL_INT8), {"Cast", "out", "int32", "int8"}},
      {Copy(F32({2}), F32({3})), {"Copy", "src", "[2]", "[3]"}},
      {Copy(F32({1, 3}), F32({3})), {"Copy", "src", "[1, 3]", "[3]"}},
      {Copy(F32({3}), F32({1})), {"Copy", "src", "[3]", "[1]"}},
      {Expand(F32({2, 3}), Shape{3}, F32({3})), {"Expand", "size", "[3]"}},
      {Expand(F32({2, 3}), Shape{4, 3}, F32({4, 3})), {"Expand", "size", "[4, 3]", "[2, 3]"}},
      {Expand(F32({0}), Shape{1}, F32({1})), {"Expand", "size", "[1]", "[0]"}},
      {Expand(F32({3}), Shape{-1, 3}, F32({1, 3})), {"Expand", "size", "-1"}},
      {Expand(F32({1}), Shape{-2}, F32({1})), {"Expand", "size", "-2"}},
      {Expand(F32({1}), Shape(9, 1), F32({1})), {"Expand", "size", "9"}},
      {Expand(F32({1}), Shape{3}, F32({4})), {"Expand", "out", "[4]", "[3]"}},
      {Expand(F32({1}), Shape{3}, I32({3})), {"Expand", "out", "int32", "float32"}},
  });
}

TEST(Refusal, OfBadQuantizationArguments) {
  const Tensor x = F32({2, 3});
  const Tensor q = I8({2, 3});
  const Tensor none;
  ExpectInvalid({
      {Quantize(x, F32({}), none, 0, q), {"Quantize", "scales"}},
      {Quantize(x, F32({1, 3}), none, 1, q), {"Quantize", "scales"}},
      {Quantize(x, F32({0}), none, 1, q), {"Quantize", "scales", "0", "3"}},
      {Quantize(x, F32({2}), none, 1, q), {"Quantize", "scales", "2", "3"}},
      {Quantize(x, F32({3}), none, 2, q), {"Quantize", "axis", "2"}},
      {Quantize(x, F32({2}), none, -3, q), {"Quantize", "axis", "-3"}},
      {Quantize(F32({}), F32({2}), none, 0, I8({})), {"Quantize", "axis"}},
      {Quantize(x, F32({3}), I32({1}), 1, q), {"Quantize", "zeroPoints", "1", "3"}},
      {Quantize(x, F32({1}), I32({3}), 1, q), {"Quantize", "zeroPoints", "3", "1"}},
      {Quantize(x, F32({3}), I32({3, 1}), 1, q), {"Quantize", "zeroPoints"}},
      {Quantize(x, F32({1}), none, 0, I8({6})), {"Quantize", "out", "[6]", "[2, 3]"}},
      {Quantize(x, F32({1}), none, 0, q, ACL_UINT8), {"Quantize", "out", "int8", "uint8"}},
      {Dequantize(q, F32({2}), none, 1, x), {"Dequantize", "scales", "2", "3"}},
      {Dequantize(q, F32({3}), C64({3}), 1, x), {"Dequantize", "zeroPoints", "complex64"}},
      {Dequantize(q, F32({1}), none, 0, I32({2, 3})), {"Dequantize", "int32"}},
      {Dequantize(q, F32({1}), none, 0, x, ACL_FLOAT16), {"Dequantize", "out", "float32", "float16"}},
      {Calibrate(C64({2}), ACL_INT8, 0, true, F32({2}), none), {"Calibrate", "x", "complex64"}},
      {Calibrate(x, ACL_INT8, 2, true, F32({1}), none), {"Calibrate", "axis", "2"}},
      {Calibrate(x, ACL_INT8, 1, true, F32({2}), none), {"Calibrate", "scales", "[2]", "[3]"}},
      {Calibrate(x, ACL_INT8, 0, true, I32({2}), none), {"Calibrate", "scales", "int32", "float32"}},
      {Calibrate(x, ACL_INT8, 0, false, F32({2}), I8({2})), {"Calibrate", "zeroPoints", "int8", "int32"}},
      {Calibrate(x, ACL_HIFLOAT8, 0, false, F32({2}), I32({2})), {"Calibrate", "symmetric", "hifloat8"}},
      {Calibrate(x, ACL_INT32, 0, false, F32({2}), I32({2})), {"Calibrate", "symmetric", "int32"}},
  });
}

TEST(Refusal, OfBadReductionArguments) {
  const Tensor x = F32({2, 3, 4});
  ExpectInvalid({
      {GlobalAveragePool(F32({2, 3}), F32({2, 3})), {"GlobalAveragePool", "self", "rank 2", "3"}},
      {GlobalAveragePool(x, F32({2, 3})), {"GlobalAveragePool", "out", "[2, 3]", "[2, 3, 1]"}},
      {GlobalAveragePool(x, C64({2, 3, 1})), {"GlobalAveragePool", "out", "complex64", "float32"}},
      {Mean(x, {3}, false, F32({2, 3})), {"Mean", "3"}},
      {Mean(x, {-4}, false, F32({3, 4})), {"Mean", "-4"}},
      {Mean(x, {2, -1}, false, F32({2, 3})), {"Mean", "[2, -1]"}},
      {Mean(x, {0}, true, F32({3, 4})), {"Mean", "out", "[3, 4]", "[1, 3, 4]"}},
      {Mean(x, {0}, false, I32({3, 4})), {"Mean", "int32"}},
      {Mean(x, {0}, false, F32({3, 4}), ACL_INT32), {"Mean", "int32"}},
      {Mean(C64({2}), {0}, false, F32({})), {"Mean", "float32", "complex"}},
  });
}

TEST(Refusal, InPhase2) {
  const Tensor x = Tensor::Of(ACL_FLOAT16, {40, 50});
  const Call overlapping = Sqrt(x, x.View(ACL_FLOAT16, Permuted({40, 50}, {1, 0})));
  EXPECT_TRUE(IsRefusedInPhase2(overlapping, ACLNN_ERR_PARAM_INVALID, /*shortfall=*/1));
  const Tensor no_data = Tensor::Unallocated(ACL_FLOAT, Dense({2}));
  EXPECT_TRUE(IsRefusedInPhase2(Sqrt(no_data, F32({2})), ACLNN_ERR_PARAM_NULLPTR));
  EXPECT_TRUE(IsRefusedInPhase2(Sqrt(F32({2}), no_data), ACLNN_ERR_PARAM_NULLPTR));
}

TEST(EmptyOutputs, NeedNeitherDataNorWorkspace) {
  const auto tensor = [](aclDataType dtype, const Shape& shape) { return Tensor::Unallocated(dtype, Dense(shape)); };
  const Tensor x = tensor(ACL_FLOAT16, {int64_t{1} << 40, 0, 3});
  const Call calls[] = {
      Sqrt(x, tensor(ACL_DOUBLE, x.shape())),
      Cast(x, tensor(ACL_INT64, x.shape())),
      Expand(Tensor::Of(ACL_FLOAT16, {1, 3}), x.shape(), x),
      Quantize(x, F32({3}), {}, 2, tensor(ACL_INT8, x.shape())),
      GlobalAveragePool(x, tensor(ACL_FLOAT16, {x.shape()[0], 0, 1})),
      Calibrate(x, ACL_INT8, 1, true, tensor(ACL_FLOAT, {0}), {}),
  };
  for (const Call& call : calls) {
    EXPECT_EQ(PlanOnly(call).workspace_size, 0U) << call;
    EXPECT_TRUE(Runs(call));
  }
}

}  // namespace
}  // namespace laneops::test
