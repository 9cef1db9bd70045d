#include "loops/reduce/reduce_tiling.h"

#include <algorithm>
#include <bit>

namespace laneops {
namespace {

using Layout = FoldBlock::Layout;

constexpr int64_t kDirectTileElements = int64_t{32} * 1024;
constexpr int64_t kCachedTileElements = MostBufferedElements(Passes::kOne);
// A direct tile with fewer elements costs more in calls than gathering a larger one would, unless there are few.
constexpr int64_t kLeastDirectElements = 1024;
constexpr int64_t kFewTiles = 64;
// A tile this deep makes adding its results to the totals cheap.
constexpr int64_t kGoodDepth = 32;
// The shortest row that fills a vector of every type, and the narrowest columns that do not waste most of one.
constexpr int64_t kLeastRow = 4;
constexpr int64_t kLeastWidth = 16;
// Packed columns of this width gain nothing from being packed.
constexpr int64_t kAmpleWidth = FoldBlock::kMaxPackedElements / FoldBlock::kMaxColumnDepth;

class Tiler {
 public:
  Tiler(Nest& nest, AxisSet reduced, const Steps& steps)
      : nest_(nest),
        rank_(nest.axes.size()),
        reduced_(reduced),
        slab_rank_(std::bit_width(reduced)),
        element_size_(steps.empty() ? static_cast<int64_t>(SizeOf(steps.input())) : -1) {}

  ReduceTiling Tile(Passes passes) {
    const bool has_direct_slab = passes == Passes::kOne && TryDirectSlab();
    if (!has_direct_slab) TileBufferedSlab(passes);
    const int64_t slab_group_elements = nest_.Elements(reduced_) * nest_.TileElements(~reduced_);

    if (has_direct_slab && FirstOf(outer()) == slab_rank_) LengthenOuter();
    // Small slabs that cannot be reached by one stride are better gathered.
    if (!has_direct_slab || (layout_ != Layout::kColumns && nest_.TileElements() < kLeastDirectElements)) {
      GrowBuffered(slab_rank_, rank_, kCachedTileElements);
    }
    const bool is_direct = CanReadDirectly();

    const auto in_memory_order = nest_.axes;
    int count = 0;
    const auto append = [&](AxisSet set) {
      const int first = count;
      for (int i = 0; i < rank_; ++i) {
        if (Contains(set, i)) nest_.axes[count++] = in_memory_order[i];
      }
      return AxesBefore(count) & ~AxesBefore(first);
    };
    const ReduceTiling tiling = {append(inner_), append(reduced_), append(outer()),
                                 layout_,        is_direct,        slab_group_elements};
    nest_.NumberTiles(tiling.depth);
    return tiling;
  }

 private:
  AxisSet outer() const { return ~(inner_ | reduced_); }
  int64_t width() const { return nest_.TileElements(inner_); }
  int64_t depth() const { return nest_.TileElements(reduced_); }
  // The axis with the smallest stride in `set`, which is the number of axes if there is none.
  int FirstOf(AxisSet set) const { return std::min(std::countr_zero(set), rank_); }

  void Lengthen(int axis, int64_t longest) {
    if (axis < rank_) nest_.GrowTile(axis, nest_.TileElements() * std::max<int64_t>(longest, 1));
  }

  // A long fold has a tile to itself.
  void LengthenOuter() {
    if (nest_.axes[FirstOf(reduced_)].is_cut()) return;
    Lengthen(FirstOf(outer()), std::min(kMaxTileResults, kDirectTileElements / depth()) / width());
  }

  // Whether the kernels would do better with all the results side by side.
  bool IsTooSmallToFold() const {
    return inner_ == 0 ? depth() < kLeastRow : width() < kLeastWidth / 2 && width() * depth() < 96;
  }

  bool TryDirectSlab() {
    if (reduced_ == 0 || nest_.axes[0].strides[0] != element_size_) return false;
    const int depth_axis = FirstOf(reduced_);
    int64_t deepest = FoldBlock::kMaxRowDepth;
    if (depth_axis != 0) {
      inner_ = 1;
      Lengthen(0, kMaxTileResults);
      const bool is_packed =
          depth_axis == 1 && !nest_.axes[0].is_cut() && nest_.axes[1].strides[0] == width() * element_size_;
      if (!is_packed && width() < kLeastWidth) return false;
      layout_ = is_packed ? Layout::kPackedColumns : Layout::kColumns;
      deepest = std::max<int64_t>(FoldBlock::kMaxColumnDepth, is_packed ? FoldBlock::kMaxPackedElements / width() : 0);
    }
    Lengthen(depth_axis, deepest);
    if (FirstOf(outer()) < slab_rank_) LengthenOuter();

    const int64_t elements = nest_.TileElements();
    return !IsTooSmallToFold() && depth() >= std::min(nest_.Elements(reduced_), kGoodDepth / 4) &&
           (elements >= kLeastDirectElements || nest_.Elements(AxesBefore(slab_rank_)) <= kFewTiles * elements);
  }

  // Takes the axes in the order of memory, but leaves room for a good depth.
  void GrowBuffered(int first, int end, int64_t budget) {
    const int64_t most_results = std::min(kMaxTileResults, budget / std::min(nest_.Elements(reduced_), kGoodDepth));
    for (int axis = first; axis < end; ++axis) {
      const int64_t limit = Contains(reduced_, axis) ? budget : std::min(most_results * depth(), budget);
      if (limit >= 2 * nest_.TileElements(~(AxisSet{1} << axis))) nest_.GrowTile(axis, limit);
    }
  }

  void TileBufferedSlab(Passes passes) {
    nest_.ShrinkTileToOne();
    GrowBuffered(0, slab_rank_, MostBufferedElements(passes));
    inner_ = reduced_ == 0 ? 0 : AxesBefore(FirstOf(reduced_));
    if (IsTooSmallToFold() || (passes == Passes::kSeveral && inner_ == 0 && depth() < kLeastWidth)) {
      inner_ = AxesBefore(rank_) & ~reduced_;
      layout_ = Layout::kColumns;
    } else if (inner_ == 0 || (passes == Passes::kSeveral && width() < kLeastWidth / 2)) {
      inner_ = 0;
      layout_ = Layout::kRows;
    } else {
      layout_ = passes == Passes::kSeveral && width() >= kAmpleWidth ? Layout::kColumns : Layout::kPackedColumns;
    }
  }

  bool CanReadDirectly() const {
    AxisSet long_axes = 0;
    for (int i = 0; i < rank_; ++i) long_axes |= nest_.axes[i].tile > 1 ? AxisSet{1} << i : 0;
    for (const AxisSet set : {inner_, reduced_, outer()}) {
      if (std::popcount(set & long_axes) > 1) return false;
    }
    const AxisSet contiguous = layout_ == Layout::kColumns ? inner_ : inner_ | reduced_;
    return element_size_ > 0 && nest_.IsDense(0, static_cast<size_t>(element_size_), contiguous);
  }

  Nest& nest_;
  int rank_;
  AxisSet reduced_;
  int slab_rank_;
  int64_t element_size_;  // negative if the input must be converted
  AxisSet inner_ = 0;
  Layout layout_ = Layout::kRows;
};

}  // namespace

ReduceTiling TileReduction(Nest& nest, AxisSet reduced, const Steps& steps, Passes passes) {
  return Tiler(nest, reduced, steps).Tile(passes);
}

}  // namespace laneops
