// The C API's operators as Calls. A default Tensor is passed as null, and a dtype argument defaults to that of `out`.
#pragma once

#include <cstdint>
#include <optional>

#include "support/entry.h"

namespace laneops::test {

using OptionalDType = std::optional<aclDataType>;

Call Sqrt(const Tensor& x, const Tensor& out);
Call InplaceSqrt(const Tensor& x);
Call Cast(const Tensor& x, const Tensor& out, OptionalDType dtype = {});
Call Copy(const Tensor& x, const Tensor& out);
Call Expand(const Tensor& x, const std::optional<Shape>& size, const Tensor& out);

Call Quantize(const Tensor& x, const Tensor& scales, const Tensor& zero_points, int32_t axis, const Tensor& out,
              OptionalDType dtype = {});
Call Dequantize(const Tensor& q, const Tensor& scales, const Tensor& zero_points, int32_t axis, const Tensor& out,
                OptionalDType dtype = {});
Call Calibrate(const Tensor& x, aclDataType dtype, int32_t axis, bool symmetric, const Tensor& scales,
               const Tensor& zero_points);

Call GlobalAveragePool(const Tensor& x, const Tensor& out);
Call Mean(const Tensor& x, const Shape& axes, bool keep_dims, const Tensor& out, OptionalDType dtype = {});

Call LinalgQr(const Tensor& a, int64_t mode, const Tensor& q, const Tensor& r);
Call Qr(const Tensor& a, int64_t mode, bool positive, const Tensor& q, const Tensor& r, const Tensor& permutation);
Call Lstsq(const Tensor& a, const Tensor& b, double rcond, const Tensor& x, const Tensor& rank);

}  // namespace laneops::test
