#include "ops/products/product_plan.h"

#include <algorithm>
#include <utility>

#include "core/arithmetic.h"
#include "loops/transfer.h"

namespace laneops::products {
namespace {

// Parts start at multiples of this and are no shorter, so that every element meets the same loop as in the whole.
constexpr size_t kPartUnit = 64;
// Of a part that is cast when it is done.
constexpr size_t kBufferedElements = size_t{256} * 1024;
constexpr size_t kBufferedRows = 512;
// Each part packs for itself, so they are kept this wide if the rows can be shared instead.
constexpr size_t kLeastPackedColumns = 256;
// In WorkSplit's unit.
constexpr int64_t kPartOverhead = 8192;
constexpr int64_t kLongPartCost = int64_t{32} << 20;
constexpr int64_t kLeastSharedCost = int64_t{1} << 20;

// The first element of the matrix at `position` in the batch.
std::byte* MatrixAt(const View& view, std::byte* origin, const Dims& position) {
  if (origin == nullptr || !IsPresent(view)) return nullptr;
  int64_t offset = 0;
  for (int axis = 0; axis < position.size(); ++axis) offset += position[axis] * view.strides[axis];
  return origin + (offset * BitsOf(view.dtype) / 8);
}

LANEOPS_ONE_COPY FactorOrigins MatricesAt(const Factor& factor, const Origins& origins, Dims position) {
  const std::byte* const values = MatrixAt(factor.values, origins[factor.slot], position);
  for (int axis = 0; axis < position.size(); ++axis) position[axis] /= factor.block[axis];
  return {values, MatrixAt(factor.scales, origins[factor.slot + 1], position),
          MatrixAt(factor.zero_points, origins[factor.slot + 2], position)};
}

struct Window {
  View view;
  std::byte* origin;
};

LANEOPS_ONE_COPY Window WindowOf(const View& view, std::byte* matrix, IndexRange rows, IndexRange columns) {
  const auto [down, across] = Pair::Of(view.strides);
  const int64_t offset = (static_cast<int64_t>(rows.first) * down) + (static_cast<int64_t>(columns.first) * across);
  return {{view.dtype, {static_cast<int64_t>(rows.count), static_cast<int64_t>(columns.count)}, {down, across}},
          matrix + (offset * static_cast<int64_t>(SizeOf(view.dtype)))};
}

}  // namespace

LANEOPS_ONE_COPY IndexRange ProductPlan::Shares::operator[](size_t index) const {
  const auto start = [this](uint64_t i) {
    return i == count ? total : static_cast<size_t>(total / kPartUnit * i / count) * kPartUnit;
  };
  return {start(index), start(index + 1) - start(index)};
}

size_t ProductPlan::Shares::most() const {
  return (CeilDiv(total / kPartUnit, count) * kPartUnit) + (total % kPartUnit);
}

ProductPlan::ProductPlan(const Product& product, int threads)
    : product_(product), rows_{product.m(), 1}, columns_{product.n(), 1} {
  const auto m = static_cast<int64_t>(product.m());
  const auto n = static_cast<int64_t>(product.n());
  const auto size = static_cast<int64_t>(SizeOf(product.dtype));
  const int64_t matrices = product.out.count() / m / n;
  // Few rows are bound by memory, and cost as much as some more would.
  const int64_t cost = (Checked(m + 4) * (n + 4) * (static_cast<int64_t>(product.k()) + 4) * size).value() / 8;
  const bool shares_matrices = threads > 1 && matrices < int64_t{4} * threads && cost >= kLeastSharedCost;
  const auto wanted =
      static_cast<size_t>(shares_matrices ? threads * std::clamp<int64_t>(cost / threads / kLongPartCost, 1, 4) : 1);
  const auto share = [](Shares& shares, size_t count, size_t least) {
    shares.count = std::max(shares.count, std::min(count, shares.total / least));
  };
  share(columns_, wanted, rows_.total < 2 * kPartUnit ? kPartUnit : kLeastPackedColumns);
  share(rows_, CeilDiv(wanted, columns_.count), kPartUnit);
  if (is_buffered()) {
    share(rows_, CeilDiv(rows_.total, std::max(kBufferedRows, kBufferedElements / columns_.total)), kPartUnit);
    share(columns_, CeilDiv(columns_.total, CeilDiv(kBufferedElements, rows_.most())), kPartUnit);
    buffer_ = scratch_.Reserve(static_cast<int64_t>(rows_.most() * columns_.most()) * size);
  }
  if (is_buffered() || (IsPresent(product.bias) && product.bias.dtype != product.dtype)) {
    transfer_scratch_ = scratch_.Reserve(kTransferScratch);
  }
  split_ = WorkSplit(matrices * static_cast<int64_t>(rows_.count * columns_.count),
                     (Checked(cost) + kPartOverhead) * matrices, threads);
}

void ProductPlan::Run(const Origins& origins, std::byte* workspace) const {
  split_.Run([&](int64_t first, int64_t end, int worker) {
    for (int64_t index = first; index < end; ++index) RunPart(origins, index, workspace + (worker * scratch_.size()));
  });
}

void ProductPlan::RunPart(const Origins& origins, int64_t index, std::byte* scratch) const {
  const auto next = [&index](int64_t extent) {
    return extent == 1 ? 0 : std::exchange(index, index / extent) % extent;
  };
  const IndexRange columns = columns_[static_cast<size_t>(next(static_cast<int64_t>(columns_.count)))];
  const IndexRange rows = rows_[static_cast<size_t>(next(static_cast<int64_t>(rows_.count)))];
  const Product& p = product_;
  Dims position;
  for (int axis = p.batch_rank() - 1; axis >= 0; --axis) position.insert(0, next(p.out.shape[axis]));

  std::byte* const transfer_scratch = transfer_scratch_ < 0 ? nullptr : scratch + transfer_scratch_;
  const auto transfer = [&](const Window& from, const Window& to) {
    Transfer(from.view, from.origin, to.view, to.origin, transfer_scratch);
  };
  const Window out = WindowOf(p.out, MatrixAt(p.out, origins[kOut], position), rows, columns);
  const Window c = is_buffered() ? Window{View::Dense(p.dtype, out.view.shape), scratch + buffer_} : out;
  if (IsPresent(p.bias)) {
    transfer(WindowOf(p.bias, MatrixAt(p.bias, origins[kBias], position), rows, columns), c);
  } else if (p.k() == 0) {
    alignas(16) std::byte zero[16] = {};
    transfer({View::Dense(p.dtype, {}).BroadcastTo(c.view.shape), zero}, c);
  }
  if (p.k() > 0) {
    const auto size = static_cast<int64_t>(SizeOf(p.dtype));
    Multiply({.a = MatricesAt(p.a, origins, position),
              .b = MatricesAt(p.b, origins, position),
              .rows = rows,
              .columns = columns,
              .c = c.origin,
              .row_stride = static_cast<ptrdiff_t>(c.view.strides[0] * size),
              .column_stride = static_cast<ptrdiff_t>(c.view.strides[1] * size),
              .accumulates = IsPresent(p.bias)},
             scratch);
  }
  if (is_buffered()) transfer(c, out);
}

}  // namespace laneops::products
