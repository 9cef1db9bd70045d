// What the loop of a reduction and its kernels agree on.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace laneops {

// An [outer, depth, inner] block, to be folded along its depth into contiguous [outer, inner] results. Strides are in
// elements.
struct FoldBlock {
  // This and the depth decide the order of the arithmetic; for packed columns, so does their number.
  enum class Layout : uint8_t {
    kRows,           // `inner` is 1, and the depth has stride 1
    kColumns,        // the inner axis has stride 1
    kPackedColumns,  // and the depth has stride `inner`
  };

  // These keep any element within 29 additions of its result, which is what bounds the error of a sum.
  static constexpr size_t kMaxRowDepth = size_t{1} << 15;
  static constexpr size_t kMaxColumnDepth = 128;
  // Packed columns may be deeper, up to this many elements.
  static constexpr size_t kMaxPackedElements = size_t{1} << 14;

  size_t results() const { return outer * inner; }
  size_t elements() const { return outer * depth * inner; }
  // The same block in a buffer.
  FoldBlock Dense() const {
    return {layout, outer, depth, inner, static_cast<ptrdiff_t>(depth * inner), static_cast<ptrdiff_t>(inner)};
  }

  Layout layout;
  size_t outer;
  size_t depth;
  size_t inner;
  ptrdiff_t outer_stride;
  ptrdiff_t depth_stride;
};

// A plane is an array with an element of at most 8 bytes for each result. A kernel may read and write this many bytes
// past its end.
inline constexpr size_t kPlanePadding = 128;

using FoldKernel = void (*)(const void* in, const FoldBlock& block, void* results);

// What is known of some results so far: two planes, of which a fold may use only the first.
using FoldState = std::array<std::byte*, 2>;

// How the states of blocks become the state of them all.
struct Fold {
  // Eight bytes of a plane whose elements are all `value`.
  template <class T>
  static constexpr uint64_t Filled(T value) {
    std::array<T, sizeof(uint64_t) / sizeof(T)> elements;
    elements.fill(value);
    return std::bit_cast<uint64_t>(elements);
  }

  // The state of no elements, for each plane.
  std::array<uint64_t, 2> identity;
  // `later` is the state of elements that come after those of `total`.
  void (*merge)(const FoldState& later, size_t count, const FoldState& total);
};

// What a repeat of the same element, along a broadcast axis, does to a result.
enum class Repeat : uint8_t {
  kIgnored,     // nothing, as in a mean or a maximum: it is not read
  kMultiplied,  // it counts, as in a sum: it is not read, and the plan multiplies by Reduction::repeats()
  kVisited,     // it is read like any other element
};

}  // namespace laneops
