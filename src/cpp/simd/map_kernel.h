// The form of every elementwise kernel.
#pragma once

#include <cstddef>
#include <cstdint>

namespace laneops {

// The parameters of quantize and dequantize. Each pair serves `run` elements in a row.
struct Scaling {
  const float* scales = nullptr;
  const float* zero_points = nullptr;
  size_t run = 1;
  size_t runs = 1;  // for MapKernel::Blocks alone
};

// Turns contiguous elements into contiguous elements. The vector code sees only whole blocks; the tail is dealt with
// here, once, by running that same code on an overlapping or padded block.
struct MapKernel {
  static constexpr size_t kMaxBlockBytes = 1024;  // of any one array

  // With a `run` other than 1, this does `blocks` blocks from the start of each of the `runs`, in order.
  using Blocks = void (*)(const void* in, void* out, size_t blocks, const Scaling& scaling);

  // `in` may equal `out` if their elements have one size.
  void operator()(const std::byte* in, std::byte* out, size_t count, const Scaling& scaling) const;

  // The same conversion applied to both parts of complex numbers.
  constexpr MapKernel OnPairs() const {
    return {run_blocks, static_cast<uint8_t>(log2_block - 1), static_cast<uint8_t>(2 * in_size),
            static_cast<uint8_t>(2 * out_size)};
  }

  Blocks run_blocks;
  uint8_t log2_block;
  uint8_t in_size;
  uint8_t out_size;
  bool is_scaled = false;
};

}  // namespace laneops
