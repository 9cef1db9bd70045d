// Folds a block along its depth, for any operation that is associative and commutative.
//
// An operation has a lane type `Lane` of any size, Prepare(v), which is applied to each vector of the input,
// Combine(a, b), and that function's `kIdentity`. The order of the combinations depends on the block's shape alone, and
// is a shallow tree.
#if defined(LANEOPS_SIMD_FOLD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SIMD_FOLD_INL_H_
#undef LANEOPS_SIMD_FOLD_INL_H_
#else
#define LANEOPS_SIMD_FOLD_INL_H_
#endif

#include <algorithm>
#include <bit>
#include <cstddef>
#include <type_traits>

#include "hwy/highway.h"
#include "loops/reduce/column_folder.h"
#include "loops/reduce/fold.h"
#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

// Copies rows that are narrower than a vector into a vector each.
template <class Bits>
HWY_NOINLINE void PadRows(const void* from, size_t rows, size_t width, ptrdiff_t stride, void* to) {
  const auto* const in = static_cast<const Bits*>(from);
  auto* padded = static_cast<Bits*>(to);
  const hn::ScalableTag<Bits> d;
  HWY_UNROLL(1)
  for (size_t row = 0; row < rows; ++row, padded += kLanesOf<Bits>) {
    hn::Store(hn::LoadN(d, in + (static_cast<ptrdiff_t>(row) * stride), width), d, padded);
  }
}

// Loads fewer elements than fill a vector. Where that takes branches, they exist once.
template <class D>
HWY_INLINE hn::Vec<D> LoadFew(D d, const hn::TFromD<D>* in, size_t count) {
  if constexpr (!HWY_ARCH_WASM) return hn::LoadN(d, in, count);
  using Bits = hwy::MakeUnsigned<hn::TFromD<D>>;
  HWY_ALIGN Bits padded[kLanesOf<Bits>];
  PadRows<Bits>(in, 1, count, 0, padded);
  return hn::BitCast(d, hn::Load(hn::RebindToUnsigned<D>(), padded));
}

// The input may be of a narrower type, `In`, which Prepare then widens.
template <class Op, class In = Op::Lane>
class Folder {
 public:
  using T = Op::Lane;

  static void Fold(Op op, const void* in, const FoldBlock& block, void* out) {
    const auto* from = static_cast<const In*>(in);
    auto* to = static_cast<T*>(out);
    if (block.layout == FoldBlock::Layout::kRows) {
      if (block.depth > (kIsCompact ? kWide - 1 : kShortRow * kWide)) return LongRows(op, from, block, to);
      if (block.depth >= 2 * kCacheLine / sizeof(T)) return ShortRows<false>(op, D(), from, block, to);
      if (kNarrow <= 4 && block.depth == kNarrow && block.outer_stride == kNarrow && block.outer >= kWide) {
        return AdjacentRows(op, from, block.outer, to);
      }
      if (block.depth >= kNarrow) return ShortRows<true>(op, D128(), from, block, to);
    }
    static constexpr ColumnFolder kColumns = {.lanes = kWide,
                                              .in_size = sizeof(In),
                                              .size = sizeof(T),
                                              .identity = laneops::Fold::Filled(Op::kIdentity),
                                              .whole_columns = &WholeColumns,
                                              .pad_rows = &PadRows<hwy::MakeUnsigned<In>>,
                                              .merge = &Merge};
    kColumns.Fold(&op, static_cast<const std::byte*>(in), block, static_cast<std::byte*>(out));
  }

  // Combines two planes of results.
  static void Merge(const void* more, size_t count, void* totals) {
    auto* const to = static_cast<T*>(totals);
    HWY_UNROLL(1)
    for (size_t i = 0; i < count; i += kWide) {
      hn::StoreU(Op::Combine(hn::LoadU(D(), to + i), hn::LoadU(D(), static_cast<const T*>(more) + i)), D(), to + i);
    }
  }

 private:
  using D = hn::ScalableTag<T>;
  using D128 = hn::Full128<T>;
  using V = hn::Vec<D>;
  using V128 = hn::Vec<D128>;

  static constexpr size_t kWide = kLanesOf<T>;
  static constexpr size_t kNarrow = hn::MaxLanes(D128());
  static constexpr size_t kTree = 8;       // vectors that are combined pairwise
  static constexpr size_t kChain = 16;     // trees that are combined one after the other
  static constexpr size_t kShortRow = 24;  // vectors
  static constexpr size_t kRowGroup = 4;
  // An operation that declares itself `kIsRare` gives up a little speed in WebAssembly for half the download.
  static constexpr bool kIsCompact = HWY_ARCH_WASM && requires { requires Op::kIsRare; };
  // Only an operation without parameters, such as a plain sum, is quick enough for the loop over rows to show.
  static constexpr size_t kUnrolledRows = HWY_ARCH_WASM && !std::is_empty_v<Op> ? 1 : kRowGroup;
  static_assert(kTree * kChain == FoldBlock::kMaxColumnDepth);

  template <class Tag>
  static HWY_INLINE hn::Vec<Tag> Load(Op op, Tag /*d*/, const In* in) {
    return op.Prepare(hn::LoadU(hn::Rebind<In, Tag>(), in));
  }

  template <ptrdiff_t kCount = kTree>
  static HWY_INLINE V Tree(Op op, const In* in, ptrdiff_t stride) {
    if constexpr (kCount == 1) {
      return Load(op, D(), in);
    } else if constexpr (kIsCompact && kCount == kTree) {
      V total = hn::Set(D(), Op::kIdentity);
      HWY_UNROLL(1)
      for (ptrdiff_t i = 0; i < kCount; i += 2) total = Op::Combine(total, Tree<2>(op, in + (i * stride), stride));
      return total;
    } else {
      return Op::Combine(Tree<kCount / 2>(op, in, stride), Tree<kCount / 2>(op, in + (kCount / 2 * stride), stride));
    }
  }

  // `v` in the lanes where `lanes` has its bits set, and elsewhere the identity.
  template <class Vector>
  static HWY_INLINE Vector Only(Vector lanes, Vector v) {
    if constexpr (Op::kIdentity == 0) {
      return hn::And(v, lanes);
    } else {
      return hn::IfVecThenElse(lanes, v, hn::Set(hn::DFromV<Vector>(), Op::kIdentity));
    }
  }

  // A row ends in a vector that overlaps the whole ones before it. This keeps the lanes that are its own.
  template <class Tag>
  static HWY_INLINE hn::Vec<Tag> LastLanes(Tag d, size_t length) {
    return hn::Not(hn::VecFromMask(d, hn::FirstN(d, -length % hn::MaxLanes(d))));
  }

  template <class Vector>
  static HWY_INLINE V128 Narrowed(Vector v) {
    if constexpr (hn::MaxLanes(hn::DFromV<Vector>()) == kNarrow) {
      return v;
    } else {
      const hn::Half<hn::DFromV<Vector>> half;
      return Narrowed(Op::Combine(hn::LowerHalf(half, v), hn::UpperHalf(half, v)));
    }
  }

  // Combines each lane with its neighbour, those of `a` first.
  template <class Vector>
  static HWY_INLINE Vector Pairs(Vector a, Vector b) {
    const hn::DFromV<Vector> d;
    return Op::Combine(hn::ConcatEven(d, b, a), hn::ConcatOdd(d, b, a));
  }

  // Combines the lanes of four vectors at once, for far fewer shuffles than one at a time.
  static HWY_INLINE void StoreTotals(const V128 (&rows)[kRowGroup], T* out) {
    const D128 d;
    if constexpr (kNarrow == 2) {
      hn::StoreU(Pairs(rows[0], rows[1]), d, out);
      hn::StoreU(Pairs(rows[2], rows[3]), d, out + 2);
    } else {
      V128 totals = Pairs(Pairs(rows[0], rows[1]), Pairs(rows[2], rows[3]));
      for (size_t lanes = kNarrow; lanes > kRowGroup; lanes /= 2) totals = Pairs(totals, totals);
      hn::StoreU(totals, d, out);
    }
  }

  // Rows of 16 bytes without gaps, which whole vectors can be loaded across.
  static void AdjacentRows(Op op, const In* in, size_t rows, T* out) {
    ForEachPiece(rows, kWide, [&](size_t row) HWY_ATTR {
      const In* const first = in + (row * kNarrow);
      V totals = Pairs(Load(op, D(), first), Load(op, D(), first + kWide));
      if constexpr (kNarrow == 4) {
        totals = Pairs(totals, Pairs(Load(op, D(), first + (2 * kWide)), Load(op, D(), first + (3 * kWide))));
      }
      hn::StoreU(totals, D(), out + row);
    });
  }

  // Folds all of a row but its last vector, which starts at `last`.
  template <class Tag>
  static HWY_INLINE hn::Vec<Tag> RowUpTo(Op op, Tag d, const In* row, size_t last) {
    constexpr size_t kStep = hn::MaxLanes(Tag());
    auto total = hn::Set(d, Op::kIdentity);
    size_t i = 0;
    HWY_UNROLL(1)
    for (; i + kStep < last; i += 2 * kStep) {
      total = Op::Combine(total, Op::Combine(Load(op, d, row + i), Load(op, d, row + i + kStep)));
    }
    return i < last ? Op::Combine(total, Load(op, d, row + i)) : total;
  }

  // Folds `groups` groups of rows that are `stride` apart. One loop over a whole group has the least overhead, but
  // with all but the shortest rows it hides from the CPU's prefetcher that memory is being read in order.
  template <bool kOneLoop, class Tag>
  static HWY_NOINLINE void RowGroups(Op op, Tag d, const In* in, size_t length, ptrdiff_t stride, size_t groups,
                                     T* out) {
    constexpr size_t kStep = hn::MaxLanes(Tag());
    const auto last_lanes = LastLanes(d, length);
    const size_t last = length - kStep;
    const auto end_of = [&](const In* row) HWY_ATTR { return Only(last_lanes, Load(op, d, row + last)); };
    HWY_UNROLL(1)
    for (size_t group = 0; group != groups; ++group) {
      const In* const first = in + (static_cast<ptrdiff_t>(group * kRowGroup) * stride);
      const In* const rows[kRowGroup] = {first, first + stride, first + (2 * stride), first + (3 * stride)};
      hn::Vec<Tag> sums[kRowGroup];
      if constexpr (kOneLoop) {
        for (size_t r = 0; r < kRowGroup; ++r) sums[r] = end_of(rows[r]);
        HWY_UNROLL(1)
        for (size_t i = 0; i < last; i += kStep) {
          for (size_t r = 0; r < kRowGroup; ++r) sums[r] = Op::Combine(sums[r], Load(op, d, rows[r] + i));
        }
      } else {
        const In* row = first;
        HWY_UNROLL(kUnrolledRows)
        for (size_t r = 0; r < kRowGroup; ++r, row += stride) {
          const auto front = RowUpTo(op, d, row, last);
          sums[r] = Op::Combine(front, end_of(row));
        }
      }
      StoreTotals({Narrowed(sums[0]), Narrowed(sums[1]), Narrowed(sums[2]), Narrowed(sums[3])},
                  out + (group * kRowGroup));
    }
  }

  template <bool kOneLoop, class Tag>
  static void ShortRows(Op op, Tag d, const In* in, const FoldBlock& block, T* out) {
    RowGroups<kOneLoop>(op, d, in, block.depth, block.outer_stride, block.outer / kRowGroup, out);
    HWY_UNROLL(1)
    for (size_t row = block.outer / kRowGroup * kRowGroup; row < block.outer; ++row) {
      RowGroups<kOneLoop>(op, d, in + (static_cast<ptrdiff_t>(row) * block.outer_stride), block.depth, 0, 1, out + row);
    }
  }

  // Folds at most kChain trees, and what follows them, into one vector. A vector may be loaded from before `in`.
  static HWY_INLINE V Chain(Op op, const In* in, size_t length) {
    V trees = hn::Set(D(), Op::kIdentity);
    size_t i = 0;
    HWY_UNROLL(1)
    for (; i + (kTree * kWide) <= length; i += kTree * kWide) {
      trees = Op::Combine(trees, Tree(op, in + i, kWide));
    }
    if (i == length) return trees;
    V rest = Only(LastLanes(D(), length), Load(op, D(), in + length - kWide));
    HWY_UNROLL(1)
    for (; i + kWide < length; i += kWide) rest = Op::Combine(rest, Load(op, D(), in + i));
    return Op::Combine(trees, rest);
  }

  // Chains are combined pairwise, as a binary counter carries. Recursion would be shorter, but clang 21 miscompiles it
  // for WebAssembly.
  static void LongRows(Op op, const In* in, const FoldBlock& block, T* out) {
    constexpr size_t kChainLength = kChain * kTree * kWide;
    for (size_t row = 0; row < block.outer; ++row) {
      const In* const first = in + (static_cast<ptrdiff_t>(row) * block.outer_stride);
      V pending[std::bit_width(FoldBlock::kMaxRowDepth / kChainLength)];
      size_t count = 0;
      for (size_t chain = 0, done = 0; done < block.depth; ++chain, done += kChainLength) {
        V total = Chain(op, first + done, std::min(kChainLength, block.depth - done));
        const size_t carries = done + kChainLength < block.depth ? std::countr_one(chain) : count;
        HWY_UNROLL(1)
        for (size_t i = 0; i < carries; ++i) total = Op::Combine(pending[--count], total);
        pending[count++] = total;
      }
      const V128 lanes = Narrowed(pending[0]);
      StoreTotals({lanes, lanes, lanes, lanes}, out + row);
    }
  }

  // Whole vectors of columns. Reading a few rows from end to end at a time suits the prefetcher.
  static HWY_NOINLINE void WholeColumns(const void* operation, const void* from, size_t depth, size_t width,
                                        ptrdiff_t stride, void* to) {
    const Op op = *static_cast<const Op*>(operation);
    const auto* const in = static_cast<const In*>(from);
    auto* const out = static_cast<T*>(to);
    for (size_t row = 0; row < depth; row += kTree) {
      const In* const first = in + (static_cast<ptrdiff_t>(row) * stride);
      const auto add_to_columns = [&](auto fold_rows) HWY_ATTR {
        HWY_UNROLL(1)
        for (size_t i = 0; i < width; i += kWide) {
          const V rows = fold_rows(first + i);
          hn::StoreU(row == 0 ? rows : Op::Combine(hn::LoadU(D(), out + i), rows), D(), out + i);
        }
      };
      if (const auto left = static_cast<ptrdiff_t>(depth - row); left < static_cast<ptrdiff_t>(kTree)) {
        add_to_columns([&](const In* column) HWY_ATTR {
          V rows = Load(op, D(), column);
          HWY_UNROLL(1)
          for (ptrdiff_t r = 1; r < left; ++r) rows = Op::Combine(rows, Load(op, D(), column + (r * stride)));
          return rows;
        });
      } else {
        add_to_columns([&](const In* column) HWY_ATTR { return Tree(op, column, stride); });
      }
    }
  }
};

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
