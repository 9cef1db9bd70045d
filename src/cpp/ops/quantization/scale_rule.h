// How the values of a block or a slice decide its scale and zero point.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "ops/quantization/scale_kernels.h"

namespace laneops {

// The fraction bits of the dtypes that values and scales have.
constexpr int FractionOf(DType dtype) {
  if (dtype == kFloat64) return 52;
  if (dtype == kFloat32) return 23;
  if (dtype == kFloat16) return 10;
  return dtype == kBFloat16 ? 7 : 0;
}

struct ScaleRule {
  struct DTypes {
    DType values;
    DType codes;
    DType scales;
  };

  // Asymmetric rules are for integers of 4 or 8 bits.
  static ScaleRule Calibrating(const DTypes& dtypes, bool symmetric);
  // The same, but that symmetric 4-bit integers use all sixteen codes, those of uint4 about the zero point 8.
  static ScaleRule Compressing(const DTypes& dtypes, bool symmetric);

  bool is_asymmetric() const { return formula.form == ScaleFormula::Form::kAsymmetric; }

  // Gives float32 values that the scales' dtype holds exactly. Both arrays have room for whole vectors.
  void Choose(Measures measures, size_t count, float* scales, float* zero_points) const;

  DTypes dtypes;
  DType measured;  // what `measure` reads the values as
  ScaleKernels::Measure measure;
  uint8_t unmeasured = 0;  // the byte that measures are filled with at first
  ScaleKernels::Chooser choose;
  ScaleFormula formula;
};

}  // namespace laneops
