#include "ops/linalg/matrix_copy.h"

#include <algorithm>
#include <cstring>

#include "loops/transfer.h"
#include "ops/linalg/kernels/linalg_kernels.h"
#include "simd/move_kernels.h"

namespace laneops {
namespace {

// A matrix that has at most these entries, or a side this short, is copied without tiles.
constexpr int64_t kDirectEntries = 4096;
constexpr int64_t kDirectSide = 32;
constexpr int64_t kShortRowBytes = 128;

View ViewOf(const Matrices& matrices, int64_t count) {
  const auto size = static_cast<int64_t>(SizeOf(matrices.dtype));
  return {.dtype = matrices.dtype,
          .shape = {count, matrices.rows, matrices.columns},
          .strides = {matrices.stride / size, matrices.row_stride / size, matrices.column_stride / size}};
}

// Takes the shorter way where there is one: a small matrix is factored in less time than a few Transfers take to set
// up.
bool CopyDirectly(Matrices from, Matrices to) {
  const auto size = static_cast<int64_t>(SizeOf(from.dtype));
  if (from.dtype != to.dtype || size < 4) return false;
  if (to.row_stride == size && from.rows > 1 && (to.column_stride != size || from.columns == 1)) {
    from = from.Transposed();
    to = to.Transposed();
  }
  if (from.columns == 1 || (from.column_stride == size && to.column_stride == size)) {
    LinalgKernels::Get().copy_rows(from.origin, from.row_stride, to.origin, to.row_stride, from.rows,
                                   from.columns * size);
    return true;
  }
  if (from.rows * from.columns > kDirectEntries && std::min(from.rows, from.columns) > kDirectSide) return false;
  const auto axis = [](int64_t count, int64_t from_stride, int64_t to_stride) {
    return MoveAxis{static_cast<size_t>(count), static_cast<ptrdiff_t>(from_stride), static_cast<ptrdiff_t>(to_stride)};
  };
  const bool transposes = from.row_stride == size && to.column_stride == size && size <= 8 &&
                          std::min(from.rows, from.columns) * size >= int64_t{kMoveVectorBytes};
  const MoveKernels& move = MoveKernels::Get();
  (transposes ? move.transpose : move.items)(
      from.origin, to.origin,
      {static_cast<size_t>(size), axis(from.columns, from.column_stride, to.column_stride),
       axis(from.rows, from.row_stride, to.row_stride)});
  return true;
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
  if (from.empty() || (count == 1 && CopyDirectly(from, to))) return;
  Transfer(ViewOf(from, count), from.origin, ViewOf(to, count), to.origin, from.dtype == to.dtype ? nullptr : scratch);
}

void Clear(const Matrices& to) { Fill(to, 0); }

// Ones throughout are a NaN in each floating dtype of 16 bits or more.
void FillNaN(const Matrices& to) { Fill(to, 0xFF); }

}  // namespace laneops
