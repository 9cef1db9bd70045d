#include <algorithm>
#include <cstring>
#include <optional>

#include "core/arithmetic.h"
#include "ops/products/code_kernels.h"
#include "ops/products/factor_readers.h"
#include "ops/products/plans.h"
#include "ops/products/product_plan.h"

namespace laneops::products {
namespace {

// Queries that are prepared at once.
constexpr size_t kPreparedQueries = 32;
// Elements of a line that are taken at once, if they must be copied.
constexpr size_t kDepthCopied = 512;
// The rows that all queries meet before the next, in codes and in scales.
constexpr size_t kChunkCodes = size_t{256} * 1024;
constexpr size_t kChunkCodesCopied = size_t{32} * 1024;
constexpr size_t kChunkScales = 4096;
constexpr size_t kChunkRows = 1024;

DotKind KindOfDots(const Product& p) {
  const auto& [a, b, bias, out, dtype] = p;
  if (!a.has_integer_codes() || !b.has_integer_codes() || a.has_zero_points()) return DotKind::kFloats;
  if (!a.is_uniform() || !b.is_uniform() || b.has_zero_points()) {
    return a.SegmentUpTo(kLeastSegment) == kLeastSegment ? DotKind::kScaled : DotKind::kFloats;
  }
  const auto has_bit_lines = [](const Factor& f) { return f.values.dtype == kBit && CodeReader::HasLines(f); };
  return has_bit_lines(a) && has_bit_lines(b) ? DotKind::kBits : DotKind::kExact;
}

// What the kernels read the codes of b as.
DType CodesOf(const Product& p, DotKind kind) {
  const DType own = p.b.values.dtype;
  const bool meets_unsigned = kind != DotKind::kFloats && !IsSigned(p.a.values.dtype);
  const bool stays_packed = CodeReader::HasLines(p.b) && (own == kBit ? kind == DotKind::kBits : !meets_unsigned);
  return stays_packed ? own : UnpackedOf(own);
}

// How the work is cut, and what it is done with.
struct Chunking {
  explicit Chunking(const Product& p) : kind(KindOfDots(p)), codes(CodesOf(p, kind)) {
    const bool is_in_place = codes == p.b.values.dtype && CodeReader::HasLines(p.b);
    const size_t limit = is_in_place ? kDotDepth : kDepthCopied;
    depth = std::min(limit, p.k());
    segment = p.b.SegmentUpTo(limit);
    queries = std::min(p.m(), kPreparedQueries);
    rows_copied = std::min(kChunkCodesCopied / depth, kChunkRows);
    const size_t most = is_in_place ? kChunkCodes / depth : rows_copied;
    rows = std::min({most, kChunkScales / CeilDiv(depth, segment), kChunkRows, p.n()});
  }

  bool is_exact() const { return kind == DotKind::kExact || kind == DotKind::kBits; }

  DotKind kind;
  DType codes;
  size_t depth;
  size_t segment;
  size_t queries;
  size_t rows;
  size_t rows_copied;
};

class CodeDotsPlan final : public ProductPlan {
 public:
  CodeDotsPlan(const Product& p, int threads)
      : ProductPlan(p, threads),
        chunk_(p),
        codes_(product().b, chunk_.codes, chunk_.rows_copied, chunk_.depth, scratch()),
        scales_(product().b, p.b.scales, 1, chunk_.segment, chunk_.rows, chunk_.depth, scratch()),
        query_scales_(product().a, p.a.scales, 1, chunk_.is_exact() ? kDotDepth : kLeastSegment, chunk_.queries,
                      chunk_.depth, scratch()) {
    if (p.b.has_zero_points()) {
      zero_points_.emplace(product().b, p.b.zero_points, 0, chunk_.segment, chunk_.rows, chunk_.depth, scratch());
    }
    if (chunk_.kind == DotKind::kFloats) {
      query_values_.emplace(p.a, kFloat32, chunk_.depth, scratch());
    } else {
      const DType dtype = chunk_.kind == DotKind::kBits ? kBit : UnpackedOf(p.a.values.dtype);
      query_codes_.emplace(product().a, dtype, 1, chunk_.depth, scratch());
    }
    const size_t padded = RoundUp(chunk_.depth, CodeKernels::kQueryMultiple);
    prepared_pitch_ = chunk_.kind == DotKind::kBits ? padded / 8 : padded * CodeKernels::kPreparedSize;
    prepared_ = Reserve(chunk_.queries * prepared_pitch_);
    padded_ = Reserve(padded * sizeof(float));
    results_ = Reserve(chunk_.rows * kernels_.query_group * sizeof(float));
  }

  const char* path() const override {
    constexpr const char* kPaths[] = {"floats by codes", "scaled integer dots", "integer dots", "bit dots"};
    return kPaths[static_cast<int>(chunk_.kind)];
  }

 private:
  void Multiply(const Part& part, std::byte* scratch) const override {
    IndexRange{0, product().k()}.ForEachPiece(chunk_.depth, [&](IndexRange depth) {
      part.rows.ForEachPiece(chunk_.queries, [&](IndexRange queries) {
        const std::byte* const query_scales = query_scales_.ByLines(part.a.scales, queries, depth, scratch);
        for (size_t i = 0; i < queries.count; ++i) {
          const std::byte* const scales = query_scales + (i * CeilDiv(depth.count, kLeastSegment) * sizeof(float));
          const Query query = ReadQuery(part.a, queries.first + i, depth, scales, scratch);
          kernels_.prepare(chunk_.kind, query, chunk_.codes, scratch + prepared_ + (i * prepared_pitch_));
        }
        for (IndexRange rows = {part.columns.first, 0}; (rows.first += rows.count) < part.columns.end();) {
          const size_t in_place = codes_.lines_in_place();
          rows.count = std::min({chunk_.rows, part.columns.end() - rows.first,
                                 rows.first < in_place ? in_place - rows.first : chunk_.rows_copied});
          MultiplyChunk(part, queries, rows, depth, query_scales, scratch);
        }
      });
    });
  }

  Query ReadQuery(const FactorOrigins& a, size_t index, IndexRange depth, const std::byte* scales,
                  std::byte* scratch) const {
    std::byte* const padded = scratch + padded_;
    const IndexRange line = {index, 1};
    const bool is_column = product().a.lines_are_columns;
    const DType dtype = query_values_ ? kFloat32 : query_codes_->dtype();
    const std::byte* const values =
        query_values_ ? query_values_->Read(a, is_column ? depth : line, is_column ? line : depth, padded, scratch)
                      : query_codes_->Read(a.values, line, depth, scratch).data;
    const auto bytes_of = [dtype](size_t count) { return CeilDiv<size_t>(count * BitsOf(dtype), 8); };
    const size_t bytes = bytes_of(depth.count);
    std::memmove(padded, values, bytes);
    std::memset(padded + bytes, 0, bytes_of(RoundUp(depth.count, CodeKernels::kQueryMultiple)) - bytes);
    return {dtype, padded, depth.count, chunk_.kind == DotKind::kScaled ? scales : nullptr};
  }

  void MultiplyChunk(const Part& part, IndexRange queries, IndexRange rows, IndexRange depth,
                     const std::byte* query_scales, std::byte* scratch) const {
    const bool is_float = product().dtype == kFloat32;
    const CodeRows codes = {
        .dtype = chunk_.codes,
        .codes = codes_.Read(part.b.values, rows, depth, scratch),
        .count = rows.count,
        .depth = depth.count,
        .scales = is_float ? scales_.ByLines(part.b.scales, rows, depth, scratch) : nullptr,
        .zero_points = zero_points_ ? zero_points_->ByLines(part.b.zero_points, rows, depth, scratch) : nullptr,
        .segment = chunk_.segment};
    for (size_t first = 0, count = 0; first < queries.count; first += count) {
      const bool has_group = chunk_.kind == DotKind::kFloats && first + kernels_.query_group <= queries.count;
      count = has_group ? kernels_.query_group : 1;
      std::byte* results = scratch + results_;
      const DenseRows prepared = {scratch + prepared_ + (first * prepared_pitch_),
                                  static_cast<ptrdiff_t>(prepared_pitch_)};
      kernels_.dots(chunk_.kind, codes, prepared, count, results);
      if (is_float && chunk_.is_exact()) {
        float factor;
        std::memcpy(&factor, query_scales + (first * sizeof factor), sizeof factor);
        kernels_.scale(results, rows.count, codes.scales, factor);
      }
      for (size_t i = first; i < first + count; ++i, results += rows.count * sizeof(float)) {
        kernels_.store(results, rows.count,
                       {part.At(queries.first + i, rows.first), part.column_stride, is_float,
                        part.accumulates || depth.first > 0});
      }
    }
  }

  const CodeKernels& kernels_ = CodeKernels::Get();
  Chunking chunk_;
  CodeReader codes_;
  NumberReader scales_;
  NumberReader query_scales_;
  std::optional<NumberReader> zero_points_;
  std::optional<ValueReader> query_values_;
  std::optional<CodeReader> query_codes_;
  size_t prepared_pitch_;
  size_t prepared_;
  size_t padded_;
  size_t results_;
};

}  // namespace

bool SuitsCodeDots(const Product& p) {
  if (p.k() == 0 || (p.dtype != kFloat32 && p.dtype != kInt32) || p.b.SegmentUpTo(kLeastSegment) < kLeastSegment) {
    return false;
  }
  const DotKind kind = KindOfDots(p);
  if (kind != DotKind::kFloats) return kind == DotKind::kBits || p.m() <= CodeKernels::Get().most_integer_queries;
  // Gemm takes columns of codes as they lie, and bytes that are floats.
  const bool has_codes = p.b.has_integer_codes() || IsPacked(p.b.values.dtype);
  return has_codes && CodeReader::HasLines(p.b) && p.m() <= CodeKernels::Get().most_float_queries;
}

PlanPtr PlanCodeDots(const Product& product, int threads) { return MakePlan<CodeDotsPlan>(product, threads); }

}  // namespace laneops::products
