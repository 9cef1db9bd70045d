#include "ops/reduction/extreme_kernels.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduction/extreme_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "ops/reduction/keys-inl.h"
#include "simd/fold-inl.h"
#include "simd/planes-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

template <class T>
void TopKeys(const void* in, const FoldBlock& block, const KeyOrder& order, void* keys) {
  Folder<KeyOp<T>>::Fold(KeyOp<T>(order), in, block, keys);
}

template <class T>
void MergeKeys(const FoldState& later, size_t count, const FoldState& total) {
  Folder<KeyOp<T>>::Merge(later[0], count, total[0]);
}

template <class T>
void KeysToValues(void* keys, size_t count, const KeyOrder& order) {
  const KeyOp<T> op(order);
  ForEachResult<T>(count, [&](PlaneCursor<T> at) HWY_ATTR { at.Store(op.ValueOf(at[keys]), keys); });
}

template <class T>
void KeysToRanks(void* keys, size_t count, const KeyOrder& order) {
  const KeyOp<T> op(order);
  ForEachResult<T>(count, [&](PlaneCursor<T> at) HWY_ATTR { at.Store(op.RankOf(at[keys]), keys); });
}

template <class T>
HWY_NOINLINE size_t LocateNaN(KeyOp<T> op, const T* row, size_t length) {
  size_t i = SkipBelow(op, row, 0, length, op.TopRank());
  while (hn::GetLane(op.Prepare(hn::LoadU(hn::CappedTag<T, 1>(), row + i))) < op.TopRank()) ++i;
  return i;
}

// Looks for the extreme's own bits, which takes no keys. Those of a zero may have either sign.
template <class T>
HWY_INLINE size_t LocateInRow(KeyOp<T> op, const T* row, size_t length, T rank) {
  const hn::ScalableTag<T> d;
  const bool is_float = op.bias != 0;
  if (is_float && rank == op.TopRank()) return LocateNaN(op, row, length);
  const auto telling = hn::Set(d, is_float && rank == ~op.bias ? hwy::LimitsMax<T>() : T{-1});
  const auto wanted = hn::And(op.ValueOf(hn::Set(d, rank)), telling);
  for (size_t first = 0;; first += kStretch) {
    const uint64_t found = Passing(row + first, std::min(kStretch, length - first),
                                   [&](auto bits) HWY_ATTR { return hn::Eq(hn::And(bits, telling), wanted); });
    if (found != 0) return first + std::countr_zero(found);
  }
}

template <class T>
HWY_INLINE void LocateInColumns(KeyOp<T> op, const T* in, const FoldBlock& block, const T* ranks, T first_index,
                                T* indices) {
  const hn::ScalableTag<T> d;
  const size_t width = block.inner;
  ForEachPiece(std::max(width, kLanesOf<T>), kLanesOf<T>, [&](size_t column) HWY_ATTR {
    const auto rank = hn::LoadU(d, ranks + column);
    const auto one = Constant(d, 1);
    auto index = hn::Set(d, first_index + static_cast<T>(block.depth - 1));
    auto found = index;
    HWY_UNROLL(1)
    for (auto row = static_cast<ptrdiff_t>(block.depth); row-- != 0; index = hn::Sub(index, one)) {
      const T* const from = in + (row * block.depth_stride) + column;
      const auto key = op.Prepare(width < kLanesOf<T> ? LoadFew(d, from, width) : hn::LoadU(d, from));
      found = hn::IfThenElse(hn::Lt(key, rank), found, index);
    }
    hn::StoreU(found, d, indices + column);
  });
}

template <class T>
void Locate(const void* in, const FoldBlock& shape, const KeyOrder& order, const void* top_ranks, int64_t first_index,
            void* out) {
  const KeyOp<T> op(order);
  const FoldBlock block = shape;  // which the stores cannot be taken to change
  const auto* ranks = static_cast<const T*>(top_ranks);
  auto* indices = static_cast<T*>(out);
  HWY_UNROLL(1)
  for (size_t i = 0; i < block.outer; ++i, ranks += block.inner, indices += block.inner) {
    const T* const from = static_cast<const T*>(in) + (static_cast<ptrdiff_t>(i) * block.outer_stride);
    if (block.layout == FoldBlock::Layout::kRows) {
      *indices = static_cast<T>(first_index + LocateInRow(op, from, block.depth, *ranks));
    } else {
      LocateInColumns(op, from, block, ranks, static_cast<T>(first_index), indices);
    }
  }
}

template <class T>
void MergeIndices(const FoldState& later, size_t count, const FoldState& total) {
  ForEachResult<T>(count, [&](PlaneCursor<T> at) HWY_ATTR {
    const auto is_better = hn::Gt(at[later[0]], at[total[0]]);
    for (size_t i = 0; i < total.size(); ++i) at.Store(hn::IfThenElse(is_better, at[later[i]], at[total[i]]), total[i]);
  });
}

template <class T>
constexpr ExtremeKernels::OfValues kValueKernelsOf = {
    .top_keys = &TopKeys<T>,
    .keys = {.identity = {Fold::Filled(KeyOp<T>::kIdentity), 0}, .merge = &MergeKeys<T>},
    .keys_to_values = &KeysToValues<T>,
};

template <class T>
constexpr ExtremeKernels::OfWidth kKernelsOf = {
    kValueKernelsOf<T>,
    &KeysToRanks<T>,
    &Locate<T>,
    {.identity = kValueKernelsOf<T>.keys.identity, .merge = &MergeIndices<T>}};

}  // namespace

const ExtremeKernels* ExtremeTable() {
  static constexpr ExtremeKernels kTable = {
      .bytes = kValueKernelsOf<int8_t>, .narrow = kKernelsOf<int32_t>, .wide = kKernelsOf<int64_t>};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(ExtremeKernels, ExtremeTable)
#endif
