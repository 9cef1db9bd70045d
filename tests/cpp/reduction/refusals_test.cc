#include <gtest/gtest.h>

#include <cmath>

#include "aclnnop/aclnn_amax.h"
#include "aclnnop/aclnn_argmax.h"
#include "aclnnop/aclnn_argmin.h"
#include "aclnnop/aclnn_layer_norm.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_norm.h"
#include "aclnnop/aclnn_reduce_sum.h"
#include "aclnnop/aclnn_rms_norm.h"
#include "aclnnop/aclnn_softmax.h"
#include "aclnnop/aclnn_topk.h"
#include "aclnnop/aclnn_var.h"
#include "support/entry.h"

namespace laneops::test {
namespace {

Tensor Of(const Shape& shape, aclDataType dtype = ACL_FLOAT) { return Tensor::Of(dtype, shape); }
Out To(const Shape& shape, aclDataType dtype = ACL_FLOAT) { return {Of(shape, dtype)}; }

TEST(Reductions, RefuseWhatHasNoMeaning) {
  struct Case {
    Call call;
    std::string phrase;
    aclnnStatus status = ACLNN_ERR_PARAM_INVALID;
  };
  const Tensor x = Of({2, 3});
  const Case cases[] = {
      {CALL(aclnnReduceSum, x, Shape{2}, false, ACL_FLOAT, To({2})), "axis is 2"},
      {CALL(aclnnReduceSum, x, Shape{1, -1}, false, ACL_FLOAT, To({2})), "twice"},
      {CALL(aclnnReduceSum, x, Shape{1}, true, ACL_FLOAT, To({2})), "out has shape"},
      {CALL(aclnnReduceSum, x, Shape{1}, false, ACL_DOUBLE, To({2})), "out has dtype"},
      {CALL(aclnnReduceSum, x, nullptr, false, ACL_FLOAT, To({})), "dims", ACLNN_ERR_PARAM_NULLPTR},
      {CALL(aclnnAmax, Of({2, 0}), Shape{1}, false, To({2})), "at least one element"},
      {CALL(aclnnAmax, Of({2}, ACL_COMPLEX64), Shape{}, false, To({}, ACL_COMPLEX64)), "complex64"},
      {CALL(aclnnAmax, x, Shape{}, false, To({}, ACL_INT32)), "out has dtype int32"},
      {CALL(aclnnArgMin, Of({2, 0}), 1, false, To({2}, ACL_INT32)), "at least one element"},
      {CALL(aclnnArgMax, x, 1, false, To({2})), "out has dtype float32"},
      {CALL(aclnnArgMax, Of({1}).BroadcastTo({int64_t{1} << 32}), 0, false, To({}, ACL_INT32)), "expected int64"},
      {CALL(aclnnVar, x, nullptr, true, false, To({}, ACL_INT32)), "out has dtype int32"},
      {CALL(aclnnNorm, x, nullptr, Shape{}, false, To({})), "p is null", ACLNN_ERR_PARAM_NULLPTR},
      {CALL(aclnnNorm, x, ScalarOf(ACL_FLOAT, NAN), Shape{}, false, To({})), "p is NaN"},
      {CALL(aclnnSoftmax, x, -3, To({2, 3})), "axis is -3"},
      {CALL(aclnnTopk, x, 4, 1, true, true, To({2, 4}), To({2, 4}, ACL_INT64)), "k is 4; expected 0 to 3"},
      {CALL(aclnnTopk, x, -1, 1, true, true, To({2, 1}), To({2, 1}, ACL_INT64)), "k is -1"},
      {CALL(aclnnLayerNorm, x, Shape{2}, nullptr, nullptr, 0.1, To({2, 3}), nullptr, nullptr), "normalizedShape"},
      {CALL(aclnnLayerNorm, x, Shape{3}, nullptr, Of({1}), 0.1, To({2, 3}), nullptr, nullptr), "bias has shape"},
      {CALL(aclnnLayerNorm, x, Shape{3}, nullptr, nullptr, -1.0, To({2, 3}), nullptr, nullptr), "epsilon"},
      {CALL(aclnnLayerNormWithImplMode, x, Shape{3}, nullptr, nullptr, 0.1, To({2, 3}), nullptr, nullptr, 3),
       "implMode"},
      {CALL(aclnnLayerNormWithImplMode, x, Shape{3}, nullptr, nullptr, 0.1, To({2, 3}), nullptr, nullptr, 2),
       "float16"},
      {CALL(aclnnRmsNorm, x, Of({2}), 0.1, To({2, 3}), To({2, 1})), "gamma", 561002},
      {CALL(aclnnRmsNorm, x, Of({3}), 0.1, To({2, 3}), To({3, 1})), "rstdOut", 561002},
      {CALL(aclnnRmsNorm, x, Of({3}), 0.1, To({2, 3}), nullptr), "rstdOut", ACLNN_ERR_PARAM_NULLPTR},
  };
  for (const Case& c : cases) EXPECT_TRUE(IsRefused(c.call, c.status, {c.phrase})) << c.call;
}

TEST(Reductions, KeepToEachChipsDTypes) {
  const char* const socs[] = {"generic", "Ascend910A", "Ascend310P3", "Ascend910B2", "Ascend950PR_9599"};
  const auto layer_norm = [](auto phase1, aclDataType dtype, aclDataType weight, aclDataType bias) {
    return MakeCall(phase1, aclnnLayerNorm, Of({3}, dtype), Shape{3}, Of({3}, weight), Of({3}, bias), 0.1,
                    To({3}, dtype), nullptr, nullptr);
  };
  const auto rms_norm = [](aclDataType dtype, aclDataType gamma) {
    return CALL(aclnnRmsNorm, Of({3}, dtype), Of({3}, gamma), 0.1, To({3}, dtype), To({1}));
  };
  // Each call, and whether each of `socs` takes it.
  const std::pair<Call, std::string> cases[] = {
      {CALL(aclnnMeanV2, Of({3}, ACL_FLOAT16), Shape{0}, false, false, To({}, ACL_FLOAT16)), "yyyyy"},
      {CALL(aclnnMeanV2, Of({3}, ACL_FLOAT16), Shape{0}, false, false, To({})), "y...."},
      {CALL(aclnnMeanV2, Of({3}, ACL_INT32), Shape{0}, false, false, To({})), "y...."},
      {CALL(aclnnMeanV2, Of({3}, ACL_BOOL), Shape{}, false, true, To({3}, ACL_BOOL)), "y...."},
      {CALL(aclnnMeanV2, Of({3}, ACL_INT32), Shape{}, false, true, To({3}, ACL_INT32)), "yyyyy"},
      {CALL(aclnnReduceSum, Of({3}, ACL_BF16), Shape{}, false, ACL_FLOAT, To({})), "y..yy"},
      {CALL(aclnnReduceSum, Of({0}), Shape{}, false, ACL_COMPLEX64, To({}, ACL_COMPLEX64)), "y...."},
      {CALL(aclnnAmax, Of({3}, ACL_FLOAT16), Shape{}, false, To({})), "y...."},
      {CALL(aclnnArgMax, Of({3}, ACL_UINT16), 0, false, To({}, ACL_INT64)), "y...y"},
      {CALL(aclnnArgMin, Of({3}, ACL_UINT16), 0, false, To({}, ACL_INT64)), "y...."},
      {CALL(aclnnVar, Of({3}, ACL_DOUBLE), nullptr, true, false, To({}, ACL_DOUBLE)), "y...."},
      {CALL(aclnnSoftmax, Of({3}, ACL_DOUBLE), 0, To({3})), "yyyyy"},
      {CALL(aclnnTopk, Of({3}), 1, 0, true, true, To({1}), To({1}, ACL_INT32)), "y...."},
      {CALL(aclnnTopk, Of({3}, ACL_UINT32), 1, 0, true, true, To({1}, ACL_UINT32), To({1}, ACL_INT64)), "y...y"},
      {layer_norm(aclnnLayerNormGetWorkspaceSize, ACL_BF16, ACL_FLOAT, ACL_FLOAT), "y..yy"},
      {layer_norm(aclnnFastLayerNormGetWorkspaceSize, ACL_BF16, ACL_BF16, ACL_BF16), "yyyyy"},
      {layer_norm(aclnnLayerNormGetWorkspaceSize, ACL_FLOAT16, ACL_FLOAT16, ACL_FLOAT), "y...."},
      {rms_norm(ACL_FLOAT16, ACL_FLOAT16), "y.yyy"},
      {rms_norm(ACL_FLOAT16, ACL_FLOAT), "y..yy"},
  };
  for (const auto& [call, takers] : cases) {
    for (size_t i = 0; i < std::size(socs); ++i) {
      const ScopedSoc soc(socs[i]);
      EXPECT_EQ(PlanOnly(call).status, takers[i] == 'y' ? ACLNN_SUCCESS : ACLNN_ERR_PARAM_INVALID) << socs[i] << call;
    }
  }
}

}  // namespace
}  // namespace laneops::test
