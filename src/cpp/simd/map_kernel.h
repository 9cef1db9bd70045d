// The form of every elementwise kernel.
#pragma once

#include <cstddef>
#include <cstdint>

namespace laneops {

inline constexpr int kMaxMapInputs = 7;

// Bit i stands for input i.
using InputSet = uint32_t;

// Flags that let one kernel serve related functions, such as minimum and maximum. Each kernel has its own.
using Variant = uint8_t;

// The work of one call: `runs` runs of `run` elements each, which follow each other in `out`. Along a run, an input is
// contiguous or constant. A kernel of one input is given one contiguous run.
struct MapArgs {
  bool is_constant(int input) const { return ((constants >> input) & 1) != 0; }

  template <class T>
  const T* InputAt(int input, size_t run_index) const {
    return reinterpret_cast<const T*>(in[input] + (run_index * run_strides[input]));
  }
  template <class T>
  T* OutputAt(size_t run_index) const {
    return reinterpret_cast<T*>(out) + (run_index * run);
  }

  std::byte* out;
  size_t run;
  size_t runs;
  InputSet constants;
  Variant variant;
  const std::byte* in[kMaxMapInputs];
  // Bytes from an input's run to its next: a run's worth, one element if it is constant, or 0 if all runs are alike.
  size_t run_strides[kMaxMapInputs];
};

// The inputs that a kernel can take as constant along a run. Others are spread out to one value for each element.
enum class ConstantInputs : uint8_t {
  kNone,
  kAny,
  kAllButFirst,  // together, or not at all
};

// The vector code sees only whole blocks; the tail is dealt with here, once, by running that same code on a block that
// overlaps, spills over or is padded. `MapKernel{}` is a missing kernel.
struct MapKernel {
  static constexpr size_t kMaxBlockBytes = 1024;  // of any one array

  // Does `blocks` blocks, at least one, from the start of each run, in order. It reads a vector before it writes there.
  using Blocks = void (*)(const MapArgs& args, size_t blocks);

  // Any input may equal `out` if their elements have one size. `args` is used up.
  void operator()(MapArgs& args) const;
  // For a kernel of one input.
  void operator()(const std::byte* in, std::byte* out, size_t count) const;

  constexpr bool exists() const { return run_blocks != nullptr; }
  constexpr size_t block() const { return size_t{1} << log2_block; }

  constexpr MapKernel With(int flags) const {
    MapKernel flagged = *this;
    flagged.variant |= flags;
    return flagged;
  }

  // The same kernel applied to both parts of complex numbers, which it cannot take as constants.
  constexpr MapKernel OnPairs() const {
    MapKernel pairs = *this;
    --pairs.log2_block;
    pairs.constant_inputs = ConstantInputs::kNone;
    pairs.out_size *= 2;
    for (uint8_t& size : pairs.in_sizes) size *= 2;
    return pairs;
  }

  Blocks run_blocks;
  uint8_t log2_block;
  ConstantInputs constant_inputs;
  uint8_t input_count;
  uint8_t out_size;
  uint8_t in_sizes[kMaxMapInputs];
  Variant variant;
};

}  // namespace laneops
