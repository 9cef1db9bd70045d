// The entry points of the operators: each names its tensors and hands them to the planner.
#include <optional>

#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_copy.h"
#include "aclnnop/aclnn_expand.h"
#include "aclnnop/aclnn_global_average_pool.h"
#include "aclnnop/aclnn_linalg_qr.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_quantize.h"
#include "aclnnop/aclnn_sqrt.h"
#include "api/descriptors.h"
#include "api/errors.h"
#include "api/phases.h"
#include "laneops/laneops.h"
#include "ops/ops.h"

using namespace laneops;

aclnnStatus aclnnQuantizeGetWorkspaceSize(const aclTensor* x, const aclTensor* scales, const aclTensor* zeroPoints,
                                          aclDataType dtype, int32_t axis, aclTensor* out, uint64_t* workspaceSize,
                                          aclOpExecutor** executor) {
  return Phase1(__func__, {{"x", x}, {"scales", scales}, {"zeroPoints", zeroPoints}, {"out", out, dtype}},
                workspaceSize, executor, [&](const Context& context, const Arg* args) {
                  return PlanQuantize(context, args[0], args[1], args[2], axis, args[3]);
                });
}

aclnnStatus laneopsDequantizeGetWorkspaceSize(const aclTensor* q, const aclTensor* scales, const aclTensor* zeroPoints,
                                              aclDataType dtype, int32_t axis, aclTensor* out, uint64_t* workspaceSize,
                                              aclOpExecutor** executor) {
  return Phase1(__func__, {{"q", q}, {"scales", scales}, {"zeroPoints", zeroPoints}, {"out", out, dtype}},
                workspaceSize, executor, [&](const Context& context, const Arg* args) {
                  return PlanDequantize(context, args[0], args[1], args[2], axis, std::nullopt, args[3]);
                });
}

aclnnStatus laneopsCalibrateGetWorkspaceSize(const aclTensor* x, aclDataType dtype, int32_t axis, bool symmetric,
                                             aclTensor* scales, aclTensor* zeroPoints, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  CalibrateOptions options = {.dtype = static_cast<DType>(dtype), .axis = axis, .symmetric = symmetric};
  if (axis == LANEOPS_PER_TENSOR) options.axis.reset();
  return Phase1(__func__, {{"x", x}, {"scales", scales}, {"zeroPoints", zeroPoints}}, workspaceSize, executor,
                [&](const Context& context, const Arg* args) {
                  return PlanCalibrate(context, args[0], options, args[1], args[2]);
                });
}

aclnnStatus aclnnExpandGetWorkspaceSize(const aclTensor* self, const aclIntArray* size, aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor) {
  const auto dims = size != nullptr ? std::optional(size->values.span()) : std::nullopt;
  return Phase1(__func__, {{"self", self}, {"out", out}}, workspaceSize, executor,
                [&](const Context& context, const Arg* args) { return PlanExpand(context, args[0], dims, args[1]); });
}

aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, aclDataType dtype, aclTensor* out, uint64_t* workspaceSize,
                                      aclOpExecutor** executor) {
  return Phase1(__func__, {{"self", self}, {"out", out, dtype}}, workspaceSize, executor,
                [&](const Context& context, const Arg* args) { return PlanCast(context, args[0], args[1]); });
}

aclnnStatus aclnnInplaceCopyGetWorkspaceSize(aclTensor* selfRef, const aclTensor* src, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return Phase1(__func__, {{"src", src}, {"selfRef", selfRef}}, workspaceSize, executor,
                [&](const Context& context, const Arg* args) { return PlanCopy(context, args[0], args[1]); });
}

aclnnStatus aclnnSqrtGetWorkspaceSize(const aclTensor* self, aclTensor* out, uint64_t* workspaceSize,
                                      aclOpExecutor** executor) {
  return Phase1(__func__, {{"self", self}, {"out", out}}, workspaceSize, executor,
                [&](const Context& context, const Arg* args) { return PlanSqrt(context, args[0], args[1]); });
}

aclnnStatus aclnnInplaceSqrtGetWorkspaceSize(aclTensor* self, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Phase1(__func__, {{"self", self}, {"self", self}}, workspaceSize, executor,
                [&](const Context& context, const Arg* args) { return PlanSqrtInPlace(context, args[0]); });
}

aclnnStatus aclnnGlobalAveragePoolGetWorkspaceSize(const aclTensor* self, aclTensor* out, uint64_t* workspaceSize,
                                                   aclOpExecutor** executor) {
  return Phase1(
      __func__, {{"self", self}, {"out", out}}, workspaceSize, executor,
      [&](const Context& context, const Arg* args) { return PlanGlobalAveragePool(context, args[0], args[1]); });
}

aclnnStatus aclnnMeanGetWorkspaceSize(const aclTensor* self, const aclIntArray* dim, bool keepDim, aclDataType dtype,
                                      aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor) {
  if (dim == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "dim");
  const MeanOptions options = {dim->values.span(), keepDim, static_cast<DType>(dtype)};
  return Phase1(__func__, {{"self", self}, {"out", out}}, workspaceSize, executor,
                [&](const Context& context, const Arg* args) { return PlanMean(context, args[0], options, args[1]); });
}

aclnnStatus aclnnMeanV2GetWorkspaceSize(const aclTensor* self, const aclIntArray* dim, bool keepDim,
                                        bool noopWithEmptyAxes, aclTensor* out, uint64_t* workspaceSize,
                                        aclOpExecutor** executor) {
  if (dim == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "dim");
  const MeanOptions options = {dim->values.span(), keepDim, std::nullopt};
  return Phase1(__func__, {{"self", self}, {"out", out}}, workspaceSize, executor,
                [&](const Context& context, const Arg* args) {
                  if (noopWithEmptyAxes && options.axes.empty()) return PlanCast(context, args[0], args[1]);
                  return PlanMean(context, args[0], options, args[1]);
                });
}

aclnnStatus aclnnLinalgQrGetWorkspaceSize(const aclTensor* self, int64_t mode, aclTensor* Q, aclTensor* R,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  // CANN gives this operator a status of its own for a null tensor.
  if (self == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "self");
  if (Q == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "Q");
  if (R == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "R");
  return Phase1(__func__, {{"self", self}, {"Q", Q}, {"R", R}}, workspaceSize, executor,
                [&](const Context& context, const Arg* args) {
                  return PlanQr(context, args[0], {.mode = static_cast<QrMode>(mode)}, args[1], args[2],
                                {"permutation", nullptr});
                });
}

aclnnStatus laneopsQrGetWorkspaceSize(const aclTensor* a, int64_t mode, bool positive, aclTensor* Q, aclTensor* R,
                                      aclTensor* permutation, uint64_t* workspaceSize, aclOpExecutor** executor) {
  static constexpr int64_t kEmptyShape[] = {0};
  static constexpr TensorSpec kNoQ = {.shape = kEmptyShape};
  const QrOptions options = {static_cast<QrMode>(mode), positive, permutation != nullptr};
  return Phase1(__func__, {{"a", a}, {"Q", Q}, {"R", R}, {"permutation", permutation}}, workspaceSize, executor,
                [&](const Context& context, const Arg* args) {
                  const Arg q = options.mode == QrMode::kR && Q == nullptr ? Arg{"Q", &kNoQ} : args[1];
                  return PlanQr(context, args[0], options, q, args[2], args[3]);
                });
}

aclnnStatus laneopsLstsqGetWorkspaceSize(const aclTensor* a, const aclTensor* b, double rcond, aclTensor* x,
                                         aclTensor* rank, uint64_t* workspaceSize, aclOpExecutor** executor) {
  const auto cutoff = rcond == LANEOPS_DEFAULT_RCOND ? std::nullopt : std::optional(rcond);
  return Phase1(__func__, {{"a", a}, {"b", b}, {"x", x}, {"rank", rank}}, workspaceSize, executor,
                [&](const Context& context, const Arg* args) {
                  return PlanLstsq(context, args[0], args[1], cutoff, args[2], args[3]);
                });
}

// The executor knows its operator, so these differ only in the name that a message gives.
#define LANEOPS_DEFINE_PHASE_2(function)                                                                           \
  aclnnStatus function(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream /*stream*/) { \
    return Phase2(__func__, workspace, workspaceSize, executor);                                                   \
  }

LANEOPS_DEFINE_PHASE_2(aclnnQuantize)
LANEOPS_DEFINE_PHASE_2(laneopsDequantize)
LANEOPS_DEFINE_PHASE_2(laneopsCalibrate)
LANEOPS_DEFINE_PHASE_2(aclnnExpand)
LANEOPS_DEFINE_PHASE_2(aclnnCast)
LANEOPS_DEFINE_PHASE_2(aclnnInplaceCopy)
LANEOPS_DEFINE_PHASE_2(aclnnSqrt)
LANEOPS_DEFINE_PHASE_2(aclnnInplaceSqrt)
LANEOPS_DEFINE_PHASE_2(aclnnGlobalAveragePool)
LANEOPS_DEFINE_PHASE_2(aclnnMean)
LANEOPS_DEFINE_PHASE_2(aclnnMeanV2)
LANEOPS_DEFINE_PHASE_2(aclnnLinalgQr)
LANEOPS_DEFINE_PHASE_2(laneopsQr)
LANEOPS_DEFINE_PHASE_2(laneopsLstsq)
