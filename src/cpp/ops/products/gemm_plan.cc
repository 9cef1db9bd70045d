#include <optional>

#include "loops/gemm/gemm.h"
#include "ops/products/factor_readers.h"
#include "ops/products/plans.h"
#include "ops/products/product_plan.h"

namespace laneops::products {
namespace {

// Some lines of a factor, as the rows of an input of Gemm.
class FactorLines final : LineDecoder {
 public:
  FactorLines(const Factor& factor, const std::optional<ValueReader>& reader, const FactorOrigins& origins,
              IndexRange lines, std::byte* scratch)
      : factor_(factor), reader_(reader), origins_(origins), lines_(lines), scratch_(scratch) {}

  GemmInput input() const {
    const Pair strides = factor_.ByLines(reader_ ? Dims{0, 1} : factor_.values.strides);
    const auto row_stride = static_cast<ptrdiff_t>(strides.rows);
    return {.data = origins_.values + lines_.OffsetBy(reader_ ? 0 : row_stride * BitsOf(factor_.values.dtype) / 8),
            .row_stride = row_stride,
            .column_stride = static_cast<ptrdiff_t>(strides.columns),
            .decoder = reader_ ? static_cast<const LineDecoder*>(this) : nullptr};
  }

 private:
  const std::byte* Decode(IndexRange rows, IndexRange columns, std::byte* buffer) const override {
    (factor_.lines_are_columns ? columns : rows).first += lines_.first;
    return reader_->Read(origins_, rows, columns, buffer, scratch_);
  }

  const Factor& factor_;
  const std::optional<ValueReader>& reader_;
  const FactorOrigins& origins_;
  IndexRange lines_;
  std::byte* scratch_;
};

class GemmPlan final : public ProductPlan {
 public:
  GemmPlan(const Product& p, int threads) : ProductPlan(p, threads) {
    if (p.k() == 0) return;
    gemm_scratch_ = scratch().Reserve(GemmWorkspaceSize(p.dtype, most_rows(), most_columns(), p.k()));
    AddReader(p.a, a_);
    AddReader(p.b, b_);
  }

  const char* path() const override { return a_ || b_ ? "gemm, decoding" : "gemm"; }

 private:
  void AddReader(const Factor& factor, std::optional<ValueReader>& reader) {
    const DType dtype = product().dtype;
    if (factor.values.dtype == dtype) return;
    reader.emplace(factor, dtype, LineDecoder::kMaxBytes / SizeOf(dtype), scratch());
  }

  void Multiply(const Part& part, std::byte* scratch) const override {
    const Product& p = product();
    const FactorLines a(p.a, a_, part.a, part.rows, scratch);
    const FactorLines b(p.b, b_, part.b, part.columns, scratch);
    const auto size = static_cast<ptrdiff_t>(SizeOf(p.dtype));
    Gemm({.dtype = p.dtype,
          .m = part.rows.count,
          .n = part.columns.count,
          .k = p.k(),
          .a = a.input(),
          .b = b.input().Transposed(),
          .c = {part.c, part.row_stride / size, part.column_stride / size},
          .update = part.accumulates ? GemmUpdate::kAdd : GemmUpdate::kAssign},
         scratch + gemm_scratch_);
  }

  int64_t gemm_scratch_ = 0;
  std::optional<ValueReader> a_;
  std::optional<ValueReader> b_;
};

}  // namespace

PlanPtr PlanGemm(const Product& product, int threads) { return MakePlan<GemmPlan>(product, threads); }

}  // namespace laneops::products
