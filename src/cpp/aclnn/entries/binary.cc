#include "aclnn/phases.h"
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
#include "ops/elementwise/cann/binary_rules.h"

using namespace laneops;

namespace {

using cann::Under;

constexpr OpDef kAdd = Under(cann::PlanWithAlpha, binary::kAdd, cann::kAlpha);
constexpr OpDef kSub = Under(cann::PlanWithAlpha, binary::kSub, cann::kAlpha);
constexpr OpDef kMul = Under(cann::PlanMul, binary::kMul);
constexpr OpDef kDiv = Under(cann::PlanDiv, binary::kDiv, cann::kMode);
constexpr OpDef kPow = {binary::kPow.name, binary::kAdd.tensors, cann::kExponent, cann::PlanPow, binary::kPow.data};
constexpr OpDef kClamp = Under(cann::PlanClamp, binary::kClamp);
constexpr OpDef kClampMin = {kClamp.name, binary::kPair<binary::kBounded>, {}, cann::PlanClamp, binary::kMaximum.data};
constexpr OpDef kClampMax = {kClamp.name, binary::kPair<binary::kBounded>, {}, cann::PlanClamp, binary::kMinimum.data};
constexpr ChipDTypes kEqualToScalar = binary::kEqual.On(kDav2002, binary::kEqual[kDav2201]);
constexpr OpDef kEqScalar = {binary::kEq.name, binary::kPair<kEqualToScalar>, {}, cann::PlanPromoted, binary::kEq.data};
template <const OpDef& kOp>
constexpr OpDef kPlain = Under(cann::PlanPromoted, kOp);

constexpr ChipDTypes kAnyNumber = kPlainDTypes;
constexpr ChipDTypes kAnyReal = kRealDTypes;

// No chip's list applies to a scalar.
Parameter Input(const char* name, const aclScalar* scalar, const OpDef& op) {
  return {name, scalar, op.tensors[0].dtypes[kGeneric].Has(kComplex64) ? &kAnyNumber : &kAnyReal};
}
Parameter Input(const char* name, const aclTensor* tensor, const OpDef& /*op*/) { return {name, tensor}; }

}  // namespace

// aclnnName and aclnnInplaceName, for `other` of type Other. One more parameter may be declared last, and `attr`
// is then its value.
#define LANEOPS_BINARY_ENTRIES(Name, op, Other, other, attr, ...)                                              \
  LANEOPS_ENTRY(aclnn##Name, const aclTensor* self, const Other* other,                                        \
                __VA_ARGS__ __VA_OPT__(, ) const aclTensor* out) {                                             \
    return Phase1(LANEOPS_HERE, op, {{"self", self}, Input(#other, other, op), {"out", out}}, {attr});         \
  }                                                                                                            \
  LANEOPS_ENTRY(aclnnInplace##Name, const aclTensor* selfRef, const Other* other __VA_OPT__(, ) __VA_ARGS__) { \
    return InPlacePhase1(LANEOPS_HERE, op, {{"selfRef", selfRef}, Input(#other, other, op)}, {attr});          \
  }

LANEOPS_BINARY_ENTRIES(Add, kAdd, aclTensor, other, AttrOf(alpha), const aclScalar* alpha)
LANEOPS_BINARY_ENTRIES(Adds, kAdd, aclScalar, other, AttrOf(alpha), const aclScalar* alpha)
LANEOPS_BINARY_ENTRIES(Sub, kSub, aclTensor, other, AttrOf(alpha), const aclScalar* alpha)
LANEOPS_BINARY_ENTRIES(Subs, kSub, aclScalar, other, AttrOf(alpha), const aclScalar* alpha)
LANEOPS_BINARY_ENTRIES(Mul, kMul, aclTensor, other, Attr())
LANEOPS_BINARY_ENTRIES(Muls, kMul, aclScalar, other, Attr())
LANEOPS_BINARY_ENTRIES(Div, kDiv, aclTensor, other, Attr())
LANEOPS_BINARY_ENTRIES(Divs, kDiv, aclScalar, other, Attr())
LANEOPS_BINARY_ENTRIES(DivMod, kDiv, aclTensor, other, mode, int mode)
LANEOPS_BINARY_ENTRIES(DivMods, kDiv, aclScalar, other, mode, int mode)
LANEOPS_BINARY_ENTRIES(PowTensorTensor, kPow, aclTensor, exponent, Attr())
LANEOPS_BINARY_ENTRIES(PowTensorScalar, kPow, aclScalar, exponent, AttrOf(exponent))

#define LANEOPS_COMPARISON_ENTRIES(Name)                                                  \
  LANEOPS_BINARY_ENTRIES(Name##Tensor, kPlain<binary::k##Name>, aclTensor, other, Attr()) \
  LANEOPS_BINARY_ENTRIES(Name##Scalar, kPlain<binary::k##Name>, aclScalar, other, Attr())

LANEOPS_COMPARISON_ENTRIES(Ne)
LANEOPS_COMPARISON_ENTRIES(Lt)
LANEOPS_COMPARISON_ENTRIES(Le)
LANEOPS_COMPARISON_ENTRIES(Gt)
LANEOPS_COMPARISON_ENTRIES(Ge)
LANEOPS_BINARY_ENTRIES(EqTensor, kPlain<binary::kEq>, aclTensor, other, Attr())
LANEOPS_BINARY_ENTRIES(EqScalar, kEqScalar, aclScalar, other, Attr())

LANEOPS_ENTRY(aclnnPowScalarTensor, const aclScalar* self, const aclTensor* exponent, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kPow, {Input("self", self, kPow), {"exponent", exponent}, {"out", out}});
}

LANEOPS_ENTRY(aclnnMaximum, const aclTensor* self, const aclTensor* other, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kPlain<binary::kMaximum>, {{"self", self}, {"other", other}, {"out", out}});
}

LANEOPS_ENTRY(aclnnMinimum, const aclTensor* self, const aclTensor* other, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kPlain<binary::kMinimum>, {{"self", self}, {"other", other}, {"out", out}});
}

LANEOPS_ENTRY(aclnnSWhere, const aclTensor* condition, const aclTensor* self, const aclTensor* other,
              const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kPlain<binary::kWhere>,
                {{"condition", condition}, {"self", self}, {"other", other}, {"out", out}});
}

LANEOPS_ENTRY(aclnnClamp, const aclTensor* self, const aclScalar* min, const aclScalar* max, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kClamp,
                {{"self", self}, Input("min", min, kClamp), Input("max", max, kClamp), {"out", out}});
}

LANEOPS_ENTRY(aclnnClampTensor, const aclTensor* self, const aclTensor* min, const aclTensor* max,
              const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kClamp, {{"self", self}, {"min", min}, {"max", max}, {"out", out}});
}

LANEOPS_ENTRY(aclnnClampMin, const aclTensor* self, const aclScalar* min, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kClampMin, {{"self", self}, Input("min", min, kClamp), {"out", out}});
}

LANEOPS_BINARY_ENTRIES(ClampMinTensor, kClampMin, aclTensor, min, Attr())
LANEOPS_BINARY_ENTRIES(ClampMax, kClampMax, aclScalar, max, Attr())
LANEOPS_BINARY_ENTRIES(ClampMaxTensor, kClampMax, aclTensor, max, Attr())
