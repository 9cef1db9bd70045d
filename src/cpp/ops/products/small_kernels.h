// Runs of products too small to be worth packing.
#pragma once

#include <cstddef>

#include "core/dtype.h"

namespace laneops {

// In bytes.
struct SmallStrides {
  ptrdiff_t matrix;
  ptrdiff_t row;
  ptrdiff_t column;
};

// c = a b + bias for `count` matrices. The rows of the bias and of c are contiguous, and `k` is at least 1.
struct SmallProducts {
  size_t count;
  size_t m;
  size_t n;
  size_t k;
  SmallStrides a;
  SmallStrides b;
  SmallStrides bias;
  SmallStrides c;
};

struct SmallOrigins {
  const std::byte* a;
  const std::byte* b;
  const std::byte* bias;  // may be null
  std::byte* c;
};

// The kernel for a few rows and columns.
struct SmallTile {
  void (*multiply)(const SmallProducts& products, const SmallOrigins& origins);
  size_t size;  // of an element
  size_t columns;
};

struct SmallKernels {
  static const SmallKernels& Get();

  // Of n and k.
  static constexpr size_t kMaxSide = 32;

  static constexpr size_t kTileRows = 4;

  // The multiply-adds of a product from which on Gemm is quicker.
  size_t most_work;
  // For float32 or float64, and `n` columns.
  SmallTile (*select)(DType dtype, size_t n);
  void (*multiply)(const SmallTile& tile, const SmallProducts& products, const SmallOrigins& origins);
};

}  // namespace laneops
