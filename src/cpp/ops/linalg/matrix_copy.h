// Copies between strided matrices.
#pragma once

#include <cstddef>
#include <cstdint>

#include "loops/matrices.h"

namespace laneops {

// Copies `count` matrices of one shape. `scratch` is that of Transfer, for when the dtypes differ.
void Copy(const Matrices& from, const Matrices& to, std::byte* scratch, int64_t count = 1);

// These set every entry of the first matrix.
void Clear(const Matrices& to);
void FillNaN(const Matrices& to);

}  // namespace laneops
