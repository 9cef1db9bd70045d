// Sums of squares, and the statistics that follow from them.
#pragma once

#include <cstddef>

#include "core/dtype.h"
#include "loops/reduce/fold.h"

namespace laneops {

// The planes that describe some rows. Each element x of a row counts as x * scale + shift + rest.
struct MomentPlanes {
  size_t count;
  std::byte* scales;   // powers of two
  std::byte* shifts;   // minus the mean, rounded
  std::byte* rests;    // what that rounding lost, where it matters
  std::byte* squares;  // summed
};

// `length` is that of a row.
struct MomentKernels {
  struct OfType {
    FoldKernel sum_squares;
    // Whether any mean is so far from zero that its rounding shows.
    bool (*has_large_mean)(const MomentPlanes& rows, double length);
    // Sets the rests from the sums of the shifted elements, and takes them out of the squares. Where that would cancel
    // too much and `may_shift`, it improves the shift instead, and returns true: the rows must be summed again.
    bool (*correct)(const MomentPlanes& rows, const void* sums, double length, bool may_shift);
    // Sets the scales, and returns whether any is not 1: the squares overflowed, or underflowed and are not hidden by
    // the `floor` that will be added to their mean.
    bool (*choose_scales)(const MomentPlanes& rows, double floor);

    void (*norms)(const MomentPlanes& rows, double factor, void* out);
    // (squares + addend) / divisor
    void (*variances)(const MomentPlanes& rows, double addend, double divisor, void* out);
    // The norms of the scaled rows, but 1 for 0.
    void (*divisors)(const MomentPlanes& rows, void* out);
    // What the scaled and shifted rows are multiplied by, and then have added, to be standardized.
    void (*standardizers)(const MomentPlanes& rows, double length, double epsilon, void* factors, void* addends);
    // The means, and the `factors` in place, in the units of the input.
    void (*unscale)(const MomentPlanes& rows, void* means, void* factors);
  };

  static const MomentKernels& Get();
  static const OfType& Of(DType dtype) { return dtype == kFloat64 ? Get().float64 : Get().float32; }

  OfType float32;
  OfType float64;
};

}  // namespace laneops
