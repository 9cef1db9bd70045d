#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>

namespace laneops {

// An array of any length that reports a lack of memory instead of throwing. Up to kInline items need no allocation.
template <class T, size_t kInline = 0>
class HeapArray {
 public:
  // Makes room for `size` items, whose values are then unspecified. Returns false, and changes nothing, if memory runs
  // out.
  [[nodiscard]] bool Allocate(uint64_t size) {
    std::unique_ptr<T[]> spilled;
    if (size > kInline) {
      if (size <= PTRDIFF_MAX / sizeof(T)) spilled.reset(new (std::nothrow) T[static_cast<size_t>(size)]);
      if (spilled == nullptr) return false;
    }
    spilled_ = std::move(spilled);
    size_ = static_cast<size_t>(size);
    return true;
  }

  // `items` lie elsewhere.
  [[nodiscard]] bool Assign(const T* items, uint64_t size) {
    if (!Allocate(size)) return false;
    std::copy_n(items, size_, data());
    return true;
  }

  size_t size() const { return size_; }
  T* data() { return kInline == 0 || spilled_ ? spilled_.get() : inline_.data(); }
  const T* data() const { return kInline == 0 || spilled_ ? spilled_.get() : inline_.data(); }
  T* begin() { return data(); }
  const T* begin() const { return data(); }
  T* end() { return data() + size_; }
  const T* end() const { return data() + size_; }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }
  std::span<const T> span() const { return {data(), size_}; }

 private:
  size_t size_ = 0;
  std::unique_ptr<T[]> spilled_;
  std::array<T, kInline> inline_;
};

}  // namespace laneops
