// CANN's rules for scalars, outputs and chips, and values at the edges.
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_clamp.h"
#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_eq_scalar.h"
#include "aclnnop/aclnn_eq_tensor.h"
#include "aclnnop/aclnn_lt_scalar.h"
#include "aclnnop/aclnn_lt_tensor.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_pow.h"
#include "support/entry.h"

namespace laneops::test {
namespace {

constexpr aclnnStatus kInvalid = ACLNN_ERR_PARAM_INVALID;

Tensor Vector(aclDataType dtype, const std::vector<Value>& values) {
  return Tensor::Of(dtype, {std::ssize(values)}, values);
}
Out Result(aclDataType dtype, int64_t count = 2) { return Out(Tensor::Of(dtype, {count})); }
auto One() { return ScalarOf(ACL_INT32, 1); }

testing::AssertionResult Gives(const Call& call, const std::vector<Value>& values) {
  testing::AssertionResult ran = Succeeds(call);
  return ran ? SameValues(call.outputs[0], Vector(call.outputs[0].dtype(), values)) : ran;
}

TEST(CannRules, ComputesInThePromotedDTypeWhateverTheOutput) {
  const Tensor bytes = Vector(ACL_INT8, {100, -100});
  EXPECT_TRUE(Gives(CALL(aclnnAdd, bytes, bytes, One(), Result(ACL_INT32)), {-56, 56}));
  const Tensor halves = Vector(ACL_FLOAT16, {2048, 1});
  EXPECT_TRUE(Gives(CALL(aclnnAdd, halves, Vector(ACL_FLOAT16, {1, 1}), One(), Result(ACL_FLOAT)), {2048, 2}));
}

TEST(CannRules, AScalarCountsOnlyByItsKind) {
  const Tensor bytes = Vector(ACL_UINT8, {1, 200});
  EXPECT_TRUE(Gives(CALL(aclnnAdds, bytes, ScalarOf(ACL_INT64, 356), One(), Result(ACL_INT32)), {101, 44}));
  EXPECT_TRUE(Gives(CALL(aclnnMuls, bytes, ScalarOf(ACL_DOUBLE, 0.5), Result(ACL_FLOAT)), {0.5, 100}));
  EXPECT_TRUE(Gives(CALL(aclnnMuls, bytes, ScalarOf(ACL_DOUBLE, 0.1), Result(ACL_DOUBLE)), {0.1, 200 * 0.1}));
  EXPECT_TRUE(
      Gives(CALL(aclnnMuls, bytes, ScalarOf(ACL_COMPLEX64, {1, 2}), Result(ACL_COMPLEX64)), {{1, 2}, {200, 400}}));
  EXPECT_TRUE(
      Gives(CALL(aclnnEqScalar, Vector(ACL_FLOAT16, {0.1, 1}), ScalarOf(ACL_DOUBLE, 0.1), Result(ACL_BOOL)), {1, 0}));
  EXPECT_TRUE(Gives(CALL(aclnnLtScalar, bytes, ScalarOf(ACL_FLOAT, 1.5), Result(ACL_FLOAT)), {1, 0}));
  EXPECT_TRUE(Gives(CALL(aclnnPowScalarTensor, ScalarOf(ACL_FLOAT, 2), Vector(ACL_INT32, {-1, 5}), Result(ACL_FLOAT)),
                    {0.5, 32}));
}

TEST(CannRules, AHalfTypeKeepsAFactorThatItCannotHold) {
  const Tensor halves = Vector(ACL_FLOAT16, {0x1p-10, 0});
  EXPECT_TRUE(Gives(CALL(aclnnMuls, halves, ScalarOf(ACL_FLOAT, 0x1p20), Result(ACL_FLOAT16)), {1024, 0}));
  EXPECT_TRUE(Gives(CALL(aclnnAdd, halves, halves, ScalarOf(ACL_FLOAT, 0x1p20), Result(ACL_FLOAT16)), {1024, 0}));
}

TEST(CannRules, ClampTakesScalars) {
  const Tensor x = Vector(ACL_INT32, {-7, 2, 9});
  const auto number = [](double value) { return ScalarOf(ACL_DOUBLE, value); };
  EXPECT_TRUE(Gives(CALL(aclnnClamp, x, number(0.5), number(4), Result(ACL_FLOAT, 3)), {0.5, 2, 4}));
  EXPECT_TRUE(Gives(CALL(aclnnClamp, x, nullptr, number(4), Result(ACL_INT32, 3)), {-7, 2, 4}));
  EXPECT_TRUE(Gives(CALL(aclnnClamp, x, number(5), number(4), Result(ACL_INT32, 3)), {4, 4, 4}));
  EXPECT_TRUE(
      IsRefused(CALL(aclnnClamp, x, nullptr, nullptr, Result(ACL_INT32, 3)), ACLNN_ERR_PARAM_NULLPTR, {"min", "max"}));
}

TEST(CannRules, RefusesByName) {
  const Tensor ints = Vector(ACL_INT32, {1, 2});
  const Tensor floats = Vector(ACL_FLOAT, {1, 2});
  EXPECT_TRUE(IsRefused(CALL(aclnnAdd, ints, ints, ScalarOf(ACL_FLOAT, 1), Result(ACL_INT32)), kInvalid, {"alpha"}));
  EXPECT_TRUE(IsRefused(CALL(aclnnAdd, ints, ints, nullptr, Result(ACL_INT32)), ACLNN_ERR_PARAM_NULLPTR, {"alpha"}));
  EXPECT_TRUE(IsRefused(CALL(aclnnAdds, ints, nullptr, One(), Result(ACL_INT32)), ACLNN_ERR_PARAM_NULLPTR, {"other"}));
  EXPECT_TRUE(IsRefused(CALL(aclnnInplaceAdd, Out(ints), floats, One()), kInvalid, {"selfRef", "int32"}));
  EXPECT_TRUE(
      IsRefused(CALL(aclnnInplaceMul, Out(ints), Tensor::Of(ACL_INT32, {3, 2})), kInvalid, {"selfRef", "shape"}));
  EXPECT_TRUE(
      IsRefused(CALL(aclnnMul, ints, Tensor::Of(ACL_INT32, {3}), Result(ACL_INT32)), kInvalid, {"self", "other"}));
  EXPECT_TRUE(IsRefused(CALL(aclnnDivMod, ints, ints, 3, Result(ACL_INT32)), kInvalid, {"mode is 3"}));
}

TEST(CannRules, ChipsDiffer) {
  const Tensor ints = Vector(ACL_INT32, {1, 2});
  const Tensor floats = Vector(ACL_FLOAT, {1, 2});
  const Tensor brains = Vector(ACL_BF16, {1, 2});
  const Tensor wide = Vector(ACL_UINT32, {1, 2});
  const auto half = ScalarOf(ACL_FLOAT, 0.5);
  // Whether generic and the four architectures accept the call.
  const std::pair<Call, std::string> cases[] = {
      {CALL(aclnnMul, brains, brains, Result(ACL_BF16)), "ynnyy"},
      {CALL(aclnnMul, wide, wide, Result(ACL_UINT32)), "ynnnn"},
      {CALL(aclnnMul, floats, floats, Result(ACL_INT32)), "ynnny"},
      {CALL(aclnnMuls, floats, half, Result(ACL_INT32)), "yyyyn"},
      {CALL(aclnnDiv, ints, ints, Result(ACL_INT32)), "yyyyn"},
      {CALL(aclnnLtTensor, wide, wide, Result(ACL_BOOL)), "yyyyy"},
      {CALL(aclnnLtTensor, wide, ints, Result(ACL_BOOL)), "ynnnn"},
      {CALL(aclnnEqTensor, wide, wide, Result(ACL_BOOL)), "yyynn"},
      {CALL(aclnnEqScalar, wide, One(), Result(ACL_BOOL)), "yynnn"},
      {CALL(aclnnClampMax, ints, half, Result(ACL_INT32)), "yyyyn"},
      {CALL(aclnnPowTensorScalar, ints, ScalarOf(ACL_INT32, -1), Result(ACL_INT32)), "yyyyn"},
  };
  for (const auto& [call, expected] : cases) {
    std::string verdicts;
    for (const char* name : {"generic", "Ascend910A", "Ascend310P3", "Ascend910B2", "Ascend950PR_9599"}) {
      const ScopedSoc soc(name);
      verdicts += PlanOnly(call).status == ACLNN_SUCCESS ? 'y' : 'n';
    }
    EXPECT_EQ(verdicts, expected) << call;
  }
}

TEST(Div, KeepsHugeAndTinyComplexNumbersInRange) {
  const Tensor a = Vector(ACL_COMPLEX64, {{0x1p127, 0x1p127}, {0x1p-140, 0}, {6, 3}, {1, -1}});
  const Tensor b = Vector(ACL_COMPLEX64, {{0x1p127, 0x1p127}, {0x1p-141, 0x1p-141}, {0, 3}, {0, 0}});
  EXPECT_TRUE(Gives(CALL(aclnnDiv, a, b, Result(ACL_COMPLEX64, 4)), {{1, 0}, {1, -1}, {1, -2}, {INFINITY, -INFINITY}}));
}

TEST(ComplexSum, RepeatsALongRow) {
  for (const aclDataType dtype : kComplexes) {
    for (const int64_t length : {128, 256, 512, 515}) {
      const Tensor rows = Tensor::Of(dtype, {3, length}).Fill([](int64_t i) { return Value(i, 1); });
      const Tensor row = Tensor::Of(dtype, {length}).Fill([](int64_t i) { return Value(1, i); });
      const Tensor sum = Tensor::Of(dtype, {3, length});
      ASSERT_TRUE(Succeeds(CALL(aclnnAdd, rows, row, One(), Out(sum))));
      EXPECT_TRUE(SameValues(sum, sum.Clone().Fill([&](int64_t i) { return Value(i + 1, 1 + i % length); })));
    }
  }
}

}  // namespace
}  // namespace laneops::test
