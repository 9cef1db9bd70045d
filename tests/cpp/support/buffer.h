// Memory that shows when the library reaches outside it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace laneops::test {

// Fresh memory is filled with this. Repeated, it is a huge number in every dtype wider than a byte but float16.
inline constexpr std::byte kFiller{0x7B};

struct Placement {
  enum Fence { kNoFence, kFenceBefore, kFenceAfter };

  int misalignment = 0;  // bytes past a multiple of 64
  // An inaccessible page touches that end, so that a stray read faults without a sanitizer. It decides the alignment.
  Fence fence = kNoFence;
};

// Has guard bytes on both sides. AddressSanitizer reports reads of them too.
class Buffer {
 public:
  explicit Buffer(int64_t size, Placement placement = {});
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  std::byte* data() const { return data_; }
  int64_t size() const { return size_; }
  bool GuardsAreIntact() const;
  // Fills the buffer with copies of a pattern that is no longer than it.
  void Repeat(const void* pattern, int64_t pattern_size) const;

 private:
  void PoisonGuards() const;
  void UnpoisonGuards() const;

  int64_t size_;
  bool fenced_;
  std::byte* data_;
  // The data and its guards.
  std::byte* begin_;
  std::byte* end_;
};

}  // namespace laneops::test
