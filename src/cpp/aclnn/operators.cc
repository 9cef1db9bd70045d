// The entry points of the operators: each names its tensors and hands them to the planner.
#include <optional>

#include "aclnn/descriptors.h"
#include "aclnn/errors.h"
#include "aclnn/phases.h"
#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_copy.h"
#include "aclnnop/aclnn_expand.h"
#include "aclnnop/aclnn_global_average_pool.h"
#include "aclnnop/aclnn_linalg_qr.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_quantize.h"
#include "aclnnop/aclnn_sqrt.h"
#include "laneops/laneops.h"
#include "ops/ops.h"

using namespace laneops;

namespace {

DType DTypeOf(const Options& options) { return static_cast<DType>(options.dtype); }

// An output that must have the dtype of the `dtype` argument.
Arg Typed(const Arg& out, const Options& options) { return {out.name, out.spec, DTypeOf(options)}; }

}  // namespace

aclnnStatus aclnnQuantizeGetWorkspaceSize(const aclTensor* x, const aclTensor* scales, const aclTensor* zeroPoints,
                                          aclDataType dtype, int32_t axis, aclTensor* out, uint64_t* workspaceSize,
                                          aclOpExecutor** executor) {
  const Planner planner = [](const Context& context, const Arg* args, const Options& options) {
    return PlanQuantize(context, args[0], args[1], args[2], options.axis, Typed(args[3], options));
  };
  return Phase1(__func__, {{"x", x}, {"scales", scales}, {"zeroPoints", zeroPoints}, {"out", out}},
                {.dtype = dtype, .axis = axis}, workspaceSize, executor, planner);
}

aclnnStatus laneopsDequantizeGetWorkspaceSize(const aclTensor* q, const aclTensor* scales, const aclTensor* zeroPoints,
                                              aclDataType dtype, int32_t axis, aclTensor* out, uint64_t* workspaceSize,
                                              aclOpExecutor** executor) {
  const Planner planner = [](const Context& context, const Arg* args, const Options& options) {
    return PlanDequantize(context, args[0], args[1], args[2], options.axis, std::nullopt, Typed(args[3], options));
  };
  return Phase1(__func__, {{"q", q}, {"scales", scales}, {"zeroPoints", zeroPoints}, {"out", out}},
                {.dtype = dtype, .axis = axis}, workspaceSize, executor, planner);
}

aclnnStatus laneopsCalibrateGetWorkspaceSize(const aclTensor* x, aclDataType dtype, int32_t axis, bool symmetric,
                                             aclTensor* scales, aclTensor* zeroPoints, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  const Planner planner = [](const Context& context, const Arg* args, const Options& options) {
    CalibrateOptions calibration = {.dtype = DTypeOf(options), .symmetric = options.symmetric};
    if (options.axis != LANEOPS_PER_TENSOR) calibration.axis = options.axis;
    return PlanCalibrate(context, args[0], calibration, args[1], args[2]);
  };
  return Phase1(__func__, {{"x", x}, {"scales", scales}, {"zeroPoints", zeroPoints}},
                {.dtype = dtype, .axis = axis, .symmetric = symmetric}, workspaceSize, executor, planner);
}

aclnnStatus aclnnExpandGetWorkspaceSize(const aclTensor* self, const aclIntArray* size, aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor) {
  const Planner planner = [](const Context& context, const Arg* args, const Options& options) {
    const auto shape = options.list != nullptr ? std::optional(options.list->values.span()) : std::nullopt;
    return PlanExpand(context, args[0], shape, args[1]);
  };
  return Phase1(__func__, {{"self", self}, {"out", out}}, {.list = size}, workspaceSize, executor, planner);
}

aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, aclDataType dtype, aclTensor* out, uint64_t* workspaceSize,
                                      aclOpExecutor** executor) {
  const Planner planner = [](const Context& context, const Arg* args, const Options& options) {
    return PlanCast(context, args[0], Typed(args[1], options));
  };
  return Phase1(__func__, {{"self", self}, {"out", out}}, {.dtype = dtype}, workspaceSize, executor, planner);
}

aclnnStatus aclnnInplaceCopyGetWorkspaceSize(aclTensor* selfRef, const aclTensor* src, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  const Planner planner = [](const Context& context, const Arg* args, const Options&) {
    return PlanCopy(context, args[0], args[1]);
  };
  return Phase1(__func__, {{"src", src}, {"selfRef", selfRef}}, {}, workspaceSize, executor, planner);
}

aclnnStatus aclnnSqrtGetWorkspaceSize(const aclTensor* self, aclTensor* out, uint64_t* workspaceSize,
                                      aclOpExecutor** executor) {
  const Planner planner = [](const Context& context, const Arg* args, const Options&) {
    return PlanSqrt(context, args[0], args[1]);
  };
  return Phase1(__func__, {{"self", self}, {"out", out}}, {}, workspaceSize, executor, planner);
}

aclnnStatus aclnnInplaceSqrtGetWorkspaceSize(aclTensor* self, uint64_t* workspaceSize, aclOpExecutor** executor) {
  const Planner planner = [](const Context& context, const Arg* args, const Options&) {
    return PlanSqrtInPlace(context, args[0]);
  };
  return Phase1(__func__, {{"self", self}, {"self", self}}, {}, workspaceSize, executor, planner);
}

aclnnStatus aclnnGlobalAveragePoolGetWorkspaceSize(const aclTensor* self, aclTensor* out, uint64_t* workspaceSize,
                                                   aclOpExecutor** executor) {
  const Planner planner = [](const Context& context, const Arg* args, const Options&) {
    return PlanGlobalAveragePool(context, args[0], args[1]);
  };
  return Phase1(__func__, {{"self", self}, {"out", out}}, {}, workspaceSize, executor, planner);
}

aclnnStatus aclnnMeanGetWorkspaceSize(const aclTensor* self, const aclIntArray* dim, bool keepDim, aclDataType dtype,
                                      aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor) {
  if (dim == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "dim");
  const Planner planner = [](const Context& context, const Arg* args, const Options& options) {
    return PlanMean(context, args[0], {options.list->values.span(), options.keep_dims, DTypeOf(options)}, args[1]);
  };
  return Phase1(__func__, {{"self", self}, {"out", out}}, {.list = dim, .dtype = dtype, .keep_dims = keepDim},
                workspaceSize, executor, planner);
}

aclnnStatus aclnnMeanV2GetWorkspaceSize(const aclTensor* self, const aclIntArray* dim, bool keepDim,
                                        bool noopWithEmptyAxes, aclTensor* out, uint64_t* workspaceSize,
                                        aclOpExecutor** executor) {
  if (dim == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "dim");
  const Planner planner = [](const Context& context, const Arg* args, const Options& options) {
    const DimSpan axes = options.list->values.span();
    if (options.noop_without_axes && axes.empty()) return PlanCast(context, args[0], args[1]);
    return PlanMean(context, args[0], {axes, options.keep_dims, std::nullopt}, args[1]);
  };
  return Phase1(__func__, {{"self", self}, {"out", out}},
                {.list = dim, .keep_dims = keepDim, .noop_without_axes = noopWithEmptyAxes}, workspaceSize, executor,
                planner);
}

aclnnStatus aclnnLinalgQrGetWorkspaceSize(const aclTensor* self, int64_t mode, aclTensor* Q, aclTensor* R,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  // CANN gives this operator a status of its own for a null tensor.
  if (self == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "self");
  if (Q == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "Q");
  if (R == nullptr) return RefuseNull(ACLNN_ERR_INNER_NULLPTR, __func__, "R");
  const Planner planner = [](const Context& context, const Arg* args, const Options& options) {
    return PlanQr(context, args[0], {static_cast<QrMode>(options.mode)}, args[1], args[2], {"permutation", nullptr});
  };
  return Phase1(__func__, {{"self", self}, {"Q", Q}, {"R", R}}, {.mode = mode}, workspaceSize, executor, planner);
}

aclnnStatus laneopsQrGetWorkspaceSize(const aclTensor* a, int64_t mode, bool positive, aclTensor* Q, aclTensor* R,
                                      aclTensor* permutation, uint64_t* workspaceSize, aclOpExecutor** executor) {
  const Planner planner = [](const Context& context, const Arg* args, const Options& options) {
    static constexpr int64_t kEmptyShape[] = {0};
    static constexpr TensorSpec kNoQ = {.shape = kEmptyShape};
    const QrOptions qr = {static_cast<QrMode>(options.mode), options.positive, args[3].spec != nullptr};
    const Arg q = qr.mode == QrMode::kR && args[1].spec == nullptr ? Arg{"Q", &kNoQ} : args[1];
    return PlanQr(context, args[0], qr, q, args[2], args[3]);
  };
  return Phase1(__func__, {{"a", a}, {"Q", Q}, {"R", R}, {"permutation", permutation}},
                {.mode = mode, .positive = positive}, workspaceSize, executor, planner);
}

aclnnStatus laneopsLstsqGetWorkspaceSize(const aclTensor* a, const aclTensor* b, double rcond, aclTensor* x,
                                         aclTensor* rank, uint64_t* workspaceSize, aclOpExecutor** executor) {
  const Planner planner = [](const Context& context, const Arg* args, const Options& options) {
    const auto cutoff = options.rcond == LANEOPS_DEFAULT_RCOND ? std::nullopt : std::optional(options.rcond);
    return PlanLstsq(context, args[0], args[1], cutoff, args[2], args[3]);
  };
  return Phase1(__func__, {{"a", a}, {"b", b}, {"x", x}, {"rank", rank}}, {.rcond = rcond}, workspaceSize, executor,
                planner);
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
