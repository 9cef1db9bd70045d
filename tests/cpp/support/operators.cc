#include "support/operators.h"

#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_copy.h"
#include "aclnnop/aclnn_expand.h"
#include "aclnnop/aclnn_global_average_pool.h"
#include "aclnnop/aclnn_linalg_qr.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_quantize.h"
#include "aclnnop/aclnn_sqrt.h"

namespace laneops::test {

Call Sqrt(const Tensor& x, const Tensor& out) { return CALL(aclnnSqrt, x, Out(out)); }

Call InplaceSqrt(const Tensor& x) { return CALL(aclnnInplaceSqrt, Out(x)); }

Call Cast(const Tensor& x, const Tensor& out, OptionalDType dtype) {
  return CALL(aclnnCast, x, dtype.value_or(out.dtype()), Out(out));
}

Call Copy(const Tensor& x, const Tensor& out) { return CALL(aclnnInplaceCopy, Out(out), x); }

Call Expand(const Tensor& x, const std::optional<Shape>& size, const Tensor& out) {
  return CALL(aclnnExpand, x, size, Out(out));
}

Call Quantize(const Tensor& x, const Tensor& scales, const Tensor& zero_points, int32_t axis, const Tensor& out,
              OptionalDType dtype) {
  return CALL(aclnnQuantize, x, scales, zero_points, dtype.value_or(out.dtype()), axis, Out(out));
}

Call Dequantize(const Tensor& q, const Tensor& scales, const Tensor& zero_points, int32_t axis, const Tensor& out,
                OptionalDType dtype) {
  return CALL(laneopsDequantize, q, scales, zero_points, dtype.value_or(out.dtype()), axis, Out(out));
}

Call Calibrate(const Tensor& x, aclDataType dtype, int32_t axis, bool symmetric, const Tensor& scales,
               const Tensor& zero_points) {
  return CALL(laneopsCalibrate, x, dtype, axis, symmetric, Out(scales), Out(zero_points));
}

Call GlobalAveragePool(const Tensor& x, const Tensor& out) { return CALL(aclnnGlobalAveragePool, x, Out(out)); }

Call Mean(const Tensor& x, const Shape& axes, bool keep_dims, const Tensor& out, OptionalDType dtype) {
  return CALL(aclnnMean, x, axes, keep_dims, dtype.value_or(out.dtype()), Out(out));
}

Call LinalgQr(const Tensor& a, int64_t mode, const Tensor& q, const Tensor& r) {
  return CALL(aclnnLinalgQr, a, mode, Out(q), Out(r));
}

Call Qr(const Tensor& a, int64_t mode, bool positive, const Tensor& q, const Tensor& r, const Tensor& permutation) {
  return CALL(laneopsQr, a, mode, positive, Out(q), Out(r), Out(permutation));
}

Call Lstsq(const Tensor& a, const Tensor& b, double rcond, const Tensor& x, const Tensor& rank) {
  return CALL(laneopsLstsq, a, b, rcond, Out(x), Out(rank));
}

}  // namespace laneops::test
