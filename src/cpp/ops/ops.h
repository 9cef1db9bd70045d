// Phase 1 of every operator. Each Arg is an operand of the executor, numbered in the order given here.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/call.h"

namespace laneops {

Planned PlanSqrt(const Context& context, const Arg& x, const Arg& out);
// `x` is both operand 0 and operand 1.
Planned PlanSqrtInPlace(const Context& context, const Arg& x);

// The dtype to cast to is `out.dtype`.
Planned PlanCast(const Context& context, const Arg& x, const Arg& out);
Planned PlanCopy(const Context& context, const Arg& x, const Arg& out);
// `size` is nullopt when the caller passed null.
Planned PlanExpand(const Context& context, const Arg& x, std::optional<DimSpan> size, const Arg& out);

Planned PlanQuantize(const Context& context, const Arg& x, const Arg& scales, const Arg& zero_points,
                     std::optional<int64_t> axis, const Arg& out);
// `q_dtype`, if given, must be the dtype of `q`.
Planned PlanDequantize(const Context& context, const Arg& q, const Arg& scales, const Arg& zero_points,
                       std::optional<int64_t> axis, std::optional<DType> q_dtype, const Arg& out);

struct CalibrateOptions {
  DType dtype = kInt8;
  std::optional<int64_t> axis;
  std::optional<bool> symmetric;
};
// A symmetric calibration infers no `zero_points`, and fills given ones with 0.
Planned PlanCalibrate(const Context& context, const Arg& x, const CalibrateOptions& options, const Arg& scales,
                      const Arg& zero_points);

Planned PlanGlobalAveragePool(const Context& context, const Arg& x, const Arg& out);

struct MeanOptions {
  DimSpan axes;  // empty means all
  bool keep_dims = false;
  // aclnnMean's `dtype`, which may differ from that of `out`. It is checked, but the result is rounded only once.
  std::optional<DType> intermediate;
};
Planned PlanMean(const Context& context, const Arg& x, const MeanOptions& options, const Arg& out);

enum class QrMode : int64_t { kReduced = 0, kComplete = 1, kR = 2 };
struct QrOptions {
  QrMode mode = QrMode::kReduced;  // any other value is refused
  bool positive = false;
  bool pivoting = false;
};
// In mode kR, `q` has shape [0]. `permutation` is present only with pivoting.
Planned PlanQr(const Context& context, const Arg& a, const QrOptions& options, const Arg& q, const Arg& r,
               const Arg& permutation);

// Where outputs are not inferred, `rank` may be absent.
Planned PlanLstsq(const Context& context, const Arg& a, const Arg& b, std::optional<double> rcond, const Arg& x,
                  const Arg& rank);

}  // namespace laneops
