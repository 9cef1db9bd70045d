#include "loops/reduce/column_folder.h"

#include <cstring>

#include "simd/move_kernels.h"

namespace laneops {
namespace {

constexpr size_t kPackedWidth = FoldBlock::kMaxPackedElements / FoldBlock::kMaxColumnDepth;
constexpr size_t kLeastHalvedDepth = 16;

void Columns(const ColumnFolder& folder, const void* op, const std::byte* in, size_t depth, size_t width,
             ptrdiff_t stride, std::byte* out) {
  const size_t lanes = folder.lanes;
  if (width < lanes) {
    alignas(kMaxVectorBytes) std::byte padded[FoldBlock::kMaxColumnDepth * kMaxVectorBytes];
    folder.pad_rows(in, depth, width, stride, padded);
    return folder.whole_columns(op, padded, depth, lanes, static_cast<ptrdiff_t>(lanes * folder.size / folder.in_size),
                                out);
  }
  const size_t whole = width & -lanes;
  folder.whole_columns(op, in, depth, whole, stride, out);
  if (whole == width) return;
  const size_t last = width - lanes;
  folder.whole_columns(op, in + (last * folder.in_size), depth, lanes, stride, out + (last * folder.size));
}

// Narrow rows without gaps, such as RGB pixels, are folded as fewer and wider ones, whose result is then halved until
// it is one row.
void PackedColumns(const ColumnFolder& folder, const void* op, const std::byte* in, size_t depth, size_t width,
                   std::byte* out) {
  size_t wide = width;
  size_t wide_depth = depth;
  for (; wide < kPackedWidth && wide_depth >= kLeastHalvedDepth; wide_depth /= 2) wide *= 2;
  if (wide == width) return Columns(folder, op, in, depth, width, static_cast<ptrdiff_t>(width), out);

  constexpr size_t kRowBytes = (2 * kPackedWidth * sizeof(uint64_t)) + kPlanePadding;
  const size_t size = folder.size;
  const auto pad = [&](std::byte* end) {
    for (size_t i = 0; i < folder.lanes * size; i += sizeof(uint64_t))
      std::memcpy(end + i, &folder.identity, sizeof(uint64_t));
  };
  alignas(kMaxVectorBytes) std::byte totals[kRowBytes];
  pad(totals + (wide * size));
  Columns(folder, op, in, wide_depth, wide, static_cast<ptrdiff_t>(wide), totals);
  if (const size_t rest = (depth * width) - (wide_depth * wide); rest != 0) {
    alignas(kMaxVectorBytes) std::byte last_row[kRowBytes];
    Columns(folder, op, in + (wide_depth * wide * folder.in_size), 1, rest, 0, last_row);
    pad(last_row + (rest * size));
    folder.merge(last_row, rest, totals);
  }
  for (size_t half = wide / 2; half >= width; half /= 2) folder.merge(totals + (half * size), half, totals);
  std::memcpy(out, totals, width * size);
}

}  // namespace

void ColumnFolder::Fold(const void* op, const std::byte* in, const FoldBlock& block, std::byte* out) const {
  for (size_t i = 0; i < block.outer; ++i, out += block.inner * size) {
    const std::byte* const columns = in + (static_cast<ptrdiff_t>(i * in_size) * block.outer_stride);
    if (block.layout == FoldBlock::Layout::kPackedColumns) {
      PackedColumns(*this, op, columns, block.depth, block.inner, out);
    } else {
      Columns(*this, op, columns, block.depth, block.inner, block.depth_stride, out);
    }
  }
}

}  // namespace laneops
