#include "aclnn/errors.h"
#include "aclnn/phases.h"
#include "aclnn/settings.h"
#include "aclnnop/aclnn_amax.h"
#include "aclnnop/aclnn_amin.h"
#include "aclnnop/aclnn_argmax.h"
#include "aclnnop/aclnn_argmin.h"
#include "aclnnop/aclnn_global_average_pool.h"
#include "aclnnop/aclnn_layer_norm.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_norm.h"
#include "aclnnop/aclnn_reduce_sum.h"
#include "aclnnop/aclnn_rms_norm.h"
#include "aclnnop/aclnn_softmax.h"
#include "aclnnop/aclnn_topk.h"
#include "aclnnop/aclnn_var.h"
#include "laneops/laneops.h"
#include "ops/movement/family.h"
#include "ops/reduction/family.h"

using namespace laneops;

LANEOPS_ENTRY(aclnnGlobalAveragePool, const aclTensor* self, aclTensor* out) {
  return Phase1(LANEOPS_HERE, kGlobalAveragePool, {{"self", self}, {"out", out}});
}

LANEOPS_ENTRY(aclnnMean, const aclTensor* self, const aclIntArray* dim, bool keepDim, aclDataType dtype,
              aclTensor* out) {
  if (dim == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "dim");
  return Phase1(LANEOPS_HERE, kMean, {{"self", self}, {"out", out}}, {AttrOf(dim), keepDim, AttrOf(dtype)});
}

LANEOPS_ENTRY(aclnnMeanV2, const aclTensor* self, const aclIntArray* dim, bool keepDim, bool noopWithEmptyAxes,
              aclTensor* out) {
  if (dim == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "dim");
  Context context;
  if (CurrentContext(context).ok() && context.chip != kGeneric && self != nullptr && out != nullptr &&
      self->layout.dtype != out->layout.dtype) {
    return Refuse(
        ACLNN_ERR_PARAM_INVALID, __func__, "out has dtype {}; expected {}, that of self, on {}",
        {static_cast<DType>(out->layout.dtype), static_cast<DType>(self->layout.dtype), NameOf(context.chip)});
  }
  if (noopWithEmptyAxes && dim->values.size() == 0) {
    return Phase1(LANEOPS_HERE, kCast, {{"self", self, &kMeanInputs}, {"out", out}});
  }
  return Phase1(LANEOPS_HERE, kMean, {{"self", self}, {"out", out}}, {AttrOf(dim), keepDim});
}

LANEOPS_ENTRY(aclnnReduceSum, const aclTensor* self, const aclIntArray* dims, bool keepDims, aclDataType dtype,
              const aclTensor* out) {
  if (dims == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "dims");
  return Phase1(LANEOPS_HERE, kSum, {{"self", self}, {"out", out}}, {AttrOf(dims), keepDims, AttrOf(dtype), true});
}

LANEOPS_ENTRY(aclnnAmax, const aclTensor* self, const aclIntArray* dim, bool keepDim, const aclTensor* out) {
  if (dim == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "dim");
  return Phase1(LANEOPS_HERE, kMax, {{"self", self}, {"out", out}}, {AttrOf(dim), keepDim});
}

LANEOPS_ENTRY(aclnnAmin, const aclTensor* self, const aclIntArray* dim, bool keepDim, const aclTensor* out) {
  if (dim == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "dim");
  return Phase1(LANEOPS_HERE, kMin, {{"self", self}, {"out", out}}, {AttrOf(dim), keepDim});
}

LANEOPS_ENTRY(aclnnArgMax, const aclTensor* self, int64_t dim, bool keepdim, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kArgMax, {{"self", self}, {"out", out}}, {dim, keepdim});
}

LANEOPS_ENTRY(aclnnArgMin, const aclTensor* self, int64_t dim, bool keepdim, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kArgMin, {{"self", self}, {"out", out}}, {dim, keepdim});
}

LANEOPS_ENTRY(aclnnVar, const aclTensor* self, const aclIntArray* dim, bool unbiased, bool keepdim,
              const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kVariance, {{"self", self}, {"out", out}}, {AttrOf(dim), keepdim, unbiased ? 1.0 : 0.0});
}

LANEOPS_ENTRY(aclnnVarCorrection, const aclTensor* self, const aclIntArray* dim, int64_t correction, bool keepdim,
              const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kVariance, {{"self", self}, {"out", out}},
                {AttrOf(dim), keepdim, static_cast<double>(correction), true});
}

LANEOPS_ENTRY(aclnnNorm, const aclTensor* self, const aclScalar* p, const aclIntArray* dim, bool keepdim,
              const aclTensor* out) {
  if (dim == nullptr) return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "dim");
  return Phase1(LANEOPS_HERE, kPNorm, {{"self", self}, {"out", out}}, {AttrOf(dim), keepdim, AttrOf(p)});
}

LANEOPS_ENTRY(aclnnSoftmax, const aclTensor* self, int64_t dim, const aclTensor* out) {
  return Phase1(LANEOPS_HERE, kSoftmax, {{"self", self}, {"out", out}}, {dim});
}

LANEOPS_ENTRY(aclnnTopk, const aclTensor* self, int64_t k, int64_t dim, bool largest, bool /*sorted*/,
              const aclTensor* valuesOut, const aclTensor* indicesOut) {
  return Phase1(LANEOPS_HERE, kTopK, {{"self", self}, {"valuesOut", valuesOut}, {"indicesOut", indicesOut}},
                {k, dim, largest});
}

LANEOPS_ENTRY(aclnnLayerNorm, const aclTensor* input, const aclIntArray* normalizedShape, const aclTensor* weight,
              const aclTensor* bias, double eps, const aclTensor* out, const aclTensor* meanOut,
              const aclTensor* rstdOut) {
  return Phase1(
      LANEOPS_HERE, kCannLayerNorm,
      {{"input", input}, {"weight", weight}, {"bias", bias}, {"out", out}, {"meanOut", meanOut}, {"rstdOut", rstdOut}},
      {eps, AttrOf(normalizedShape)});
}

LANEOPS_ENTRY(aclnnFastLayerNorm, const aclTensor* input, const aclIntArray* normalizedShape, const aclTensor* weight,
              const aclTensor* bias, double eps, const aclTensor* out, const aclTensor* meanOut,
              const aclTensor* rstdOut) {
  return Phase1(
      LANEOPS_HERE, kCannFastLayerNorm,
      {{"input", input}, {"weight", weight}, {"bias", bias}, {"out", out}, {"meanOut", meanOut}, {"rstdOut", rstdOut}},
      {eps, AttrOf(normalizedShape)});
}

LANEOPS_ENTRY(aclnnLayerNormWithImplMode, const aclTensor* input, const aclIntArray* normalizedShape,
              const aclTensor* weight, const aclTensor* bias, double eps, const aclTensor* out,
              const aclTensor* meanOut, const aclTensor* rstdOut, int32_t implMode) {
  return Phase1(
      LANEOPS_HERE, kCannLayerNorm,
      {{"input", input}, {"weight", weight}, {"bias", bias}, {"out", out}, {"meanOut", meanOut}, {"rstdOut", rstdOut}},
      {eps, AttrOf(normalizedShape), implMode});
}

LANEOPS_ENTRY(aclnnRmsNorm, const aclTensor* x, const aclTensor* gamma, double epsilon, const aclTensor* yOut,
              const aclTensor* rstdOut) {
  return Phase1(LANEOPS_HERE, kCannRmsNorm, {{"x", x}, {"gamma", gamma}, {"yOut", yOut}, {"rstdOut", rstdOut}},
                {epsilon});
}

LANEOPS_ENTRY(laneopsNormalize, const aclTensor* x, int64_t axis, aclTensor* out) {
  return Phase1(LANEOPS_HERE, kNormalize, {{"x", x}, {"out", out}}, {axis});
}
