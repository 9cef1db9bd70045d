#include "ops/products/product.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "ops/products/code_kernels.h"
#include "ops/products/plans.h"

namespace laneops::products {
namespace {

void SwapLastTwo(Dims& dims) {
  if (!dims.empty()) std::swap(dims[dims.size() - 2], dims.back());
}

// A factor is read along its last axis, which should be the one that is closer in memory. A packed one must be.
LANEOPS_ONE_COPY Factor InMemoryOrder(Factor factor) {
  const auto [down, across] = Pair::Of(factor.values.strides);
  const bool is_column_major =
      IsPacked(factor.values.dtype) ? down == 1 || across > 1 : down != 0 && std::abs(down) < std::abs(across);
  if (is_column_major && !IsPacked(factor.zero_points.dtype)) factor.Transpose();
  return factor;
}

}  // namespace

void TransposeMatrices(View& view) {
  SwapLastTwo(view.shape);
  SwapLastTwo(view.strides);
}

size_t Factor::SegmentUpTo(size_t limit) const {
  const auto length = static_cast<size_t>(ByLines(block).columns);
  return is_uniform() ? limit : std::min(limit, length & -length);
}

void Factor::Scale(const BlockScaling& scaling) {
  scales = scaling.scales;
  if (scaling.zero_points) zero_points = *scaling.zero_points;
  block = scaling.block;
}

void Factor::Transpose() {
  for (View* view : views()) TransposeMatrices(*view);
  SwapLastTwo(block);
  lines_are_columns = !lines_are_columns;
}

void Product::FoldBatchIntoRows() {
  if (IsPacked(a.values.dtype) && a.values.strides.back() > 1) return;
  View* const folded[] = {&a.values, &a.scales, &a.zero_points, &bias, &out};
  const int rows = batch_rank();
  for (int axis = rows - 1; axis >= 0; --axis) {
    const auto continues_rows = [&](const View* view) {
      return !IsPresent(*view) || view->shape[rows] == 1 ||
             view->strides[axis] == view->shape[rows] * view->strides[rows];
    };
    if (out.shape[axis] == 1) continue;
    if (a.block[axis] != 1 || a.block[rows] != 1 || !std::ranges::all_of(folded, continues_rows)) return;
    for (View* view : folded) {
      if (!IsPresent(*view)) continue;
      if (view->shape[rows] == 1) view->strides[rows] = view->strides[axis];
      view->shape[rows] *= std::exchange(view->shape[axis], 1);
    }
  }
}

Product Product::Transposed() const {
  Product transposed = {b, a, bias, out, dtype};
  TransposeMatrices(transposed.bias);
  TransposeMatrices(transposed.out);
  return transposed;
}

PlanPtr PlanProduct(const Product& product, int threads) {
  if (IsSmall(product)) return PlanSmall(product, threads);
  const Product ordered = {InMemoryOrder(product.a), InMemoryOrder(product.b), product.bias, product.out,
                           product.dtype};
  const bool has_few_columns = ordered.n() < ordered.m() && ordered.n() <= kFewLines;
  const Product wide = has_few_columns ? ordered.Transposed() : ordered;
  if (SuitsCodeDots(wide)) return PlanCodeDots(wide, threads);
  if (kHasCodeTiles && SuitsCodeTiles(ordered)) return PlanCodeTiles(ordered, threads);
  return PlanGemm(ordered, threads);
}

}  // namespace laneops::products
