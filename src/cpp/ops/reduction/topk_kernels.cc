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
    const size_t stretch = std::min(kStretch, count - first);
    const uint64_t below = Passing(row + first, stretch, [&](auto bits) HWY_ATTR {
      return hn::Lt(op.Prepare(bits), hn::Set(hn::ScalableTag<T>(), least_key));
    });
    HWY_UNROLL(1)
    for (uint64_t found = ~below & (~uint64_t{0} >> (kStretch - stretch)); found != 0; found &= found - 1) {
      const size_t index = first + std::countr_zero(found);
      const auto key = op.Prepare(hn::LoadU(hn::CappedTag<T, 1>(), row + index));
      best.Offer({hn::GetLane(op.RankOf(key)), first_index + static_cast<int64_t>(index)});
    }
    first += kStretch;
  }
  list = best;
}

HWY_INLINE void CopyElement(const void* from, size_t size, std::byte* to) {
  if (size == 4) return hwy::CopyBytes<4>(static_cast<const std::byte*>(from), to);
  if (size == 8) return hwy::CopyBytes<8>(static_cast<const std::byte*>(from), to);
  if (size == 2) return hwy::CopyBytes<2>(static_cast<const std::byte*>(from), to);
  *to = *static_cast<const std::byte*>(from);
}

HWY_INLINE void Put(const TopKPlaces& places, size_t row, size_t place, int64_t index) {
  const auto address = [&](int operand, auto position) {
    return places.first[operand] + (static_cast<ptrdiff_t>(row) * places.across[operand]) +
           (static_cast<ptrdiff_t>(position) * places.along[operand]);
  };
  CopyElement(address(TopKPlaces::kX, index), places.value_size, address(TopKPlaces::kValues, place));
  static_assert(std::endian::native == std::endian::little);
  CopyElement(&index, places.index_size == sizeof(index) ? 8 : 4, address(TopKPlaces::kIndices, place));
}

void Write(Shortlist* lists, size_t rows, const TopKPlaces& where) {
  const TopKPlaces places = where;  // which the stores cannot be taken to change
  for (size_t row = 0; row < rows; ++row) {
    const Candidate* const best = lists[row].Sorted().data();
    HWY_UNROLL(1)
    for (size_t place = 0; place < places.k; ++place) Put(places, row, place, best[place].index);
  }
}

// An insertion sort without branches, of one row in each lane.
template <class T>
void SideBySide(const void* in, size_t length, size_t rows, const KeyOrder& order, const TopKPlaces& where) {
  const hn::ScalableTag<T> d;
  constexpr size_t kLanes = kLanesOf<T>;
  const KeyOp<T> op(order);
  const TopKPlaces places = where;  // which the stores cannot be taken to change
  struct Place {
    T ranks[kLanes];
    T indices[kLanes];
  };
  HWY_ALIGN Place best[TopKKernels::kMostSideBySide + 1];
  for (size_t first = 0; first < rows; first += kLanes) {
    const size_t count = std::min(kLanes, rows - first);
    const T* from = static_cast<const T*>(in) + first;
    HWY_UNROLL(1)
    for (size_t i = 0; i < length; ++i, from += rows) {
      const auto rank = op.RankOf(op.Prepare(count == kLanes ? hn::LoadU(d, from) : LoadFew(d, from, count)));
      const auto index = hn::Set(d, static_cast<T>(i));
      // What the next place takes, if it takes anything: the new element, or what that has displaced.
      auto next_rank = rank;
      auto next_index = index;
      Place* place = best;
      HWY_UNROLL(1)
      for (const Place* const end = best + std::min(i, places.k); place != end; ++place) {
        const auto old_rank = hn::Load(d, place->ranks);
        const auto old_index = hn::Load(d, place->indices);
        const auto is_better = hn::Gt(rank, old_rank);
        hn::Store(op.Combine(old_rank, next_rank), d, place->ranks);
        hn::Store(hn::IfThenElse(is_better, next_index, old_index), d, place->indices);
        next_rank = hn::IfThenElse(is_better, old_rank, rank);
        next_index = hn::IfThenElse(is_better, old_index, index);
      }
      hn::Store(next_rank, d, place->ranks);
      hn::Store(next_index, d, place->indices);
    }
    HWY_UNROLL(1)
    for (size_t place = 0; place < places.k; ++place) {
      HWY_UNROLL(1)
      for (size_t lane = 0; lane < count; ++lane) Put(places, first + lane, place, best[place].indices[lane]);
    }
  }
}

template <class T>
constexpr TopKKernels::OfWidth kKernelsOf = {.search = &Search<T>, .side_by_side = &SideBySide<T>};

}  // namespace

const TopKKernels* TopKTable() {
  static constexpr TopKKernels kTable = {.narrow = kKernelsOf<int32_t>, .wide = kKernelsOf<int64_t>, .write = &Write};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(TopKKernels, TopKTable)
#endif
