#include <algorithm>
#include <array>

#include "core/arithmetic.h"
#include "loops/batch.h"
#include "loops/transfer.h"
#include "ops/products/plans.h"
#include "ops/products/small_kernels.h"

namespace laneops::products {
namespace {

enum Role : uint8_t { kResult, kLeft, kRight, kAddend, kRoleCount };
constexpr Slot kSlots[kRoleCount] = {kOut, kA, kB, kBias};

// Of each operand that is cast or copied for the kernel, at a time.
constexpr int64_t kStagedElements = kFewLines * SmallKernels::kMaxSide;

// Float32 holds so short a sum of bytes exactly.
static_assert(SmallKernels::kMaxSide * 255 * 255 < 1 << 24);
DType KernelDTypeOf(const Product& p) { return p.dtype == kInt32 ? kFloat32 : p.dtype; }

bool NeedsStaging(const View& view, Role role, DType dtype) {
  const bool needs_rows = (role == kResult || role == kAddend) && IsPresent(view) && view.shape.back() > 1;
  return IsPresent(view) && (view.dtype != dtype || (needs_rows && view.strides.back() != 1));
}

LANEOPS_ONE_COPY View ViewOf(const Matrices& run, int64_t count) {
  const auto size = static_cast<int64_t>(SizeOf(run.dtype));
  return {
      run.dtype, {count, run.rows, run.columns}, {run.stride / size, run.row_stride / size, run.column_stride / size}};
}

LANEOPS_ONE_COPY SmallStrides StridesOf(const Matrices& run) {
  return {static_cast<ptrdiff_t>(run.stride), static_cast<ptrdiff_t>(run.row_stride),
          static_cast<ptrdiff_t>(run.column_stride)};
}

class SmallPlan final : public Plan {
 public:
  SmallPlan(const Product& p, const View& b, int threads)
      : batch_({&p.out, &p.a.values, &b, IsPresent(p.bias) ? &p.bias : nullptr}, p.batch_rank()),
        dtype_(KernelDTypeOf(p)),
        tile_(kernels_.select(dtype_, p.n())),
        first_{1,
               p.m(),
               p.n(),
               p.k(),
               StridesOf(batch_[kLeft]),
               StridesOf(batch_[kRight]),
               StridesOf(batch_[kAddend]),
               StridesOf(batch_[kResult])} {
    const View* const views[kRoleCount] = {&p.out, &p.a.values, &b, &p.bias};
    const auto largest = static_cast<int64_t>(std::max(std::max(p.m(), p.n()) * p.k(), p.m() * p.n()));
    for (const Role role : {kResult, kLeft, kRight, kAddend}) {
      if (!NeedsStaging(*views[role], role, dtype_)) continue;
      if (group_ == 0) scratch_.Reserve(kTransferScratch);
      group_ = std::min(kStagedElements / largest, batch_.count());
      buffers_[role] = scratch_.Reserve(group_ * largest * static_cast<int64_t>(SizeOf(dtype_)));
    }
    const double work = static_cast<double>(p.m()) * static_cast<double>(p.n() * p.k());
    batch_.DivideThreads(work, threads);
    batch_.Schedule(work);
    is_one_call_ = group_ == 0 && batch_.count() == 1;
  }

  void Run(const Origins& origins, std::byte* workspace) const override {
    if (!is_one_call_) return RunBatch(origins, workspace);
    Multiply(first_, {origins[kA], origins[kB], origins[kBias], origins[kOut]});
  }

  int64_t workspace_size() const override { return batch_.workers() * scratch_.size(); }
  const char* path() const override { return "small matrices"; }

 private:
  void RunBatch(const Origins& origins, std::byte* workspace) const {
    std::byte* by_role[kRoleCount];
    for (int role = 0; role < kRoleCount; ++role) by_role[role] = origins[kSlots[role]];
    batch_.ForEachTask(by_role, [&](const Batch::Runs& runs, int64_t count, int worker) {
      const int64_t group = group_ == 0 ? count : group_;
      for (int64_t first = 0; first < count; first += group) {
        RunGroup(runs, first, std::min(group, count - first), workspace + (worker * scratch_.size()));
      }
    });
  }

  void RunGroup(const Batch::Runs& runs, int64_t first, int64_t count, std::byte* scratch) const {
    const auto transfer = [&](const Matrices& from, const Matrices& to) {
      Transfer(ViewOf(from, count), from.origin, ViewOf(to, count), to.origin, scratch);
    };
    Matrices group[kRoleCount];
    for (int role = 0; role < kRoleCount; ++role) {
      const Matrices run = runs[role].From(first);
      group[role] =
          buffers_[role] == 0 ? run : Matrices::Dense(scratch + buffers_[role], dtype_, run.rows, run.columns);
      if (buffers_[role] != 0 && role != kResult) transfer(run, group[role]);
    }
    const auto& [c, a, b, bias] = group;
    Multiply({static_cast<size_t>(count), first_.m, first_.n, first_.k, StridesOf(a), StridesOf(b), StridesOf(bias),
              StridesOf(c)},
             {a.origin, b.origin, bias.origin, c.origin});
    if (buffers_[kResult] != 0) transfer(c, runs[kResult].From(first));
  }

  // A tall matrix is quicker as a batch of tiles, and then its last rows, which may overlap them.
  void Multiply(SmallProducts p, SmallOrigins at) const {
    if (p.count == 1 && p.m > SmallKernels::kTileRows) {
      constexpr ptrdiff_t kRows = SmallKernels::kTileRows;
      const auto last = static_cast<ptrdiff_t>(p.m) - kRows;
      const size_t tiles = (p.m - 1) / kRows;
      p.m = kRows;
      kernels_.multiply(tile_, p,
                        {at.a + (last * p.a.row), at.b, at.bias == nullptr ? nullptr : at.bias + (last * p.bias.row),
                         at.c + (last * p.c.row)});
      p.count = tiles;
      p.b.matrix = 0;
      for (SmallStrides* strides : {&p.a, &p.bias, &p.c}) strides->matrix = kRows * strides->row;
    }
    kernels_.multiply(tile_, p, at);
  }

  const SmallKernels& kernels_ = SmallKernels::Get();
  Batch batch_;
  DType dtype_;
  SmallTile tile_;
  SmallProducts first_;
  bool is_one_call_;
  WorkspaceLayout scratch_;                       // starts with Transfer's
  std::array<int64_t, kRoleCount> buffers_ = {};  // 0 for an operand that is used where it lies
  int64_t group_ = 0;                             // the matrices that are staged at once, if any are
};

}  // namespace

bool IsSmall(const Product& p) {
  const auto is_plain = [](const Factor& factor) { return !factor.is_scaled() && !IsPacked(factor.values.dtype); };
  const bool needs_int32 = p.dtype == kInt32 && IsPresent(p.bias);
  if (!is_plain(p.a) || !is_plain(p.b) || IsComplex(p.dtype) || needs_int32) return false;
  if (p.k() == 0 || std::max(p.k(), p.n()) > SmallKernels::kMaxSide) return false;

  if (p.m() <= kFewLines) return p.m() * p.n() * p.k() <= SmallKernels::Get().most_work;
  // Any number of rows, if they are too short to fill a tile.
  return p.n() < 16 && p.k() < (p.n() > 2 ? 17 : 8) && !NeedsStaging(p.a.values, kLeft, p.dtype) &&
         !NeedsStaging(p.b.values, kRight, p.dtype) && !NeedsStaging(p.bias, kAddend, p.dtype) &&
         !NeedsStaging(p.out, kResult, p.dtype);
}

PlanPtr PlanSmall(const Product& product, int threads) {
  Factor b = product.b;
  if (!b.lines_are_columns) b.Transpose();
  return MakePlan<SmallPlan>(product, b.values, threads);
}

}  // namespace laneops::products
