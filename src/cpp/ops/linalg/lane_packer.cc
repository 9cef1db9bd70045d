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
  const auto real_size = static_cast<ptrdiff_t>(SizeOf(RealOf(dtype_)));
  const int64_t row_bytes = BytesFor(1, dense.columns);
  // Rows without padding move as one.
  const int64_t rows_at_once = row_bytes == dense.columns * kernels_.element_bytes ? dense.rows : 1;
  const size_t reals = rows_at_once * dense.columns * (IsComplex(dtype_) ? 2 : 1);
  const auto stride = static_cast<ptrdiff_t>(dense.stride);
  const ptrdiff_t size = kernels_.group_size;
  const auto group_bytes = static_cast<ptrdiff_t>(groups.group_bytes);
  const auto matrices = static_cast<ptrdiff_t>(count);
  const ptrdiff_t in_vectors = reals * real_size >= kMoveVectorBytes ? matrices / size : 0;
  if (packs && matrices % size != 0)
    std::memset(groups.lanes + matrices / size * group_bytes, 0, dense.rows * row_bytes);

  for (int64_t row = 0; row < dense.rows; row += rows_at_once) {
    std::byte* const lanes = groups.lanes + row * row_bytes;
    if (in_vectors > 0) kernels_.transpose({dense.At(row, 0), stride, lanes, group_bytes, in_vectors, reals, packs});
    for (ptrdiff_t group = in_vectors; group * size < matrices; ++group) {
      std::byte* const in_lanes = lanes + group * group_bytes;
      std::byte* const in_rows = dense.At(row, 0) + group * size * stride;
      const auto axis = [packs](size_t length, ptrdiff_t dense_step, ptrdiff_t lane_step) {
        return packs ? MoveAxis{length, dense_step, lane_step} : MoveAxis{length, lane_step, dense_step};
      };
      MoveGrid grid = {static_cast<size_t>(real_size), axis(reals, real_size, real_size * size),
                       axis(std::min(matrices - group * size, size), stride, real_size)};
      if (grid.inner.count < grid.outer.count) std::swap(grid.inner, grid.outer);
      MoveKernels::Get().items(packs ? in_rows : in_lanes, packs ? in_lanes : in_rows, grid);
    }
  }
}

}  // namespace laneops
