#include "graph/fusion.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace laneops {
namespace {

// What a tile should hold of one intermediate, so that a few fit the second cache, and of any other tensor.
constexpr int64_t kTileBytes = int64_t{64} * 1024;
constexpr int64_t kPassingBytes = int64_t{256} * 1024;
// A reduction whose slabs exceed this leaves the nodes that feed it to a group with finer tiles.
constexpr int64_t kLargestSlabBytes = int64_t{1024} * 1024;
// A tile reads and writes the call's tensors in runs of at least this.
constexpr int64_t kLeastRunBytes = 256;
// Tiles are cut at multiples of this where they can be, which leaves kernels no tails.
constexpr int64_t kGrain = 64;
// Bounds the search, which is quadratic.
constexpr int kLongestGroup = 256;

// A cut repeats through a storage: each tile takes the same share of every `period` elements.
constexpr int64_t kUnread = 0;
constexpr int64_t kNoPeriod = -1;

int64_t PeriodOf(const Use& use) {
  if (use.axis < 0 || use.view.strides[use.axis] <= 0) return kNoPeriod;
  const int64_t stride = use.view.strides[use.axis];
  const int64_t period = stride * use.view.shape[use.axis];
  int64_t first = use.offset % period;
  int64_t last = first;
  for (int axis = 0; axis < use.view.rank(); ++axis) {
    const int64_t other = use.view.strides[axis];
    if (axis != use.axis && other % period != 0) (other < 0 ? first : last) += other * (use.view.shape[axis] - 1);
  }
  return first >= 0 && last < stride ? period : kNoPeriod;
}

bool StaysContiguous(const Use& use) {
  const auto is_one = [](int64_t extent) { return extent == 1; };
  return use.view.IsContiguous() &&
         std::all_of(use.view.shape.begin(), use.view.shape.begin() + std::max(use.axis, 0), is_one);
}

// One way to group nodes with a root: along one axis of the root's loop. It grows backwards, from readers to writers.
class Group {
 public:
  Group(Graph& graph, int64_t* periods, int root, int axis) : graph_(graph), periods_(periods), root_(root) {
    std::fill_n(periods, graph.storages, kUnread);
    if (!Join(root, axis)) return;
    for (int index = root - 1; index >= std::max(root - kLongestGroup, 0); --index) {
      if (graph.nodes[index].root == Node::kNone && !JoinAnyhow(index, axis)) Leave(graph.nodes[index]);
    }
    ChooseLength();
  }

  bool exists() const { return first_ != Node::kNone; }
  int64_t saved_bytes() const { return saved_bytes_; }
  int64_t least_tile_bytes() const { return tiling_.least * largest_bytes_ / tiling_.units; }

  void Commit() const {
    for (int index = first_; index != Node::kNone; index = graph_.nodes[index].next) graph_.nodes[index].root = root_;
    graph_.nodes[root_].first = first_;
    graph_.nodes[root_].tiling = tiling_;
  }

 private:
  // A node that the group reads from takes the axis that matches. Any other must have the root's loop.
  bool JoinAnyhow(int index, int root_axis) {
    const Node& node = graph_.nodes[index];
    const Dims& loop = node.executor->cut().shape();
    const auto is_read = [&](const Use& use) { return use.is_output && periods_[use.storage] != kUnread; };
    if (std::none_of(node.uses.begin(), node.uses.end(), is_read)) {
      return loop == graph_.nodes[root_].executor->cut().shape() && Join(index, root_axis);
    }
    for (int axis = 0; axis < loop.size(); ++axis) {
      if (Join(index, axis)) return true;
    }
    return false;
  }

  bool Join(int index, int axis) {
    Node& node = graph_.nodes[index];
    const Cut& cut = node.executor->cut();
    const int64_t units = exists() ? std::gcd(tiling_.units, cut.shape()[axis]) : cut.shape()[axis];
    if (units < 2) return false;
    for (int slot = 0; slot < std::ssize(node.uses); ++slot) {
      Use& use = node.uses[slot];
      const int own = axis - cut.FirstAxis(slot, use.view.rank());
      use.axis = use.present() && own >= 0 && own < use.view.rank() && use.view.shape[own] > 1 ? own : -1;
      if (use.present() && !CanCut(use, cut, units)) return false;
    }

    for (const Use& use : node.uses) {
      if (!use.present()) continue;
      int64_t& period = periods_[use.storage];
      if (use.is_output && period != kUnread) saved_bytes_ += BytesOf(use.view);
      if (!use.is_output) period = period == kUnread || period == PeriodOf(use) ? PeriodOf(use) : kNoPeriod;
    }
    tiling_.units = units;
    has_slabs_ |= !cut.is_elementwise();
    node.next = first_;
    first_ = index;
    return true;
  }

  bool CanCut(const Use& use, const Cut& cut, int64_t units) const {
    if (cut.needs_contiguous() && !StaysContiguous(use)) return false;
    // A product would go through all its weights for every tile.
    if (use.axis < 0) return !use.is_output && (cut.is_elementwise() || BytesOf(use.view) <= kPassingBytes);
    if (IsPacked(use.view.dtype) && use.axis == use.view.rank() - 1) return false;
    const int64_t period = periods_[use.storage];
    if (!use.is_output || period == kUnread) return true;
    return period != kNoPeriod && period == PeriodOf(use) &&
           (!has_slabs_ || BytesOf(use.view) / units <= kLargestSlabBytes);
  }

  // The node will run before the group, and so must all that it reads from.
  void Leave(const Node& node) {
    for (const Use& use : node.uses) {
      if (use.present() && !use.is_output) periods_[use.storage] = kNoPeriod;
    }
  }

  void ChooseLength() {
    const int64_t units = tiling_.units;
    int64_t length = units;
    for (int index = first_; index != Node::kNone; index = graph_.nodes[index].next) {
      const Node& node = graph_.nodes[index];
      const Cut& cut = node.executor->cut();
      const int64_t iterations = View{.shape = cut.shape(), .strides = {}}.count() / units;
      tiling_.least = std::max(tiling_.least, CeilDiv(cut.least_iterations(), iterations));
      tiling_.needs_contiguous |= cut.needs_contiguous();
      for (const Use& use : node.uses) {
        if (use.axis < 0) continue;
        const int64_t bytes = std::max(BytesOf(use.view), int64_t{1});
        const bool is_intermediate = use.storage >= graph_.slots();
        largest_bytes_ = std::max(largest_bytes_, bytes);
        length = std::min(length, (is_intermediate ? kTileBytes : kPassingBytes) * units / bytes);
        const int64_t run = std::abs(use.view.strides[use.axis]) * (use.view.shape[use.axis] / units);
        if (is_intermediate || run == 0 || StaysContiguous(use)) continue;
        tiling_.least = std::max(tiling_.least, CeilDiv(8 * kLeastRunBytes, run * BitsOf(use.view.dtype)));
      }
    }
    if (length > kGrain) length -= length % kGrain;
    tiling_.least = std::min(tiling_.least, units);
    tiling_.length = saved_bytes_ > kTileBytes ? std::max(length, tiling_.least) : units;
  }

  Graph& graph_;
  int64_t* periods_;  // for each storage, the one that the group's nodes read it with
  int root_;
  int first_ = Node::kNone;
  Tiling tiling_;
  bool has_slabs_ = false;
  int64_t saved_bytes_ = 0;
  int64_t largest_bytes_ = 0;
};

// The axis that keeps most out of memory; of those the outermost whose tiles fit, or else the one with the smallest.
int BestAxis(Graph& graph, int64_t* periods, int root) {
  int best = -1;
  int64_t most_saved = -1;
  int64_t smallest_tile = 0;
  for (int axis = 0; axis < graph.nodes[root].executor->cut().shape().size(); ++axis) {
    const Group group(graph, periods, root, axis);
    if (!group.exists()) continue;
    const int64_t tile = std::max(group.least_tile_bytes(), 2 * kTileBytes);
    if (group.saved_bytes() < most_saved || (group.saved_bytes() == most_saved && tile >= smallest_tile)) continue;
    best = axis;
    most_saved = group.saved_bytes();
    smallest_tile = tile;
  }
  return best;
}

}  // namespace

bool Fuse(Graph& graph) {
  HeapArray<int64_t> periods;
  if (!periods.Allocate(graph.storages)) return false;
  for (int root = static_cast<int>(graph.nodes.size()) - 1; root >= 0; --root) {
    Node& node = graph.nodes[root];
    if (node.root != Node::kNone) continue;
    if (const int axis = BestAxis(graph, periods.data(), root); axis >= 0) {
      Group(graph, periods.data(), root, axis).Commit();
      continue;
    }
    node.root = node.first = root;
    node.next = Node::kNone;
    for (Use& use : node.uses) use.axis = -1;
  }
  return true;
}

Cut StreamingCut(const Graph& graph) {
  if (graph.nodes.empty() || graph.slots() > Cut::kMostAligned) return {};
  const Node& last = graph.nodes.back();
  constexpr int kUnused = -2;
  int axes[Cut::kMostAligned];
  std::fill_n(axes, graph.slots(), kUnused);
  for (const Node& node : graph.nodes) {
    for (const Use& use : node.uses) {
      if (!use.present()) continue;
      const int axis = node.root == last.root ? use.axis : -1;
      if (node.root != last.root && BytesOf(use.view) > kTileBytes) return {};
      if (use.storage < graph.slots()) {
        if ((axes[use.storage] != kUnused && axes[use.storage] != axis) || (use.is_output && axis < 0)) return {};
        axes[use.storage] = axis;
      } else if (use.is_output && node.root != last.root) {
        const auto cuts = [&](const Use& reader) { return reader.storage == use.storage && reader.axis >= 0; };
        if (std::any_of(graph.uses.begin(), graph.uses.end(), cuts)) return {};
      }
    }
  }
  Cut cut = Cut::Leading({last.tiling.units}, 1).AtLeast(last.tiling.least);
  if (last.tiling.needs_contiguous) cut.ContiguousPieces(last.tiling.least);
  for (int slot = 0; slot < graph.slots(); ++slot) axes[slot] < 0 ? cut.Share(slot) : cut.Align(slot, -axes[slot]);
  return cut;
}

}  // namespace laneops
