// Measures blocks of values, and turns the measures into scales.
#pragma once

#include <cstddef>
#include <cstdint>

namespace laneops {

// Two numbers about the finite values of each block.
struct Measures {
  // Kernels may read and rewrite this many entries past the last.
  static constexpr size_t kSlack = 16;

  Measures operator+(size_t blocks) const { return {first + blocks, second + blocks}; }

  double* first;
  double* second;
};

// Dense values in `lines` lines of `count` runs, each of which lies in the next block.
struct Runs {
  size_t line_length() const { return ((count - 1) * length) + last_length; }

  size_t length;
  size_t last_length;  // of each line's last run, which is no longer than the others
  size_t count;
  size_t lines;
  size_t line_step;  // in blocks: `count`, or 0 if the lines lie in the same ones
};

// How measures become scales. Each is limited to [least, most], and rounded to what its dtype holds.
struct ScaleFormula {
  enum class Form : uint8_t {
    // Of extremes: how far the values reach above zero, and how far below.
    kSymmetric,   // the larger reaches `highest`
    kAsymmetric,  // together they span the codes
    kSigned,      // the larger reaches `lowest`, by a negative scale if need be
    kPowerOfTwo,  // the larger has the exponent of `highest`
    // Of a sum of magnitudes and their count.
    kMean,
  };

  Form form;
  double lowest;  // code
  double highest;
  double centre;  // the zero point, unless the form finds one. -0 changes no sum
  double least;   // scale
  double most;
  double if_zero;       // the scale of a block of zeros
  bool is_fixed_point;  // whether scales are multiples of `least`
  uint64_t dropped;     // the low bits of a float64 that a scale narrower than float32 lacks
  double huge;          // an extreme from which a round trip could overflow
};

struct ScaleKernels {
  static const ScaleKernels& Get();

  // Adds each run to the measures of its block.
  using Measure = void (*)(const std::byte* values, const Runs& runs, Measures measures);
  // Fills whole vectors of results. Returns whether any block is huge.
  using Chooser = bool (*)(const ScaleFormula& formula, Measures measures, size_t count, float* scales,
                           float* zero_points);

  Measure float32_extremes;
  Measure float64_extremes;
  Measure float32_magnitudes;
  Chooser choose;
};

}  // namespace laneops
