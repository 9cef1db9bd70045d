#include <algorithm>
#include <limits>
#include <span>
#include <string_view>

#include "aclnn/errors.h"
#include "aclnn/phases.h"
#include "aclnnop/aclnn_ascend_anti_quant.h"
#include "aclnnop/aclnn_ascend_quant.h"
#include "aclnnop/aclnn_ascend_quant_v3.h"
#include "aclnnop/aclnn_dynamic_mx_quant.h"
#include "aclnnop/aclnn_dynamic_quant.h"
#include "aclnnop/aclnn_dynamic_quant_v2.h"
#include "aclnnop/aclnn_trans_quant_param_v2.h"
#include "opdev/op_errno.h"
#include "ops/quantization/cann/operators.h"

using namespace laneops;

namespace {

struct RoundMode {
  std::string_view name;
  Rounding rounding;
};

constexpr RoundMode kAscendModes[] = {{"round", Rounding::kNearest},
                                      {"floor", Rounding::kFloor},
                                      {"ceil", Rounding::kCeil},
                                      {"trunc", Rounding::kTruncate}};
constexpr RoundMode kMxModes[] = {
    {"rint", Rounding::kNearest}, {"floor", Rounding::kFloor}, {"round", Rounding::kTiesAway}};

// Absent, with the refusal recorded, if `name` is none of `modes`.
Attr RoundingOf(const Entry& entry, const char* name, std::span<const RoundMode> modes) {
  Text names;
  for (size_t i = 0; i < modes.size(); ++i) {
    if (name != nullptr && modes[i].name == name) return static_cast<int>(modes[i].rounding);
    names.Append("{}{}", {ListSeparator(i, modes.size()), modes[i].name});
  }
  Refuse(ACLNN_ERR_PARAM_INVALID, entry.function, "roundMode is {}; expected {}",
         {name != nullptr ? name : "null", names.view()});
  return {};
}

// No number that is too wide becomes a dtype by wrapping.
Attr DTypeOf(int64_t code) { return std::clamp<int64_t>(code, -1, std::numeric_limits<int32_t>::max()); }

}  // namespace

LANEOPS_ENTRY(aclnnAscendQuant, const aclTensor* x, const aclTensor* scale, const aclTensor* offset, bool sqrtMode,
              const char* roundMode, int32_t dstType, const aclTensor* y) {
  static constexpr ChipDTypes kBefore3510 =
      ChipDTypes(kFloats, cann::kFloats).PlusBFloat16().On(kDav1001, {}).On(kDav3510, {});
  const Attr rounding = RoundingOf(LANEOPS_HERE, roundMode, kAscendModes);
  if (!rounding.present()) return ACLNN_ERR_PARAM_INVALID;
  return Phase1(LANEOPS_HERE, kAscendQuant, {{"x", x, &kBefore3510}, {"scale", scale}, {"offset", offset}, {"y", y}},
                {sqrtMode, dstType, rounding});
}

LANEOPS_ENTRY(aclnnAscendQuantV3, const aclTensor* x, const aclTensor* scale, const aclTensor* offset, bool sqrtMode,
              const char* roundMode, int32_t dstType, int32_t axis, const aclTensor* y) {
  const Attr rounding = RoundingOf(LANEOPS_HERE, roundMode, kAscendModes);
  if (!rounding.present()) return ACLNN_ERR_PARAM_INVALID;
  return Phase1(LANEOPS_HERE, kAscendQuant, {{"x", x}, {"scale", scale}, {"offset", offset}, {"y", y}},
                {sqrtMode, dstType, rounding, axis});
}

LANEOPS_ENTRY(aclnnAscendAntiQuant, const aclTensor* x, const aclTensor* scale, const aclTensor* offset,
              int64_t dstType, bool sqrtMode, const aclTensor* y) {
  return Phase1(LANEOPS_HERE, kAscendAntiQuant, {{"x", x}, {"scale", scale}, {"offset", offset}, {"y", y}},
                {sqrtMode, DTypeOf(dstType)});
}

LANEOPS_ENTRY(aclnnDynamicQuant, const aclTensor* x, const aclTensor* smooth, const aclTensor* yOut,
              const aclTensor* scaleOut) {
  return Phase1(LANEOPS_HERE, kDynamicQuant,
                {{"x", x}, {"smooth", smooth}, {}, {"yOut", yOut}, {"scaleOut", scaleOut}, {}});
}

LANEOPS_ENTRY(aclnnDynamicQuantV2, const aclTensor* x, const aclTensor* smooth, const aclTensor* groupIndex,
              int64_t /*dstType*/, const aclTensor* yOut, const aclTensor* scaleOut, const aclTensor* offsetOut) {
  return Phase1(LANEOPS_HERE, kDynamicQuant,
                {{"x", x},
                 {"smooth", smooth},
                 {"groupIndex", groupIndex},
                 {"yOut", yOut},
                 {"scaleOut", scaleOut},
                 {"offsetOut", offsetOut}});
}

LANEOPS_ENTRY(aclnnDynamicMxQuant, const aclTensor* x, int64_t axis, const char* roundMode, int64_t dstType,
              int64_t blocksize, int64_t scaleAlg, const aclTensor* yOut, const aclTensor* mxscaleOut) {
  const Attr rounding = RoundingOf(LANEOPS_HERE, roundMode != nullptr ? roundMode : "rint", kMxModes);
  if (!rounding.present()) return ACLNN_ERR_PARAM_INVALID;
  return Phase1(LANEOPS_HERE, kDynamicMxQuant, {{"x", x}, {"yOut", yOut}, {"mxscaleOut", mxscaleOut}},
                {axis, rounding, DTypeOf(dstType), blocksize, scaleAlg});
}

LANEOPS_ENTRY(aclnnTransQuantParamV2, const aclTensor* scale, const aclTensor* offset, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kTransQuantParam, {{"scale", scale}, {"offset", offset}, {"out", out}});
}
