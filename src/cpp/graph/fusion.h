// Finds the nodes that can run together, a cache-sized tile at a time. Each is cut as its own plan's Cut allows, so the
// bits are those of the separate calls.
#pragma once

#include "graph/graph.h"
#include "runtime/cut.h"

namespace laneops {

// Puts every node, which has its executor, into a group. Returns false if memory runs out.
[[nodiscard]] bool Fuse(Graph& graph);

// How the whole graph may be cut: as its last group is, if all the rest is small and the same for every piece.
Cut StreamingCut(const Graph& graph);

}  // namespace laneops
