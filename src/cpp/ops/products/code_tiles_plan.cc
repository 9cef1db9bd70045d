#include <algorithm>
#include <optional>

#include "core/arithmetic.h"
#include "ops/products/code_kernels.h"
#include "ops/products/factor_readers.h"
#include "ops/products/plans.h"
#include "ops/products/product_plan.h"
#include "simd/move_kernels.h"

namespace laneops::products {
namespace {

constexpr size_t kRows = CodeKernels::kTileRowMultiple;
// Elements of a line that are taken at once.
constexpr size_t kDepth = 1024;
// Up to this length, float32 holds every term of a product with zero points exactly, so that they cancel.
constexpr size_t kSegmentWithZeroPoints = 256;
// Columns of b that are read at once, and the bytes of those that are packed, which stay in the second-level cache.
constexpr size_t kReadColumns = 32;
constexpr size_t kPackedBytes = size_t{384} * 1024;
constexpr size_t kPackedScales = 8192;
constexpr size_t kWord = sizeof(int32_t);

// Bytes of a are signed and those of b unsigned.
TileFormat FormatOf(const Product& p, const Factor& factor, bool is_left) {
  const DType dtype = factor.values.dtype;
  const bool has_bytes = BitsOf(p.b.values.dtype) <= CodeKernels::Get().byte_product_bits;
  const int offset = is_left ? (dtype == kUint8 ? -128 : 0) : (IsSigned(dtype) ? 1 << (BitsOf(dtype) - 1) : 0);
  return {has_bytes, !IsSigned(dtype), has_bytes ? offset : 0};
}

// One side's readers, and the sums of its segments.
struct Side {
  Side(const Product& p, const Factor& factor, bool is_left, size_t segment, size_t read_lines, size_t lines,
       WorkspaceLayout& scratch)
      : format(FormatOf(p, factor, is_left)),
        codes(factor, UnpackedOf(factor.values.dtype), read_lines, std::min(p.k(), kDepth), scratch),
        scales(factor, factor.scales, 1, segment, lines, std::min(p.k(), kDepth), scratch),
        zero_points(factor, factor.zero_points, 0, segment, lines, std::min(p.k(), kDepth), scratch),
        sums(scratch.Reserve(static_cast<int64_t>(lines * (kDepth / segment) * kWord))),
        pitch(lines) {}

  int32_t* SumsIn(std::byte* scratch) const { return reinterpret_cast<int32_t*>(scratch + sums); }

  TileFormat format;
  CodeReader codes;
  NumberReader scales;
  NumberReader zero_points;
  int64_t sums;  // [segment][pitch]
  size_t pitch;
};

class CodeTilesPlan final : public ProductPlan {
 public:
  CodeTilesPlan(const Product& p, int threads)
      : ProductPlan(p, threads),
        has_zero_points_(p.a.has_zero_points() || p.b.has_zero_points()),
        segment_(p.a.SegmentUpTo(p.b.SegmentUpTo(has_zero_points_ ? kSegmentWithZeroPoints : kDepth))),
        size_(FormatOf(p, p.b, false).has_bytes ? 1 : 2),
        line_bytes_(RoundUp(std::min(p.k(), kDepth), kernels_.step_bytes) * size_),
        a_(p, product().a, true, segment_, kRows, kRows, scratch()),
        b_(p, product().b, false, segment_, kReadColumns, PackedColumns(), scratch()),
        lines_(Reserve(kReadColumns * line_bytes_)),
        panels_(Reserve(b_.pitch * line_bytes_)),
        terms_(Reserve(kRows * (kDepth / segment_) * sizeof(SegmentTerms))) {}

  const char* path() const override { return size_ == 1 ? "tiles of bytes" : "tiles of int16"; }

 private:
  size_t PackedColumns() const {
    const size_t most = std::min(kPackedBytes / line_bytes_, kPackedScales * segment_ / kDepth);
    return RoundUp(CeilDiv(most_columns(), CeilDiv(most_columns(), most)),
                   std::max(kernels_.panel_columns, kReadColumns));
  }

  void Multiply(const Part& part, std::byte* scratch) const override {
    const bool is_float = product().dtype == kFloat32;
    part.columns.ForEachPiece(b_.pitch, [&](IndexRange columns) {
      IndexRange{0, product().k()}.ForEachPiece(kDepth, [&](IndexRange depth) {
        CodeTiles tiles = {.has_bytes = size_ == 1,
                           .columns = columns.count,
                           .words = CeilDiv(depth.count * size_, kWord),
                           .segment_words = segment_ * size_ / kWord,
                           .a = {scratch + lines_, static_cast<ptrdiff_t>(line_bytes_)},
                           .b = Pack(part.b.values, columns, depth, scratch),
                           .terms = reinterpret_cast<const SegmentTerms*>(scratch + terms_),
                           .sums = b_.SumsIn(scratch),
                           .scales = is_float ? b_.scales.BySegments(part.b.scales, columns, depth, scratch) : nullptr,
                           .zero_points = has_zero_points_
                                              ? b_.zero_points.BySegments(part.b.zero_points, columns, depth, scratch)
                                              : nullptr,
                           .pitch = b_.pitch,
                           .a_has_offset = a_.format.offset != 0,
                           .c = {nullptr, part.column_stride, is_float, part.accumulates || depth.first > 0},
                           .c_row_stride = part.row_stride};
        part.rows.ForEachPiece(kRows, [&](IndexRange rows) {
          PrepareRows(part.a, rows, depth, scratch);
          tiles.rows = rows.count;
          tiles.c.data = part.At(rows.first, columns.first);
          kernels_.tiles(tiles);
        });
      });
    });
  }

  // Converts some lines into the buffer of lines. `sums` may be null.
  void Convert(const Side& side, const std::byte* origin, IndexRange lines, IndexRange depth, int32_t* sums,
               std::byte* scratch) const {
    const DenseRows codes = side.codes.Read(origin, lines, depth, scratch);
    for (size_t i = 0; i < lines.count; ++i) {
      kernels_.convert(codes.row(i), depth.count, side.format, scratch + lines_ + (i * line_bytes_), segment_,
                       sums == nullptr ? nullptr : sums + i, side.pitch);
    }
  }

  DenseRows Pack(const std::byte* origin, IndexRange columns, IndexRange depth, std::byte* scratch) const {
    const size_t width = kernels_.panel_columns;
    const size_t words = RoundUp(depth.count, kLeastSegment) * size_ / kWord;
    const bool needs_sums = has_zero_points_ || a_.format.offset != 0;
    columns.ForEachPiece(kReadColumns, [&](IndexRange lines) {
      const size_t first = lines.first - columns.first;
      Convert(b_, origin, lines, depth, needs_sums ? b_.SumsIn(scratch) + first : nullptr, scratch);
      const size_t count = std::min(width, kReadColumns);
      for (size_t i = 0; i < lines.count; i += count) {
        const size_t column = first + i;
        MoveKernels::Get().transpose(
            scratch + lines_ + (i * line_bytes_),
            scratch + panels_ + (column / width * width * line_bytes_) + (column % width * kWord),
            {kWord,
             {count, static_cast<ptrdiff_t>(line_bytes_), kWord},
             {words, kWord, static_cast<ptrdiff_t>(width * kWord)}});
      }
    });
    return {scratch + panels_, static_cast<ptrdiff_t>(width * line_bytes_)};
  }

  void PrepareRows(const FactorOrigins& a, IndexRange rows, IndexRange depth, std::byte* scratch) const {
    int32_t* const sums = a_.SumsIn(scratch);
    Convert(a_, a.values, rows, depth, sums, scratch);
    const float* const scales = a_.scales.BySegments(a.scales, rows, depth, scratch);
    const float* const zero_points = a_.zero_points.BySegments(a.zero_points, rows, depth, scratch);
    auto* const terms = reinterpret_cast<SegmentTerms*>(scratch + terms_);
    size_t first = 0;
    depth.ForEachPiece(segment_, [&](IndexRange segment) {
      const auto length = static_cast<int32_t>(segment.count);
      for (size_t i = first; i < first + rows.count; ++i) {
        terms[i] = {.start = -b_.format.offset * (sums[i] + (length * a_.format.offset)),
                    .scale = scales[i],
                    .zero_point = zero_points[i],
                    .sum = static_cast<float>(sums[i]) - (static_cast<float>(length) * zero_points[i])};
      }
      first += kRows;
    });
  }

  const CodeKernels& kernels_ = CodeKernels::Get();
  bool has_zero_points_;
  size_t segment_;
  size_t size_;  // of a converted code
  size_t line_bytes_;
  Side a_;
  Side b_;
  size_t lines_;
  size_t panels_;
  size_t terms_;
};

}  // namespace

bool SuitsCodeTiles(const Product& p) {
  const auto suits = [](const Factor& factor) {
    return factor.has_integer_codes() && factor.SegmentUpTo(kLeastSegment) == kLeastSegment;
  };
  return p.k() > 0 && (p.dtype == kFloat32 || p.dtype == kInt32) && suits(p.a) && suits(p.b);
}

PlanPtr PlanCodeTiles(const Product& product, int threads) { return MakePlan<CodeTilesPlan>(product, threads); }

}  // namespace laneops::products
