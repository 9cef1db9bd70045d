#include "ops/linalg/matrix_copy.h"

#include <algorithm>
#include <cstring>

#include "loops/cast_steps.h"
#include "loops/transfer.h"
#include "ops/linalg/kernels/linalg_kernels.h"
#include "simd/move_kernels.h"

namespace laneops {
namespace {

// A matrix that has at most these entries, or a side this short, is copied without tiles.
constexpr int64_t kDirectEntries = 4096;
constexpr size_t kDirectSide = 32;
constexpr int64_t kShortRowBytes = 128;

View ViewOf(const Matrices& matrices, int64_t count) {
  const auto size = static_cast<int64_t>(SizeOf(matrices.dtype));
  return {.dtype = matrices.dtype,
          .shape = {count, matrices.rows, matrices.columns},
          .strides = {matrices.stride / size, matrices.row_stride / size, matrices.column_stride / size}};
}

// Takes the shorter way where there is one: a small matrix is factored in less time than a few Transfers take to set
// up.
bool CopyDirectly(const Matrices& from, const Matrices& to) {
  const auto size = static_cast<int64_t>(SizeOf(from.dtype));
  if (from.dtype != to.dtype || size < 4) return false;
  const auto axis = [](int64_t count, int64_t from_stride, int64_t to_stride) {
    return MoveAxis{static_cast<size_t>(count), static_cast<ptrdiff_t>(from_stride), static_cast<ptrdiff_t>(to_stride)};
  };
  // The inner loop follows the memory of `to`.
  const bool by_columns = to.row_stride == size && from.rows > 1 && (to.column_stride != size || from.columns == 1);
  const MoveAxis down = axis(from.rows, from.row_stride, to.row_stride);
  const MoveAxis across = axis(from.columns, from.column_stride, to.column_stride);
  const MoveGrid grid = {static_cast<size_t>(size), by_columns ? down : across, by_columns ? across : down};
  const auto& [item, inner, outer] = grid;
  if (inner.count == 1 || (inner.from == size && inner.to == size)) {
    LinalgKernels::Get().copy_rows(from.origin, outer.from, to.origin, outer.to, outer.count, inner.count * item);
    return true;
  }
  const size_t shorter_side = std::min(inner.count, outer.count);
  if (from.rows * from.columns > kDirectEntries && shorter_side > kDirectSide) return false;
  const bool transposes =
      outer.from == size && inner.to == size && size <= 8 && shorter_side * item >= kMoveVectorBytes;
  (transposes ? MoveKernels::Get().transpose : MoveKernels::Get().items)(from.origin, to.origin, grid);
  return true;
}

// The same for a cast of one step between matrices that follow each other without gaps.
bool CastDirectly(const Matrices& from, const Matrices& to, int64_t count) {
  const int64_t entries = from.rows * from.columns;
  const auto is_gapless = [&](const Matrices& run) {
    const auto size = static_cast<int64_t>(SizeOf(run.dtype));
    return run.IsDense(run.dtype) && (count == 1 || run.stride == entries * size);
  };
  if (CastKeepsBits(from.dtype, to.dtype) || !is_gapless(from) || !is_gapless(to)) return false;
  const CastStep step = FirstCastStep(from.dtype, to.dtype);
  if (step.result == to.dtype) step.kernel(from.origin, to.origin, static_cast<size_t>(entries * count));
  return step.result == to.dtype;
}

void Fill(const Matrices& to, int byte) {
  const auto size = static_cast<int64_t>(SizeOf(to.dtype));
  if (to.column_stride == size && to.columns * size > kShortRowBytes) {
    for (int64_t row = 0; row < to.rows; ++row) std::memset(to.At(row, 0), byte, to.columns * size);
    return;
  }
  alignas(16) std::byte pattern[kShortRowBytes];
  std::memset(pattern, byte, sizeof pattern);
  Copy({pattern, to.dtype, to.rows, to.columns, 0, to.columns * size <= kShortRowBytes ? size : 0}, to, nullptr);
}

}  // namespace

void Copy(const Matrices& from, const Matrices& to, std::byte* scratch, int64_t count) {
  if (from.empty() || (count == 1 && CopyDirectly(from, to)) || CastDirectly(from, to, count)) return;
  Transfer(ViewOf(from, count), from.origin, ViewOf(to, count), to.origin, from.dtype == to.dtype ? nullptr : scratch);
}

void Clear(const Matrices& to) { Fill(to, 0); }

// Ones throughout are a NaN in each floating dtype of 16 bits or more.
void FillNaN(const Matrices& to) { Fill(to, 0xFF); }

}  // namespace laneops
