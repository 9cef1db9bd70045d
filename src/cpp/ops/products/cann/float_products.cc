// Matmul, Mm, Mv and BatchMatMul: matmul within CANN's ranks and dtypes. All compute at full precision.
#include "ops/products/cann/operators.h"
#include "ops/products/family.h"
#include "runtime/check.h"

namespace laneops {
namespace {

using namespace products;

constexpr int kCubeMathType = kResultDType + 1;
enum CubeMathType : int8_t {
  kUndocumented = -1,
  kKeepDType,
  kAllowLessPrecision,
  kUseFloat16,
  kUseHf32,
  kUseFloat32Add
};

constexpr int kAnyRank = 0;
constexpr int kMaxRankOnChips = 6;

struct Form {
  int self_rank;
  int other_rank;
  const char* other_name;
  bool has_one_dtype;
};

void CheckRank(Check& check, const char* name, const TensorSpec& spec, int expected) {
  if (expected != kAnyRank && std::ssize(spec.shape) != expected) {
    check.Fail("{} has shape {}; expected rank {}", {name, spec.shape, expected});
  } else if (check.on_chip() && spec.shape.size() > kMaxRankOnChips) {
    check.Fail("{} has shape {}; expected at most rank {}", {name, spec.shape, kMaxRankOnChips});
  }
}

void CheckCubeMathType(Check& check, int64_t type, bool is_float32) {
  const Chip chip = check.chip();
  const bool is_undocumented = type == kUndocumented && (chip == kGeneric || chip == kDav2201);
  if ((type < kKeepDType || type > kUseFloat32Add) && !is_undocumented) {
    check.Fail("cubeMathType is {}; expected 0 to 4", {type});
  }
  if (is_float32 && (chip == kDav1001 || chip == kDav2002) && (type == kKeepDType || type == kUseHf32)) {
    check.Fail("cubeMathType is {}; expected 1 or 2, since {} has no float32 products", {type, NameOf(chip)});
  }
}

Planned PlanFloatProduct(Check& check, const Call& call) {
  const auto& form = call.data<Form>();
  const TensorSpec* const self = call.spec(kA);
  const TensorSpec* const other = call.spec(kB);
  const TensorSpec* const out = call.spec(kOut);
  if (self != nullptr && other != nullptr && out != nullptr) {
    CheckRank(check, "self", *self, form.self_rank);
    CheckRank(check, form.other_name, *other, form.other_rank);
    CheckCubeMathType(check, call.attr(kCubeMathType).integer(),
                      self->dtype == kFloat32 || self->dtype != other->dtype);
    if (form.has_one_dtype && check.on_chip()) {
      check.DTypeIn(form.other_name, other->dtype, {self->dtype});
      check.DTypeIn("out", out->dtype, {self->dtype});
    }
  }
  return kMatmul.plan(check, call);
}

constexpr ChipDTypes kInputs = ChipDTypes(kPlainDTypes, cann::kFloats).PlusBFloat16();
constexpr ChipDTypes kOutputs = ChipDTypes(kResultDTypes, cann::kFloats).PlusBFloat16();
constexpr TensorParam kUnused = In("", DTypeSet()).Optional();
constexpr TensorParam kTensors[] = {
    In("self", kInputs), kUnused, kUnused, In("mat2", kInputs), kUnused, kUnused, kUnused, Out("out", kOutputs)};

constexpr Form kAnyForm = {kAnyRank, kAnyRank, "mat2", false};
constexpr Form kMatrices = {2, 2, "mat2", false};
constexpr Form kMatrixAndVector = {2, 1, "vec", true};
constexpr Form kBatches = {3, 3, "mat2", false};

}  // namespace

constinit const OpDef kCannMatmul = {"matmul", kTensors, {}, PlanFloatProduct, &kAnyForm};
constinit const OpDef kMm = {"mm", kTensors, {}, PlanFloatProduct, &kMatrices};
constinit const OpDef kMv = {"mv", kTensors, {}, PlanFloatProduct, &kMatrixAndVector};
constinit const OpDef kBatchMatMul = {"batchMatMul", kTensors, {}, PlanFloatProduct, &kBatches};

}  // namespace laneops
