// What surrounds the arithmetic of a product: batches, threads, the bias, and an output of another dtype.
#pragma once

#include <cstddef>
#include <cstdint>

#include "loops/gemm/index_range.h"
#include "ops/products/product.h"
#include "runtime/plan.h"
#include "runtime/work.h"

namespace laneops::products {

// Cuts each matrix of the result into parts, which threads share.
class ProductPlan : public Plan {
 public:
  void Run(const Origins& origins, std::byte* workspace) const final;
  int64_t workspace_size() const final { return split_.workers() * scratch_.size(); }

 protected:
  // A part's results are in the product's dtype.
  struct Part {
    std::byte* At(size_t row, size_t column) const {
      return c + (static_cast<ptrdiff_t>(row - rows.first) * row_stride) +
             (static_cast<ptrdiff_t>(column - columns.first) * column_stride);
    }

    FactorOrigins a;
    FactorOrigins b;
    IndexRange rows;
    IndexRange columns;
    std::byte* c;
    ptrdiff_t row_stride;  // in bytes
    ptrdiff_t column_stride;
    bool accumulates;
  };

  ProductPlan(const Product& product, int threads);

  // The depth is not 0.
  virtual void Multiply(const Part& part, std::byte* scratch) const = 0;

  const Product& product() const { return product_; }
  size_t most_rows() const { return rows_.most(); }
  size_t most_columns() const { return columns_.most(); }
  // Of one worker.
  WorkspaceLayout& scratch() { return scratch_; }
  size_t Reserve(size_t bytes) { return static_cast<size_t>(scratch_.Reserve(static_cast<int64_t>(bytes))); }

 private:
  // Nearly equal shares of the rows or the columns.
  struct Shares {
    IndexRange operator[](size_t index) const;
    size_t most() const;

    size_t total;
    size_t count;
  };

  bool is_buffered() const { return product_.out.dtype != product_.dtype; }
  void RunPart(const Origins& origins, int64_t index, std::byte* scratch) const;

  Product product_;
  Shares rows_;
  Shares columns_;
  WorkSplit split_;
  WorkspaceLayout scratch_;
  int64_t transfer_scratch_ = -1;  // only casts need any
  int64_t buffer_ = 0;
};

}  // namespace laneops::products
