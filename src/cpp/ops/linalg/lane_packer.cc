#include "ops/linalg/lane_packer.h"

#include <algorithm>
#include <cstring>

#include "ops/linalg/matrix_copy.h"
#include "simd/move_kernels.h"

namespace laneops {

void LanePacker::Pack(const Matrices& from, int64_t count, const LaneGroups& to) const {
  if (from.empty()) return;
  if (from.IsDense(dtype_)) return Transpose(from, count, to, /*packs=*/true);
  const Matrices dense = Matrices::Dense(to.staging, dtype_, from.rows, from.columns);
  Copy(from, dense, to.scratch, count);
  Transpose(dense, count, to, /*packs=*/true);
}

void LanePacker::Unpack(const LaneGroups& from, const Matrices& to, int64_t count) const {
  if (to.empty()) return;
  if (to.IsDense(dtype_)) return Transpose(to, count, from, /*packs=*/false);
  if (to.dtype == kInt32 && to.rows * to.columns == 1 && RealOf(dtype_) == kFloat64)
    return UnpackCounts(from, to, count);
  const Matrices dense = Matrices::Dense(from.staging, dtype_, to.rows, to.columns);
  Transpose(dense, count, from, /*packs=*/false);
  Copy(dense, to, from.scratch, count);
}

// One number for each matrix is not worth setting up a conversion.
void LanePacker::UnpackCounts(const LaneGroups& from, const Matrices& to, int64_t count) const {
  std::byte* entry = to.origin;
  for (const std::byte* lanes = from.lanes; count > 0; lanes += from.group_bytes) {
    for (int lane = 0; lane < kernels_.group_size && count > 0; ++lane, --count, entry += to.stride) {
      const auto value = static_cast<int32_t>(reinterpret_cast<const double*>(lanes)[lane]);
      std::memcpy(entry, &value, sizeof value);
    }
  }
}

// A BoxCopy could do this, but would be planned anew for every group, however small.
void LanePacker::Transpose(const Matrices& dense, int64_t count, const LaneGroups& groups, bool packs) const {
  const size_t real_size = SizeOf(RealOf(dtype_));
  const auto step = static_cast<ptrdiff_t>(real_size);
  const int64_t row_bytes = BytesFor(1, dense.columns);
  // Rows without padding move as one.
  const int64_t rows_at_once = row_bytes == dense.columns * kernels_.element_bytes ? dense.rows : 1;
  const size_t reals = rows_at_once * dense.columns * (IsComplex(dtype_) ? 2 : 1);
  const ptrdiff_t lane_step = step * kernels_.group_size;
  const auto stride = static_cast<ptrdiff_t>(dense.stride);
  MoveGrid grid = packs ? MoveGrid{real_size, {0, stride, step}, {reals, step, lane_step}}
                        : MoveGrid{real_size, {reals, lane_step, step}, {0, step, stride}};
  size_t& matrices = packs ? grid.inner.count : grid.outer.count;
  const MoveKernels& kernels = MoveKernels::Get();

  std::byte* lanes = groups.lanes;
  for (int64_t first = 0; first < count; first += kernels_.group_size, lanes += groups.group_bytes) {
    matrices = std::min<int64_t>(count - first, kernels_.group_size);
    if (packs && count - first < kernels_.group_size) std::memset(lanes, 0, dense.rows * row_bytes);
    const bool fills_vectors = std::min(matrices, reals) * real_size >= kMoveVectorBytes;
    for (int64_t row = 0; row < dense.rows; row += rows_at_once) {
      std::byte* const in_lanes = lanes + row * row_bytes;
      std::byte* const in_rows = dense.At(row, 0) + first * stride;
      (fills_vectors ? kernels.transpose : kernels.items)(packs ? in_rows : in_lanes, packs ? in_lanes : in_rows, grid);
    }
  }
}

}  // namespace laneops
