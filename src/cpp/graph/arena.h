#pragma once

#include <algorithm>
#include <cstdint>

#include "core/arithmetic.h"
#include "core/heap_array.h"
#include "runtime/plan.h"

namespace laneops {

// Lays out a workspace whose blocks come and go. Each goes into the first gap that holds it.
class Arena {
 public:
  // Empties the arena, for up to `blocks` at once. Returns false if memory runs out.
  [[nodiscard]] bool Reset(int blocks) {
    count_ = 0;
    size_ = 0;
    return blocks_.size() >= static_cast<size_t>(blocks) || blocks_.Allocate(blocks);
  }

  int64_t Take(int owner, int64_t bytes) {
    bytes = RoundUp(bytes, kWorkspaceAlignment);
    int64_t offset = 0;
    Block* block = blocks_.begin();
    for (; block != end() && block->offset - offset < bytes; ++block) offset = block->end;
    std::copy_backward(block, end(), end() + 1);
    ++count_;
    *block = {owner, offset, offset + bytes};
    size_ = std::max(size_, block->end);
    return offset;
  }

  // Does nothing if `owner` has no block.
  void Release(int owner) {
    const auto is_owned = [&](const Block& block) { return block.owner == owner; };
    count_ = std::remove_if(blocks_.begin(), end(), is_owned) - blocks_.begin();
  }

  int64_t size() const { return size_; }

 private:
  struct Block {
    int owner;
    int64_t offset;
    int64_t end;
  };

  Block* end() { return blocks_.begin() + count_; }

  HeapArray<Block> blocks_;  // by offset
  ptrdiff_t count_ = 0;
  int64_t size_ = 0;
};

}  // namespace laneops
