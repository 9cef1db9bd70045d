// The checks of scales, zero points and blocks, for every operator that takes or makes them.
#pragma once

#include "ops/quantization/blocks.h"
#include "ops/quantization/formula.h"
#include "runtime/check.h"

namespace laneops {

inline constexpr DTypeSet kCodeDTypes = cann::kSmallIntegers | kFloat8s | kPackedDTypes;
inline constexpr DTypeSet kScaleDTypes = kFloats | DTypeSet{kFloat8E8M0};
inline constexpr DTypeSet kZeroPointDTypes = kRealDTypes | DTypeSet{kInt4, kUint4};

// The blocks that a tensor is divided into.
struct Blocking {
  // `size` has one entry for each axis of `x`, or else one, along `axis` or the last.
  static Blocking Checked(Check& check, const Operand& x, DimSpan size, const Attr& axis = {});
  // A block for each index of `axis`, or one in all if that is negative.
  static Blocking Slices(const Dims& shape, int axis);

  // The loop over the leading axes that no block spans.
  Cut cut() const;

  // Checks scales and zero points, which may be absent, against the blocks.
  void CheckParameters(Check& check, const Operand& scales, const Operand& zero_points) const;
  // Only for parameters that have passed: an element for each block, or a single one.
  BlockScaling With(const Operand& scales, const Operand& zero_points) const;

  Dims block;       // cut down to the tensor's lengths, but at least 1
  Dims counts;      // of blocks, along each axis
  int vector_axis;  // the one that parameters of rank 1 run along
};

// The parameters of quantize and dequantize: per tensor, per index of an axis, or per block.
class CheckedScaling {
 public:
  // Takes the scales and the zero points of `x` from `check`. With `cann_shapes`, they must be vectors of one length.
  CheckedScaling(Check& check, const Operand& x, const Attr& axis, const Attr& block_size, bool cann_shapes);

  // Ends phase 1 of an operator whose tensors are `x`, these two and `out`.
  Planned Finish(Check& check, const Operand& out, FunctionRef<Formula()> formula) const;

  const Operand& scales;
  const Operand& zero_points;

 private:
  void CheckVectors(Check& check, const Attr& axis, bool cann_shapes);

  const Operand& x_;
  bool has_blocks_;
  Blocking blocking_;
};

// Quantizes or dequantizes by slices or by blocks, in the loop that suits them. The operands are `x`, the scales, the
// zero points and `out`.
PlanPtr PlanScaling(const View& x, const BlockScaling& scaling, const Formula& formula, const View& out, int threads);

}  // namespace laneops
