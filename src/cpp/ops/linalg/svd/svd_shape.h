// The mode of an svd, and the shapes of its results.
#pragma once

#include <algorithm>
#include <cstdint>

#include "ops/linalg/family.h"
#include "ops/linalg/matrix_shape.h"
#include "runtime/check.h"

namespace laneops {

inline constexpr const char* kSvdModes[] = {"reduced", "complete", "values"};
inline constexpr AttrParam kSvdAttrs[] = {attr::Choice("mode", kSvdModes)};

struct SvdShape : MatrixShape {
  SvdShape(Check& check, const Operand& a, const Call& call)
      : MatrixShape(check, a), mode(static_cast<SvdMode>(call.attr(0).integer())) {}

  bool has_vectors() const { return mode != SvdMode::kValues; }
  int64_t values() const { return std::min(rows, columns); }
  int64_t Vectors(int64_t length) const { return mode == SvdMode::kComplete ? length : values(); }

  SvdMode mode;
};

}  // namespace laneops
