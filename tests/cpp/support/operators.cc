#include "support/operators.h"

#include <memory>

#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_copy.h"
#include "aclnnop/aclnn_expand.h"
#include "aclnnop/aclnn_global_average_pool.h"
#include "aclnnop/aclnn_linalg_qr.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_quantize.h"
#include "aclnnop/aclnn_sqrt.h"

namespace laneops::test {
namespace {

using IntArray = std::shared_ptr<aclIntArray>;

IntArray MakeIntArray(const std::optional<Shape>& values) {
  return {values ? aclCreateIntArray(values->data(), values->size()) : nullptr, aclDestroyIntArray};
}

aclIntArray* Unwrap(const IntArray& array) { return array.get(); }
auto Unwrap(auto argument) { return argument; }

// The Call's own tensors keep the handles among `arguments` alive.
auto Bind(auto phase1, auto... arguments) {
  return [=](uint64_t* size, aclOpExecutor** executor) { return phase1(Unwrap(arguments)..., size, executor); };
}

}  // namespace

Call Sqrt(const Tensor& x, const Tensor& out) {
  return {Bind(aclnnSqrtGetWorkspaceSize, x.handle(), out.handle()), aclnnSqrt, {x}, {out}};
}

Call InplaceSqrt(const Tensor& x) {
  return {Bind(aclnnInplaceSqrtGetWorkspaceSize, x.handle()), aclnnInplaceSqrt, {}, {x}};
}

Call Cast(const Tensor& x, const Tensor& out, OptionalDType dtype) {
  return {
      Bind(aclnnCastGetWorkspaceSize, x.handle(), dtype.value_or(out.dtype()), out.handle()), aclnnCast, {x}, {out}};
}

Call Copy(const Tensor& x, const Tensor& out) {
  return {Bind(aclnnInplaceCopyGetWorkspaceSize, out.handle(), x.handle()), aclnnInplaceCopy, {x}, {out}};
}

Call Expand(const Tensor& x, const std::optional<Shape>& size, const Tensor& out) {
  return {Bind(aclnnExpandGetWorkspaceSize, x.handle(), MakeIntArray(size), out.handle()), aclnnExpand, {x}, {out}};
}

Call Quantize(const Tensor& x, const Tensor& scales, const Tensor& zero_points, int32_t axis, const Tensor& out,
              OptionalDType dtype) {
  const auto phase1 = Bind(aclnnQuantizeGetWorkspaceSize, x.handle(), scales.handle(), zero_points.handle(),
                           dtype.value_or(out.dtype()), axis, out.handle());
  return {phase1, aclnnQuantize, {x, scales, zero_points}, {out}};
}

Call Dequantize(const Tensor& q, const Tensor& scales, const Tensor& zero_points, int32_t axis, const Tensor& out,
                OptionalDType dtype) {
  const auto phase1 = Bind(laneopsDequantizeGetWorkspaceSize, q.handle(), scales.handle(), zero_points.handle(),
                           dtype.value_or(out.dtype()), axis, out.handle());
  return {phase1, laneopsDequantize, {q, scales, zero_points}, {out}};
}

Call Calibrate(const Tensor& x, aclDataType dtype, int32_t axis, bool symmetric, const Tensor& scales,
               const Tensor& zero_points) {
  const auto phase1 =
      Bind(laneopsCalibrateGetWorkspaceSize, x.handle(), dtype, axis, symmetric, scales.handle(), zero_points.handle());
  return {phase1, laneopsCalibrate, {x}, {scales, zero_points}};
}

Call GlobalAveragePool(const Tensor& x, const Tensor& out) {
  return {Bind(aclnnGlobalAveragePoolGetWorkspaceSize, x.handle(), out.handle()), aclnnGlobalAveragePool, {x}, {out}};
}

Call Mean(const Tensor& x, const Shape& axes, bool keep_dims, const Tensor& out, OptionalDType dtype) {
  const auto phase1 = Bind(aclnnMeanGetWorkspaceSize, x.handle(), MakeIntArray(axes), keep_dims,
                           dtype.value_or(out.dtype()), out.handle());
  return {phase1, aclnnMean, {x}, {out}};
}

Call LinalgQr(const Tensor& a, int64_t mode, const Tensor& q, const Tensor& r) {
  return {Bind(aclnnLinalgQrGetWorkspaceSize, a.handle(), mode, q.handle(), r.handle()), aclnnLinalgQr, {a}, {q, r}};
}

Call Qr(const Tensor& a, int64_t mode, bool positive, const Tensor& q, const Tensor& r, const Tensor& permutation) {
  const auto phase1 =
      Bind(laneopsQrGetWorkspaceSize, a.handle(), mode, positive, q.handle(), r.handle(), permutation.handle());
  return {phase1, laneopsQr, {a}, {q, r, permutation}};
}

Call Lstsq(const Tensor& a, const Tensor& b, double rcond, const Tensor& x, const Tensor& rank) {
  const auto phase1 = Bind(laneopsLstsqGetWorkspaceSize, a.handle(), b.handle(), rcond, x.handle(), rank.handle());
  return {phase1, laneopsLstsq, {a, b}, {x, rank}};
}

}  // namespace laneops::test
