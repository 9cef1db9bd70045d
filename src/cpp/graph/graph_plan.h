// Runs a graph's groups in turn, in one workspace.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "graph/graph.h"
#include "runtime/work.h"

namespace laneops {

class GraphPlan final : public Plan {
 public:
  // Takes the executors of a graph that has been fused. Returns false if memory runs out.
  [[nodiscard]] bool Build(const Context& context, Graph& graph);

  void Run(const Origins& origins, std::byte* workspace) const override { (void)TryRun("", origins, workspace); }
  Status TryRun(const char* op, const Origins& origins, std::byte* workspace) const override;
  int64_t workspace_size() const override { return workspace_size_; }
  const char* path() const override { return is_fused_ ? "fused in tiles" : "one operator after another"; }

  // For each use, the axis that the last group cuts.
  std::span<const int8_t> streamed_axes() const { return streamed_axes_.span(); }

 private:
  class Builder;

  // Where an operand's origin lies in the first tile, and how far it moves with each.
  struct Place {
    // Any other base is a slot of the call.
    enum Base : int8_t { kNowhere = -1, kWorkspace = -2, kScratch = -3 };

    int base;
    ptrdiff_t offset;
    ptrdiff_t step;
  };

  // One node on one tile.
  struct Task {
    std::unique_ptr<Executor> executor;
    const char* op;
    std::span<const Place> places;
    // In the scratch memory: the plan's workspace, and room for its origins.
    ptrdiff_t workspace;
    ptrdiff_t origins;
  };

  // A group, or a node on its own. The last tile also takes what is left over.
  struct Stage {
    std::span<const Task> tasks;
    std::span<const Task> last_tasks;
    int64_t tiles;
    WorkSplit split;
    // In the workspace: each worker's scratch memory, which holds the intermediates of its tile.
    ptrdiff_t scratch;
    ptrdiff_t scratch_bytes;
  };

  static Status RunTile(const Stage& stage, int64_t tile, int worker, const Origins& origins, std::byte* workspace);

  HeapArray<Place> places_;
  HeapArray<Task> tasks_;
  HeapArray<Stage> stages_;
  size_t stage_count_ = 0;
  HeapArray<int8_t> streamed_axes_;
  int64_t workspace_size_ = 0;
  bool is_fused_ = false;
};

}  // namespace laneops
