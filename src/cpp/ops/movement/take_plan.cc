#include "ops/movement/take_plan.h"

#include <limits>
#include <utility>

#include "core/scalar.h"
#include "loops/map/map.h"
#include "loops/nest.h"
#include "ops/movement/take_kernels.h"
#include "runtime/work.h"

namespace laneops {
namespace {

enum Slot : uint8_t { kX, kIndices, kOut };

constexpr DType kOffsetDType = sizeof(ptrdiff_t) == sizeof(int32_t) ? kInt32 : kInt64;

// The loops over `out`, with `x` at index 0 and with the list of offsets that stands for the indices.
Nest NestOf(const View& x, int axis, const Dims& index_shape, const View& out) {
  const View list = View::Dense(kOffsetDType, index_shape);
  View source = {x.dtype, out.shape, {}};
  View offsets = {kOffsetDType, out.shape, {}};
  for (int i = 0; i < out.rank(); ++i) {
    const bool is_listed = i >= axis && i < axis + list.rank();
    source.strides.push_back(is_listed ? 0 : x.strides[i < axis ? i : i + 1 - list.rank()]);
    offsets.strides.push_back(is_listed ? list.strides[i - axis] : 0);
  }
  return {{&source, &offsets, &out}, kOut};
}

// First turns all indices into offsets, which checks them. Then copies tiles of two axes, whose items are as much of a
// row as is contiguous.
class TakePlan final : public Plan {
 public:
  TakePlan(const View& x, int axis, const Operand& indices, const View& out, DType index_dtype, PlanPtr convert,
           int threads)
      : nest_(NestOf(x, axis, indices.shape, out)),
        indexed_{x.shape[axis], static_cast<ptrdiff_t>(x.strides[axis] * static_cast<int64_t>(SizeOf(x.dtype))),
                 IsSigned(indices.dtype)},
        name_(indices.name),
        index_dtype_(index_dtype),
        count_(static_cast<size_t>(indices.count())),
        convert_(std::move(convert)),
        element_size_(SizeOf(x.dtype)) {
    WorkspaceLayout layout;
    layout.Reserve(Checked(indices.count()) * int64_t{sizeof(ptrdiff_t)});
    if (convert_) {
      converted_ = layout.Reserve(Checked(indices.count()) * static_cast<int64_t>(SizeOf(index_dtype)));
      convert_workspace_ = layout.Reserve(convert_->workspace_size());
    }
    workspace_size_ = layout.size();
    ChooseTile();
    split_ = WorkSplit(nest_.tile_count(), Checked(out.count()) * static_cast<int64_t>(2 * element_size_), threads);
  }

  void Run(const Origins& origins, std::byte* workspace) const override {
    split_.Run([&](int64_t first, int64_t end, int /*worker*/) {
      for (int64_t index = first; index < end; ++index) Copy(nest_.TileAt(index), origins, workspace);
    });
  }

  Status TryRun(const char* op, const Origins& origins, std::byte* workspace) const override {
    std::byte* const ends[] = {origins[kIndices], convert_ ? workspace + converted_ : origins[kIndices]};
    if (convert_) convert_->Run(ends, workspace + convert_workspace_);
    const TakeKernels& kernels = TakeKernels::Get();
    const TakeKernels::Locate locate = index_dtype_ == kInt32 ? kernels.locate_int32 : kernels.locate_int64;
    auto* const offsets = reinterpret_cast<ptrdiff_t*>(workspace);
    if (locate(ends[1], count_, indexed_, offsets)) {
      Run(origins, workspace);
      return {};
    }
    size_t stray = 0;
    while (locate(ends[1] + (stray * SizeOf(index_dtype_)), 1, indexed_, offsets)) ++stray;
    return Refusal(op, stray, Scalar::FromBytes(index_dtype_, ends[1] + (stray * SizeOf(index_dtype_))));
  }

  int64_t workspace_size() const override { return workspace_size_; }
  const char* path() const override { return "gather"; }

 private:
  static constexpr int kNone = -1;

  void ChooseTile() {
    constexpr int64_t kTileBytes = int64_t{16} * 1024;
    const auto size = static_cast<int64_t>(element_size_);
    const int rank = nest_.axes.size();
    has_rows_ = rank > 0 && nest_.axes[0].strides[kX] == size && nest_.axes[0].strides[kOut] == size;
    // Steps that pay for a call. Long items should be written in order.
    const int64_t long_loop = has_rows_ && nest_.axes[0].extent * size >= 64 ? 8 : 64;
    if (const int first = has_rows_ ? 1 : 0; first < rank) {
      inner_ = first;
      for (int i = first + 1; i < rank && nest_.axes[inner_].extent < long_loop; ++i) {
        if (nest_.axes[i].extent > nest_.axes[inner_].extent) inner_ = i;
      }
      if (first + 1 < rank) outer_ = inner_ == first ? first + 1 : first;
    }
    for (int i = 0; i < rank; ++i) {
      if ((i == 0 && has_rows_) || i == inner_ || i == outer_) nest_.GrowTile(i, kTileBytes / size);
    }
    nest_.NumberTiles();
  }

  void Copy(const Tile& tile, const Origins& origins, const std::byte* list) const {
    const auto along = [&](int axis) {
      if (axis == kNone) return std::pair<MoveAxis, ptrdiff_t>({1, 0, 0}, 0);
      const Offsets& strides = nest_.axes[axis].strides;
      return std::pair<MoveAxis, ptrdiff_t>(
          {tile.extents[axis], static_cast<ptrdiff_t>(strides[kX]), static_cast<ptrdiff_t>(strides[kOut])},
          static_cast<ptrdiff_t>(strides[kIndices]) / ptrdiff_t{sizeof(ptrdiff_t)});
    };
    const auto [inner, inner_step] = along(inner_);
    const auto [outer, outer_step] = along(outer_);
    const MoveGrid row = {element_size_ * (has_rows_ ? tile.extents[0] : 1), inner, {1, 0, 0}};
    for (ptrdiff_t i = 0; i < static_cast<ptrdiff_t>(outer.count); ++i) {
      const std::byte* const from = origins[kX] + tile.offsets[kX] + (i * outer.from);
      std::byte* const to = origins[kOut] + tile.offsets[kOut] + (i * outer.to);
      const ptrdiff_t* const offsets =
          reinterpret_cast<const ptrdiff_t*>(list + tile.offsets[kIndices]) + (i * outer_step);
      if (inner_step == 0) {
        MoveKernels::Get().items(from + *offsets, to, row);
      } else {
        TakeKernels::Get().gather(from, to, row.size, inner, offsets, inner_step);
      }
    }
  }

  Status Refusal(const char* op, size_t position, const Scalar& index) const {
    const int64_t value = index.dtype == kInt32 ? index.As<int32_t>() : index.As<int64_t>();
    const int64_t length = indexed_.length;
    Text shown;
    shown.Append(value < 0 && !indexed_.counts_back ? "2^63 or more" : "{}", {value});
    return {Code::kInvalidArgument,
            op,
            length == 0 ? "{} has {} at position {}; expected no index, since the axis is empty"
                        : "{} has {} at position {}; expected {} to {}",
            {name_, shown.view(), position, -length, length - 1}};
  }

  Nest nest_;
  IndexedAxis indexed_;
  const char* name_;
  DType index_dtype_;
  size_t count_;
  PlanPtr convert_;  // null if the indices are read where they lie
  int64_t converted_ = 0;
  int64_t convert_workspace_ = 0;
  int64_t workspace_size_;
  size_t element_size_;
  bool has_rows_ = false;
  int inner_ = kNone;
  int outer_ = kNone;
  WorkSplit split_;
};

}  // namespace

PlanPtr PlanGather(const View& x, int axis, const Operand& indices, const View& out, int threads) {
  const bool fit_int32 =
      indices.weakness.is_weak ? indices.weakness.FitsIn(kInt32) : Promote(indices.dtype, kInt32) == kInt32;
  const DType dtype = fit_int32 && x.shape[axis] <= std::numeric_limits<int32_t>::max() ? kInt32 : kInt64;
  PlanPtr convert;
  if (indices.dtype != dtype || !indices.IsContiguous()) {
    convert = PlanMap(0, indices, Steps(indices.dtype).CastTo(dtype), 1, View::Dense(dtype, indices.shape), threads);
    if (!convert) return nullptr;
  }
  return MakePlan<TakePlan>(x, axis, indices, out, dtype, std::move(convert), threads);
}

}  // namespace laneops
