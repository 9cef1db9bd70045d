#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

#include "core/view.h"

namespace laneops {

// A copy of a caller's integers, of any length. Only a list longer than kMaxRank allocates.
class IntList {
 public:
  // Returns false, and keeps the old values, if memory runs out.
  [[nodiscard]] bool Assign(const int64_t* values, uint64_t size) {
    std::unique_ptr<int64_t[]> spilled;
    if (size > kMaxRank) {
      if (size <= PTRDIFF_MAX / sizeof(int64_t)) spilled.reset(new (std::nothrow) int64_t[size]);
      if (spilled == nullptr) return false;
    }
    std::copy_n(values, size, spilled ? spilled.get() : inline_);
    spilled_ = std::move(spilled);
    size_ = size;
    return true;
  }

  size_t size() const { return size_; }
  int64_t* data() { return spilled_ ? spilled_.get() : inline_; }
  DimSpan span() const { return {spilled_ ? spilled_.get() : inline_, size_}; }

 private:
  size_t size_ = 0;
  std::unique_ptr<int64_t[]> spilled_;
  int64_t inline_[kMaxRank] = {};
};

}  // namespace laneops
