#include "graph/graph_plan.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "graph/arena.h"

namespace laneops {

class GraphPlan::Builder {
 public:
  Builder(GraphPlan& plan, const Context& context, Graph& graph) : plan_(plan), context_(context), graph_(graph) {}

  bool Build() {
    // A node of a group has a task for the last tile, and one for the others.
    if (!plan_.places_.Allocate(2 * graph_.uses.size()) || !plan_.tasks_.Allocate(2 * graph_.nodes.size()) ||
        !plan_.stages_.Allocate(graph_.nodes.size()) || !storages_.Allocate(graph_.storages) ||
        !workspace_.Reset(graph_.storages + 1)) {
      return false;
    }
    next_place_ = plan_.places_.data();
    next_task_ = plan_.tasks_.data();
    FindLifetimes();
    for (const Node& root : graph_.nodes) {
      if (root.first == Node::kNone) continue;
      if (root.tiling.tiles() > 1) {
        if (!AddStage(root.first, Node::kNone, root.tiling)) return false;
        continue;
      }
      for (int index = root.first; index != Node::kNone; index = node(index).next) {
        if (!AddStage(index, node(index).next, {})) return false;
      }
    }
    plan_.workspace_size_ = workspace_.size();
    return true;
  }

 private:
  struct Storage {
    int root = Node::kNone;  // of the node that writes it
    int last_user = Node::kNone;
    bool is_in_tiles = false;  // and so never whole
    int64_t offset = 0;
  };
  // The owner of a block that is no storage.
  static constexpr int kPassing = -1;

  Node& node(int index) const { return graph_.nodes[index]; }
  bool IsIntermediate(const Use& use) const { return use.storage >= graph_.slots(); }

  void FindLifetimes() {
    for (const Node& root : graph_.nodes) {
      for (int index = root.first; index != Node::kNone; index = node(index).next) {
        for (const Use& use : node(index).uses) {
          if (!IsIntermediate(use)) continue;
          Storage& storage = storages_[use.storage];
          if (use.is_output) storage = {.root = root.root, .is_in_tiles = root.tiling.tiles() > 1};
          storage.is_in_tiles &= storage.root == root.root;
          storage.last_user = index;
        }
      }
    }
  }

  // Gives a node's outputs their blocks: either those that are held in tiles, or the others.
  void TakeOutputs(Arena& arena, std::span<const Use> uses, const Executor& executor, bool in_tiles) {
    for (size_t slot = 0; slot < uses.size(); ++slot) {
      const Use& use = uses[slot];
      if (!use.is_output || !IsIntermediate(use) || storages_[use.storage].is_in_tiles != in_tiles) continue;
      const int64_t bytes = BytesOf(use.offset, use.view.dtype) + executor.operands()[slot].end_byte;
      storages_[use.storage].offset = arena.Take(use.storage, bytes);
    }
  }

  void ReleaseDead(Arena& arena, int index) {
    for (const Use& use : node(index).uses) {
      if (IsIntermediate(use) && storages_[use.storage].last_user == index) arena.Release(use.storage);
    }
  }

  // For the nodes from `first` up to, but not including, `end`.
  bool AddStage(int first, int end, const Tiling& tiling) {
    Checked cost = 0;
    for (int index = first; index != end; index = node(index).next) {
      TakeOutputs(workspace_, node(index).uses, *node(index).executor, /*in_tiles=*/false);
      for (const Use& use : node(index).uses) cost += use.present() ? BytesOf(use.view) : 0;
    }

    Stage& stage = plan_.stages_[plan_.stage_count_++];
    stage = {.tiles = tiling.tiles(),
             .split = WorkSplit(tiling.tiles(), cost, tiling.tiles() > 1 ? context_.threads : 1)};
    if (!AddTasks(stage, stage.tasks, first, end, tiling, tiling.length)) return false;
    stage.last_tasks = stage.tasks;
    const int64_t rest = tiling.units % tiling.length;
    if (rest > 0 && !AddTasks(stage, stage.last_tasks, first, end, tiling, tiling.length + rest)) return false;
    plan_.is_fused_ |= stage.tiles > 1;

    stage.scratch = static_cast<ptrdiff_t>(workspace_.Take(kPassing, stage.split.workers() * stage.scratch_bytes));
    workspace_.Release(kPassing);
    for (int index = first; index != end; index = node(index).next) ReleaseDead(workspace_, index);
    return true;
  }

  bool AddTasks(Stage& stage, std::span<const Task>& tasks, int first, int end, const Tiling& tiling, int64_t length) {
    if (!scratch_.Reset(graph_.storages + 2)) return false;
    const Task* const first_task = next_task_;
    for (int index = first; index != end; index = node(index).next) {
      if (!AddTask(node(index), tiling, length)) return false;
      ReleaseDead(scratch_, index);
    }
    tasks = {first_task, next_task_};
    if (scratch_.size() > PTRDIFF_MAX) return false;
    stage.scratch_bytes = std::max(stage.scratch_bytes, static_cast<ptrdiff_t>(scratch_.size()));
    return true;
  }

  bool AddTask(Node& node, const Tiling& tiling, int64_t length) {
    HeapArray<Use> pieces;
    if (!pieces.Assign(node.uses.data(), node.uses.size())) return false;
    Task& task = *next_task_;
    if (tiling.tiles() > 1) {
      for (Use& use : pieces) use = use.Piece(length, tiling.units, IsIntermediate(use) && InTiles(use));
      task.executor = node.Plan({.infer_outputs = true, .is_piece = true}, pieces.span()).executor;
    } else {
      task.executor = std::move(node.executor);
    }
    if (!task.executor) return false;
    if (task.executor->plan() == nullptr) return true;

    TakeOutputs(scratch_, pieces.span(), *task.executor, /*in_tiles=*/true);
    task.op = node.op->name;
    task.places = {next_place_, pieces.size()};
    for (size_t slot = 0; slot < pieces.size(); ++slot) {
      const bool is_empty = task.executor->operands()[slot].empty();
      *next_place_++ = is_empty ? Place{Place::kNowhere, 0, 0} : PlaceOf(pieces[slot], length, tiling.length);
    }
    const auto origins = static_cast<int64_t>(std::max<size_t>(pieces.size(), kMaxOperands) * sizeof(std::byte*));
    task.workspace = static_cast<ptrdiff_t>(scratch_.Take(kPassing, task.executor->plan()->workspace_size()));
    task.origins = static_cast<ptrdiff_t>(scratch_.Take(kPassing, origins));
    scratch_.Release(kPassing);
    ++next_task_;
    return true;
  }

  bool InTiles(const Use& use) const { return storages_[use.storage].is_in_tiles; }

  // `piece` has `length` units, and tiles are `pitch` units apart.
  Place PlaceOf(const Use& piece, int64_t length, int64_t pitch) const {
    const View& view = piece.view;
    const auto bytes = [&](int64_t elements) { return static_cast<ptrdiff_t>(BytesOf(elements, view.dtype)); };
    const ptrdiff_t step =
        piece.axis < 0 ? 0 : bytes(view.strides[piece.axis] * view.shape[piece.axis] / length * pitch);
    if (!IsIntermediate(piece)) return {piece.storage, 0, step};
    const ptrdiff_t offset = static_cast<ptrdiff_t>(storages_[piece.storage].offset) + bytes(piece.offset);
    return InTiles(piece) ? Place{Place::kScratch, offset, 0} : Place{Place::kWorkspace, offset, step};
  }

  GraphPlan& plan_;
  const Context& context_;
  Graph& graph_;
  HeapArray<Storage> storages_;
  Arena workspace_;
  Arena scratch_;
  Place* next_place_ = nullptr;
  Task* next_task_ = nullptr;
};

bool GraphPlan::Build(const Context& context, Graph& graph) {
  if (!streamed_axes_.Allocate(graph.uses.size())) return false;
  int8_t* axis = streamed_axes_.data();
  for (const Node& node : graph.nodes) {
    for (const Use& use : node.uses)
      *axis++ = static_cast<int8_t>(node.root == graph.nodes.back().root ? use.axis : -1);
  }
  return Builder(*this, context, graph).Build();
}

Status GraphPlan::RunTile(const Stage& stage, int64_t tile, int worker, const Origins& origins, std::byte* workspace) {
  std::byte* const scratch = workspace + stage.scratch + (worker * stage.scratch_bytes);
  for (const Task& task : tile + 1 < stage.tiles ? stage.tasks : stage.last_tasks) {
    auto** const own = reinterpret_cast<std::byte**>(scratch + task.origins);
    std::byte** next = own;
    for (const Place& place : task.places) {
      std::byte* const base =
          place.base >= 0 ? origins[place.base] : (place.base == Place::kScratch ? scratch : workspace);
      *next++ =
          place.base == Place::kNowhere ? nullptr : base + place.offset + (static_cast<ptrdiff_t>(tile) * place.step);
    }
    while (next < own + kMaxOperands) *next++ = nullptr;
    const Status status = task.executor->plan()->TryRun(task.op, {own, next}, scratch + task.workspace);
    if (!status.ok()) return status;
  }
  return {};
}

Status GraphPlan::TryRun(const char* /*op*/, const Origins& origins, std::byte* workspace) const {
  Status refusal;
  std::atomic<bool> is_refused = false;
  for (const Stage& stage : stages_.span().first(stage_count_)) {
    stage.split.Run([&](int64_t first, int64_t end, int worker) {
      for (int64_t tile = first; tile < end; ++tile) {
        const Status status = RunTile(stage, tile, worker, origins, workspace);
        if (!status.ok() && !is_refused.exchange(true)) refusal = status;
      }
    });
    if (!refusal.ok()) break;
  }
  return refusal;
}

}  // namespace laneops
