#include "ops/linalg/matrix_copy.h"

#include "loops/transfer.h"
#include "ops/linalg/kernels/linalg_kernels.h"

namespace laneops {
namespace {

// The longest row that Clear copies without Transfer.
constexpr int64_t kZeroBytes = 128;

View ViewOf(const Matrices& matrices, int64_t count) {
  const auto size = static_cast<int64_t>(SizeOf(matrices.dtype));
  return {.dtype = matrices.dtype,
          .shape = {count, matrices.rows, matrices.columns},
          .strides = {matrices.stride / size, matrices.row_stride / size, matrices.column_stride / size}};
}

}  // namespace

void Copy(const Matrices& from, const Matrices& to, std::byte* scratch, int64_t count) {
  if (from.empty()) return;
  const auto size = static_cast<int64_t>(SizeOf(from.dtype));
  const bool by_rows = from.columns == 1 || (from.column_stride == size && to.column_stride == size);
  // A small matrix is factored in less time than a few Transfers take to set up.
  if (count == 1 && from.dtype == to.dtype && size >= 4 && by_rows) {
    LinalgKernels::Get().copy_rows(from.origin, from.row_stride, to.origin, to.row_stride, from.rows,
                                   from.columns * size);
  } else {
    Transfer(ViewOf(from, count), from.origin, ViewOf(to, count), to.origin,
             from.dtype == to.dtype ? nullptr : scratch);
  }
}

void Clear(const Matrices& to) {
  alignas(16) std::byte zeros[kZeroBytes] = {};
  const auto size = static_cast<int64_t>(SizeOf(to.dtype));
  Copy({zeros, to.dtype, to.rows, to.columns, 0, to.columns * size <= kZeroBytes ? size : 0}, to, nullptr);
}

}  // namespace laneops
