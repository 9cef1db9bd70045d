#include "ops/reduction/topk_kernels.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "ops/reduction/extreme_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduction/topk_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "ops/reduction/keys-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

constexpr size_t kMostColumns = 1024;
constexpr size_t kLeastDepth = 8;
constexpr size_t kLeastBounded = 96;  // elements

template <class T>
HWY_INLINE T RankOfKey(KeyOp<T> op, T key) {
  return hn::GetLane(op.RankOf(hn::Set(hn::CappedTag<T, 1>(), key)));
}

// Dealt into k columns, the elements have k maxima, so the least of those is a bound that k elements reach. Few others
// do, least of all in sorted input. Returns whether any element of the columns can be among the best.
template <class T>
HWY_NOINLINE bool Bound(const T* in, size_t depth, const KeyOrder& order, Shortlist& list) {
  T keys[kMostColumns + (kPlanePadding / sizeof(T))];
  const FoldBlock block = FoldBlock{FoldBlock::Layout::kPackedColumns, 1, depth, list.k(), 0, 0}.Dense();
  ExtremeKernels::Of(sizeof(T) == sizeof(int64_t) ? kInt64 : kInt32).top_keys(in, block, order, keys);
  T least = keys[0];
  T greatest = keys[0];
  HWY_UNROLL(1)
  for (size_t i = 1; i < block.inner; ++i) {
    least = std::min(least, keys[i]);
    greatest = std::max(greatest, keys[i]);
  }
  const KeyOp<T> op(order);
  list.RaiseLeast(RankOfKey(op, least));
  return RankOfKey(op, greatest) >= list.least();
}

template <class T>
void Search(const void* in, size_t count, int64_t first_index, const KeyOrder& order, Shortlist& list) {
  const KeyOp<T> op(order);
  const auto* const row = static_cast<const T*>(in);
  size_t first = 0;
  if (const size_t k = list.k(); count >= kLeastBounded && k <= kMostColumns && count >= kLeastDepth * k) {
    if (!Bound(row, count / k, order, list)) first = count / k * k;
  }
  Shortlist best = list;  // which the stores cannot be taken to change
  while (first < count) {
    // Just past the rank of the zeros lies the key of one of them.
    const int64_t least = best.least() + (best.least() == -order.bias ? order.bias & 1 : 0);
    const auto least_key = static_cast<T>(std::clamp<int64_t>(least, hwy::LimitsMin<T>(), hwy::LimitsMax<T>()));
    first = SkipBelow(op, row, first, count, least_key);
    if (first == count) break;
    HWY_UNROLL(1)
    for (uint64_t found = Reaching(op, row + first, std::min(kStretch, count - first), first, least_key); found != 0;
         found &= found - 1) {
      const size_t index = first + std::countr_zero(found);
      const auto key = op.Prepare(hn::LoadU(hn::CappedTag<T, 1>(), row + index));
      best.Offer({hn::GetLane(op.RankOf(key)), first_index + static_cast<int64_t>(index)});
    }
    first += kStretch;
  }
  list = best;
}

}  // namespace

const TopKKernels* TopKTable() {
  static constexpr TopKKernels kTable = {.narrow = &Search<int32_t>, .wide = &Search<int64_t>};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(TopKKernels, TopKTable)
#endif
