#include "ops/elementwise/unary.h"

#include "aclnn/phases.h"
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

using namespace laneops;

#define UNARY(Symbol)                                                         \
  LANEOPS_ENTRY(aclnn##Symbol, const aclTensor* self, const aclTensor* out) { \
    return Phase1(LANEOPS_HERE, k##Symbol, {{"self", self}, {"out", out}});   \
  }

#define UNARY_AND_IN_PLACE(Symbol)                                   \
  UNARY(Symbol)                                                      \
  LANEOPS_ENTRY(aclnnInplace##Symbol, const aclTensor* self) {       \
    return InPlacePhase1(LANEOPS_HERE, k##Symbol, {{"self", self}}); \
  }

UNARY(Abs)
UNARY(Sign)
UNARY(Silu)
UNARY_AND_IN_PLACE(Ceil)
UNARY_AND_IN_PLACE(Cos)
UNARY_AND_IN_PLACE(Erf)
UNARY_AND_IN_PLACE(Exp)
UNARY_AND_IN_PLACE(Floor)
UNARY_AND_IN_PLACE(Log)
UNARY_AND_IN_PLACE(Neg)
UNARY_AND_IN_PLACE(Reciprocal)
UNARY_AND_IN_PLACE(Relu)
UNARY_AND_IN_PLACE(Round)
UNARY_AND_IN_PLACE(Rsqrt)
UNARY_AND_IN_PLACE(Sigmoid)
UNARY_AND_IN_PLACE(Sin)
UNARY_AND_IN_PLACE(Sqrt)
UNARY_AND_IN_PLACE(Tanh)

LANEOPS_ENTRY(aclnnGelu, const aclTensor* self, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kGelu, {{"self", self}, {"out", out}}, {{}, int{kGeluWithTanh}});
}

LANEOPS_ENTRY(aclnnGeluV2, const aclTensor* x, int64_t approximate, const aclTensor* y) {
  return Phase1(LANEOPS_HERE, kGelu, {{"x", x}, {"y", y}}, {{}, int{approximate == 1 ? kGeluWithTanh : kGeluWithErf}});
}

LANEOPS_ENTRY(aclnnRoundDecimals, const aclTensor* self, int64_t decimals, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kRoundDecimals, {{"self", self}, {"out", out}}, {decimals});
}

LANEOPS_ENTRY(aclnnInplaceRoundDecimals, const aclTensor* self, int64_t decimals) {
  return InPlacePhase1(LANEOPS_HERE, kRoundDecimals, {{"self", self}}, {decimals});
}
