// Data movement, keyed on element size alone. Source and destination never overlap.
#pragma once

#include <cstddef>
#include <cstdint>

namespace laneops {

inline constexpr size_t kMoveVectorBytes = 16;
inline constexpr size_t kMaxVectorBytes = 64;
#ifdef __x86_64__
inline constexpr bool kCanStream = true;
#else
inline constexpr bool kCanStream = false;
#endif

// One loop of a copy. Strides are in bytes.
struct MoveAxis {
  size_t count;
  ptrdiff_t from;
  ptrdiff_t to;
};

// Two nested loops over items of `size` bytes.
struct MoveGrid {
  size_t size;
  MoveAxis inner;
  MoveAxis outer;
};

// Fills a destination whose source bytes follow a short repeating pattern. Each vector of one period is the union of
// `terms` byte shuffles, each of its own source vector. A byte that none of them gives is a gap.
struct ShufflePattern {
  static constexpr size_t kCapacity = 64;  // shuffles in a period
  static constexpr uint8_t kNoByte = 0x80;

  size_t vectors;
  size_t terms;
  bool has_gaps;
  ptrdiff_t offsets[kCapacity];
  uint8_t indices[kCapacity][kMoveVectorBytes];
};

struct MoveKernels {
  static const MoveKernels& Get();

  using GridKernel = void (*)(const std::byte* from, std::byte* to, const MoveGrid& grid);

  // Any strides, and items of any size.
  GridKernel items;
  // The inner loop repeats one item over at least one vector of contiguous destination.
  GridKernel fill;
  // The inner loop is contiguous in the destination and the outer one in the source, each for at least one vector.
  // Items have 1, 2, 4 or 8 bytes.
  GridKernel transpose;
  // Between planes, along the inner loop, and packed pixels whose channels are the outer loop. Null unless there are
  // 2, 3 or 4 channels of 1, 2 or 4 bytes, too few for `transpose`. There are at least kMaxVectorBytes of each plane.
  GridKernel (*channels)(size_t size, size_t count, bool to_packed);
  void (*shuffle)(const std::byte* from, std::byte* to, const ShufflePattern& pattern, const MoveAxis& periods);
  // What `shuffle` does with the gaps in a vector.
  enum class Gaps : uint8_t { kUnsupported, kRewritten, kUntouched } gaps;
  // As `items`, but writes past the caches; null unless kCanStream. Other threads see the bytes after `end_stream`.
  GridKernel stream;
  void (*end_stream)();
};

}  // namespace laneops
