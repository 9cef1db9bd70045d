#include "ops/products/factor_readers.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/arithmetic.h"
#include "loops/box_copy.h"
#include "ops/products/code_kernels.h"

namespace laneops::products {
namespace {

LANEOPS_ONE_COPY Dims LastTwo(const Dims& dims) { return {dims[dims.size() - 2], dims.back()}; }
LANEOPS_ONE_COPY View MatrixOf(const View& view) { return {view.dtype, LastTwo(view.shape), LastTwo(view.strides)}; }

LANEOPS_ONE_COPY Box BoxOf(IndexRange rows, IndexRange columns, bool swaps = false) {
  if (swaps) std::swap(rows, columns);
  return {{static_cast<int64_t>(rows.first), static_cast<int64_t>(columns.first)},
          {static_cast<int64_t>(rows.count), static_cast<int64_t>(columns.count)}};
}

IndexRange BlocksOf(IndexRange elements, size_t block) {
  const size_t first = elements.first / block;
  return {first, ((elements.end() - 1) / block) + 1 - first};
}

size_t BytesOf(size_t count, DType dtype) { return CeilDiv(count, static_cast<size_t>(ElementsPerByte(dtype))); }
size_t PaddedBytesOf(size_t count, DType dtype) {
  return RoundUp(BytesOf(count, dtype), CodeKernels::Get().step_bytes);
}

}  // namespace

ValueReader::ValueReader(const Factor& factor, DType dtype, size_t max_count, WorkspaceLayout& scratch) {
  const View values = MatrixOf(factor.values);
  const int64_t count = std::min(static_cast<int64_t>(max_count), values.count());
  if (!factor.is_scaled()) {
    cast_.emplace(values, dtype, count, scratch);
    return;
  }
  BlockScaling scaling = {.scales = MatrixOf(factor.scales), .block = LastTwo(factor.block)};
  if (factor.has_zero_points()) scaling.zero_points = MatrixOf(factor.zero_points);
  dequantizer_.emplace(values, scaling, Formula::Dequantizing(values.dtype), count, scratch);
  if (dtype != kFloat32) cast_.emplace(View::Dense(kFloat32, {1, count}), dtype, count, scratch);
}

const std::byte* ValueReader::Read(const FactorOrigins& origins, IndexRange rows, IndexRange columns, std::byte* buffer,
                                   std::byte* scratch) const {
  const Box box = BoxOf(rows, columns);
  if (!dequantizer_) return cast_->Read(origins.values, box, scratch);
  dequantizer_->Run({origins.values, origins.scales, origins.zero_points}, box, buffer, scratch);
  return cast_ ? cast_->Read(buffer, BoxOf({0, 1}, {0, rows.count * columns.count}), scratch) : buffer;
}

bool CodeReader::HasLines(const Factor& factor) { return factor.ByLines(factor.values.strides).columns == 1; }

CodeReader::CodeReader(const Factor& factor, DType dtype, size_t max_lines, size_t max_depth, WorkspaceLayout& scratch)
    : factor_(factor), dtype_(dtype) {
  const size_t lines = factor.lines();
  max_lines = std::min(max_lines, lines);
  if (dtype != factor.values.dtype) {
    unpacker_.emplace(MatrixOf(factor.values), dtype, static_cast<int64_t>(max_lines * max_depth), scratch);
  } else if (HasLines(factor)) {
    // A line may be read into those that follow it.
    const size_t excess = PaddedBytesOf(factor.depth(), dtype) - BytesOf(factor.depth(), dtype);
    const int64_t stride = factor.ByLines(factor.values.strides).rows / ElementsPerByte(dtype);
    const size_t last_lines = stride > 0 ? CeilDiv(excess, static_cast<size_t>(stride)) : excess * lines;
    lines_in_place_ = lines - std::min(lines, last_lines);
  }
  if (lines_in_place_ < lines)
    buffer_ = scratch.Reserve(static_cast<int64_t>(max_lines * PaddedBytesOf(max_depth, dtype)));
}

DenseRows CodeReader::Read(const std::byte* origin, IndexRange lines, IndexRange depth, std::byte* scratch) const {
  Pair strides = factor_.ByLines(factor_.values.strides);
  const size_t bytes = BytesOf(depth.count, dtype_);
  if (unpacker_) {
    const Box box = BoxOf(lines, depth, factor_.lines_are_columns);
    origin = unpacker_->Read(origin, box, scratch);
    strides = Pair{box.extent[1], 1}.SwappedIf(factor_.lines_are_columns);
  } else {
    strides.rows /= ElementsPerByte(dtype_);
    origin += lines.OffsetBy(static_cast<ptrdiff_t>(strides.rows)) +
              (static_cast<int64_t>(BytesOf(depth.first, dtype_)) * strides.columns);
  }
  const auto stride = static_cast<ptrdiff_t>(strides.rows);
  const auto pitch = static_cast<ptrdiff_t>(PaddedBytesOf(depth.count, dtype_));
  if (lines.end() <= lines_in_place_ || (strides.columns == 1 && std::cmp_equal(pitch, bytes))) return {origin, stride};
  std::byte* const buffer = scratch + buffer_;
  BoxCopy(1, {{bytes, static_cast<ptrdiff_t>(strides.columns), 1}, {lines.count, stride, pitch}},
          /*streams=*/false)(origin, buffer);
  return {buffer, pitch};
}

NumberReader::NumberReader(const Factor& factor, const View& numbers, float fallback, size_t segment, size_t max_lines,
                           size_t max_depth, WorkspaceLayout& scratch)
    : factor_(factor),
      fallback_(fallback),
      segment_(segment),
      max_lines_(max_lines),
      block_lines_(static_cast<size_t>(factor.ByLines(factor.block).rows)),
      block_depth_(static_cast<size_t>(factor.ByLines(factor.block).columns)) {
  const auto count = static_cast<int64_t>(max_lines * CeilDiv(max_depth, segment));
  buffer_ = scratch.Reserve(count * int64_t{sizeof(float)});
  if (IsPresent(numbers)) reader_.emplace(MatrixOf(numbers), kFloat32, count, scratch);
}

Box NumberReader::BlocksOf(IndexRange lines, IndexRange depth) const {
  return BoxOf(products::BlocksOf(lines, block_lines_), products::BlocksOf(depth, block_depth_),
               factor_.lines_are_columns);
}

const std::byte* NumberReader::ByLines(const std::byte* origin, IndexRange lines, IndexRange depth,
                                       std::byte* scratch) const {
  const size_t segments = CeilDiv(depth.count, segment_);
  const bool is_as_stored =
      block_lines_ == 1 && (segments == 1 || (block_depth_ == segment_ && !factor_.lines_are_columns));
  if (reader_ && is_as_stored) return reader_->Read(origin, BlocksOf(lines, depth), scratch);
  return reinterpret_cast<const std::byte*>(Spread(origin, lines, depth, segments, 1, scratch));
}

const float* NumberReader::BySegments(const std::byte* origin, IndexRange lines, IndexRange depth,
                                      std::byte* scratch) const {
  return Spread(origin, lines, depth, 1, max_lines_, scratch);
}

const float* NumberReader::Spread(const std::byte* origin, IndexRange lines, IndexRange depth, size_t line_pitch,
                                  size_t segment_pitch, std::byte* scratch) const {
  const auto* numbers = reinterpret_cast<const std::byte*>(&fallback_);
  Pair strides = {0, 0};
  if (reader_) {
    const Box blocks = BlocksOf(lines, depth);
    numbers = reader_->Read(origin, blocks, scratch);
    strides = Pair{blocks.extent[1] * int64_t{sizeof(float)}, sizeof(float)}.SwappedIf(factor_.lines_are_columns);
  }
  auto* const spread = reinterpret_cast<float*>(scratch + buffer_);
  const auto line_stride = static_cast<size_t>(strides.rows);
  const size_t block_lines = block_lines_;
  float* column = spread;
  depth.ForEachPiece(segment_, [&](IndexRange segment) {
    const size_t block = (segment.first / block_depth_) - (depth.first / block_depth_);
    const std::byte* from = numbers + (block * static_cast<size_t>(strides.columns));
    float* to = std::exchange(column, column + segment_pitch);
    for (size_t left = lines.count, phase = lines.first % block_lines; left > 0; --left, to += line_pitch) {
      std::memcpy(to, from, sizeof(float));
      if (++phase < block_lines) continue;
      phase = 0;
      from += line_stride;
    }
  });
  return spread;
}

}  // namespace laneops::products
