#include <utility>

#include "aclnn/phases.h"
#include "aclnnop/aclnn_fill_scalar.h"
#include "aclnnop/aclnn_ones.h"
#include "aclnnop/aclnn_zero.h"
#include "loops/map/map.h"
#include "loops/scalar_cast.h"
#include "ops/elementwise/cann/promotion_rules.h"

using namespace laneops;

namespace {

// A copy from a number of its own.
class FillPlan final : public Plan {
 public:
  FillPlan(const Scalar& value, PlanPtr copy) : value_(value), copy_(std::move(copy)) {}

  void Run(const Origins& origins, std::byte* workspace) const override {
    std::byte* const ends[] = {const_cast<std::byte*>(value_.bytes()), origins[0]};
    copy_->Run(ends, workspace);
  }

  int64_t workspace_size() const override { return copy_->workspace_size(); }
  const char* path() const override { return copy_->path(); }

 private:
  Scalar value_;
  PlanPtr copy_;
};

// Without a value, all bits are cleared.
Planned PlanFill(Check& check, const Call& call) {
  const Operand& self = check.Output(check.NextShape({}), kFloat32);
  const Attr& value = call.attr(0);
  if (value.present()) {
    check.DTypeIn("value", value.scalar().dtype, kPlainDTypes);
    cann::CheckPromotable(check, self.name, self.dtype, "value", value.scalar().dtype);
  }
  return check.Finish({}, [&] {
    const View out = self.AsBytes();
    PlanPtr copy = PlanMap(0, View::Dense(out.dtype, {}), Steps(out.dtype), 1, out, check.threads());
    return copy
               ? MakePlan<FillPlan>(value.present() ? CastScalar(value.scalar(), out.dtype) : Scalar(), std::move(copy))
               : nullptr;
  });
}

constexpr ChipDTypes kClearable =
    ChipDTypes(kAllDTypes - DTypeSet{kBit, kFloat8E8M0}, cann::kNumbers | DTypeSet{kUint16, kBFloat16})
        .Since(kDav3510, kFloat8s | DTypeSet{kFloat4E2M1, kFloat4E1M2});
constexpr ChipDTypes kOnes = ChipDTypes(kPlainDTypes, cann::kReals | DTypeSet{kBool}).PlusBFloat16();
constexpr ChipDTypes kFillable =
    ChipDTypes(kPlainDTypes, cann::kNumbers).PlusBFloat16().Since(kDav2201, cann::kWideUnsigned);

constexpr TensorParam kTensors[] = {Out("selfRef", kFillable)};
constexpr AttrParam kAttrs[] = {attr::AnyScalar("value").Required()};
constexpr OpDef kFill = {"fill", kTensors, kAttrs, PlanFill};
constexpr OpDef kClear = {"fill", kTensors, {}, PlanFill};

}  // namespace

LANEOPS_ENTRY(aclnnInplaceZero, const aclTensor* selfRef) {
  return Phase1(LANEOPS_HERE, kClear, {{"selfRef", selfRef, &kClearable}});
}

LANEOPS_ENTRY(aclnnInplaceOne, const aclTensor* selfRef) {
  return Phase1(LANEOPS_HERE, kFill, {{"selfRef", selfRef, &kOnes}}, {1});
}

LANEOPS_ENTRY(aclnnInplaceFillScalar, const aclTensor* selfRef, const aclScalar* value) {
  return Phase1(LANEOPS_HERE, kFill, {{"selfRef", selfRef}}, {AttrOf(value)});
}
