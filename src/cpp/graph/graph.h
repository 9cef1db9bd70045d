// Several operators planned as one call: what JavaScript's `compile` records.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "runtime/call.h"

namespace laneops {

// One tensor of a node: a view of a storage. The first storages are the tensors of the graph's call, which are used
// whole; the others are intermediates, each written by one node.
struct Use {
  static constexpr int kAbsent = -1;

  bool present() const { return storage != kAbsent; }
  // For `length` of the `units` that `axis` is divided into. With `repack`, the storage holds only those.
  Use Piece(int64_t length, int64_t units, bool repack) const;

  int storage = kAbsent;
  View view;
  int64_t offset = 0;  // in elements
  Weakness weakness;
  bool is_output = false;
  // The axis that the node's group cuts, or -1 if every piece needs all of the tensor.
  int axis = -1;
};

// How the nodes of a group are run: together, on `length` of their `units` at a time.
struct Tiling {
  int64_t tiles() const { return units / length; }

  int64_t units = 1;
  int64_t length = 1;
  int64_t least = 1;  // length that keeps the bits, and repays the reading of memory
  bool needs_contiguous = false;
};

struct Node {
  static constexpr int kNone = -1;

  // Phase 1 on other views of its tensors.
  Planned Plan(const Context& context, std::span<const Use> views) const;

  const OpDef* op = nullptr;
  std::span<Use> uses;
  Attr attrs[kMaxAttrs];

  // For the whole of its tensors.
  std::unique_ptr<Executor> executor;
  // A group runs where its last node, the root, stands. The root holds the tiling and the first member.
  int root = kNone;
  int next = kNone;
  int first = kNone;
  Tiling tiling;
};

struct Graph {
  int slots() const { return static_cast<int>(tensors.size()); }

  std::span<const Arg> tensors;  // inputs first; all are given
  int inputs = 0;
  int storages = 0;
  std::span<Use> uses;
  std::span<Node> nodes;  // each after those that it reads from
};

// Phase 1, which fills in the graph. `whole` is the executor that the call is a piece of, or null.
Planned PlanGraph(const Context& context, Graph& graph, const Executor* whole);

inline int64_t BytesOf(int64_t elements, DType dtype) { return elements * BitsOf(dtype) / 8; }
inline int64_t BytesOf(const View& view) { return BytesOf(view.count(), view.dtype); }

inline Planned OutOfMemory() {
  return {nullptr, {Code::kOutOfMemory, "compile", "there is no memory left for the plan"}};
}

}  // namespace laneops
