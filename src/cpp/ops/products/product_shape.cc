#include "ops/products/product_shape.h"

#include <algorithm>

namespace laneops::products {
namespace {

// Each piece packs b again, which takes as long as this many rows could hide.
constexpr int64_t kRowsToRepack = 256;
constexpr int64_t kQuicklyPacked = 16384;

bool IsVector(const Factor& factor) { return factor.values.rank() == 1; }

void InsertAxis(View& view, int axis) {
  view.shape.insert(axis, 1);
  view.strides.insert(axis, 0);
}

// A vector becomes one row.
LANEOPS_ONE_COPY Factor WithRank(Factor factor, int rank) {
  if (IsVector(factor)) factor.lines_are_columns = false;
  while (factor.block.size() < rank) {
    factor.block.insert(0, 1);
    for (View* view : factor.views()) {
      if (IsPresent(*view)) InsertAxis(*view, 0);
    }
  }
  return factor;
}

LANEOPS_ONE_COPY Factor WithBatch(const Factor& own, const Dims& batch) {
  Factor factor = WithRank(own, batch.size() + 2);
  for (int axis = 0; axis < batch.size(); ++axis) {
    if (factor.values.shape[axis] != 1) continue;
    for (View* view : factor.views()) {
      if (IsPresent(*view)) view->shape[axis] = batch[axis];
    }
  }
  return factor;
}

}  // namespace

Factor PlainFactor(Slot slot, const View& values, bool lines_are_columns) {
  Factor factor = {.slot = slot, .values = values, .block = values.shape, .lines_are_columns = lines_are_columns};
  std::ranges::fill(factor.block, 1);
  const int rank = values.rank();
  if (rank == 0) return factor;
  const int depth_axis = lines_are_columns && rank > 1 ? rank - 2 : rank - 1;
  factor.block[depth_axis] = values.shape[depth_axis];
  return factor;
}

ProductShape::ProductShape(Check& check, const char* a_name, const Factor& a, const char* b_name, const Factor& b)
    : a_(a), b_(b) {
  if (!check.ok()) return;
  const int rank = std::max({a.values.rank(), b.values.rank(), 2});
  const Factor left = WithRank(a, rank);
  const Factor right = WithRank(b, rank);
  const auto [m, k] = left.ByLines(left.values.shape);
  const auto [n, depth] = right.ByLines(right.values.shape);
  bool batches_fit = true;
  for (int axis = 0; axis < rank - 2; ++axis) {
    const int64_t own = left.values.shape[axis];
    const int64_t other = right.values.shape[axis];
    batches_fit &= own == other || own == 1 || other == 1;
    batch_.push_back(own == 1 ? other : own);
  }
  if (k != depth || !batches_fit) {
    const char* const side = right.lines_are_columns ? "columns as long as the rows" : "rows as long as those";
    check.Fail(batches_fit ? "{} has shape {} and {} has {}; expected {} to have {} of {}, {}"
                           : "{} has shape {} and {} has {}; expected each batch dimension to be the same or 1",
               {a_name, a.values.shape, b_name, b.values.shape, b_name, side, a_name, k});
  }
  dims_ = batch_;
  if (!IsVector(a)) dims_.push_back(m);
  if (!IsVector(b)) dims_.push_back(n);
}

LANEOPS_ONE_COPY View ProductShape::WithMatrices(View result) const {
  if (IsVector(a_)) InsertAxis(result, batch_.size());
  if (IsVector(b_)) InsertAxis(result, batch_.size() + 1);
  return result;
}

Product ProductShape::ProductOf(const View* bias, const View& out, DType dtype) const {
  Product product = {.a = WithBatch(a_, batch_),
                     .b = WithBatch(b_, batch_),
                     .bias = bias != nullptr ? WithMatrices(bias->BroadcastTo(dims_)) : View(),
                     .out = WithMatrices(out),
                     .dtype = dtype};
  if (b_.values.rank() <= 2) product.FoldBatchIntoRows();
  return product;
}

Cut ProductShape::cut(int bias_rank) const {
  // A loop over some axes of the result, from its axis `first` on.
  const auto loop = [&](int first, int count) {
    Dims axes;
    for (int axis = first; axis < first + count; ++axis) axes.push_back(dims_[axis]);
    return Cut::Leading(axes, count).Align(kOut, -first).Align(kBias, dims_.size() - bias_rank - first);
  };
  const auto align = [](Cut& cut, const Factor& factor, int first_axis) {
    for (int part = 0; part < 3; ++part) cut.Align(factor.slot + part, first_axis);
  };
  // The leading axes of a factor, up to `limit`, that no block spans.
  const auto free_axes = [](const Factor& factor, int limit) {
    int axes = 0;
    while (axes < limit && factor.block[axes] == 1) ++axes;
    return axes;
  };
  const int a_rank = a_.values.rank();
  const int b_rank = b_.values.rank();
  if (b_rank > 2) {
    const int a_batch = std::max(a_rank - 2, 0);
    if (free_axes(a_, a_batch) < a_batch || free_axes(b_, b_rank - 2) < b_rank - 2) return {};
    Cut cut = loop(0, batch_.size());
    align(cut, a_, batch_.size() - a_batch);
    align(cut, b_, batch_.size() - (b_rank - 2));
    return cut.ContiguousPieces(1);
  }

  int64_t rows = 1;
  for (int axis = 0; axis < a_rank - 1; ++axis) rows *= dims_[axis];
  const bool cuts_b = b_rank == 2 && !b_.lines_are_columns && b_.values.shape[0] > rows;
  const Factor& factor = cuts_b ? b_ : a_;
  const int axes = factor.values.rank() - 1;
  const bool rows_always_fold = a_rank <= 2 || bias_rank <= 1;
  if (free_axes(factor, axes) < axes || !rows_always_fold) return {};
  Cut cut = loop(cuts_b ? dims_.size() - 1 : 0, axes);
  align(cut, cuts_b ? a_ : b_, kMaxRank);
  const int64_t least = cuts_b ? rows : (b_.values.count() > kQuicklyPacked ? kRowsToRepack : 0);
  return cut.ContiguousPieces(std::max(least, kFewLines) + 1);
}

}  // namespace laneops::products
