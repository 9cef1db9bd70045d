// The linear algebra kernels, and the two layouts that they work in.
//
// Strips hold one matrix. A strip is a few adjacent columns, stored row by row, so it is at once a panel to factor, a
// block reflector and a packed GEMM operand. A pointer to a strip points at row 0. Header rows lie before it, and
// zeros pad it at the right and at the bottom.
//
// Lanes hold a group of small matrices, one per SIMD lane. They are stored as one row-major matrix whose elements are
// vectors; a complex element is a vector of real parts and one of imaginary parts.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace laneops {

// Reflectors, or the columns that will become them, in a strip of `rows` rows.
struct Panel {
  std::byte* strip;
  std::byte* triangle;  // two squares as wide as a strip: R's diagonal block, then the reflectors' Gram matrix
  size_t rows;
  size_t first;  // the row of the first column's diagonal entry
  size_t count;  // reflectors
};

// The columns that a panel acts on. Only rows [nonzero_begin, nonzero_end) need take part in inner products.
struct Target {
  std::byte* strip;
  size_t columns;
  size_t nonzero_begin;
  size_t nonzero_end;
};

struct StripKernels {
  // A strip's rows, padding included, are a multiple of this and at least one more than the matrix has.
  static constexpr int kRowMultiple = 8;

  int columns;
  int row_bytes;
  int header_rows;  // must be zero before a panel is factored

  // Finds the panel's reflectors, and applies them to its `columns`.
  void (*factor)(const Panel& panel, size_t columns);
  // The same with column pivoting, for a whole matrix whose strips are `strip_bytes` apart.
  void (*factor_pivoted)(const Panel& panel, size_t columns, size_t strip_bytes, int32_t* permutation);
  // Copies a factored panel's diagonal block of R to its `triangle`; with `positive`, negating rows as `flip_rows`
  // would.
  void (*take_triangle)(const Panel& panel, bool positive);
  // Turns a factored panel, whose triangle has been taken, into a block reflector H.
  void (*prepare)(const Panel& panel);
  // Multiplies the target by H or its adjoint.
  void (*apply)(const Panel& panel, const Target& target, bool adjoint);
  // Negates the rows of `strip` in which the panel's diagonal entry of R was negative.
  void (*flip_rows)(const Panel& panel, std::byte* strip);
};

// What Q is multiplied by as it is formed: the identity, or a matrix that the caller has put in its top rows.
enum class Seed : uint8_t { kIdentity, kTriangular, kDense };

struct LaneMatrix {
  // Elements from one row to the next. Rows that are a large power of two apart would evict each other from the cache.
  static constexpr size_t Pitch(size_t columns) { return columns + (columns > 0 && columns % 32 == 0 ? 1 : 0); }

  std::byte* data;
  size_t rows;
  size_t columns;
};

struct LaneFactors {
  LaneMatrix a;
  std::byte* taus;  // two elements per reflector
  bool positive;
};

// `count` dense square matrices in a row. `q` may be null.
struct TinyMatrices {
  const std::byte* a;
  std::byte* q;
  std::byte* r;
  size_t side;
  size_t count;
};

// Between full groups of lanes and the first `reals` reals of each matrix, which are at least 16 bytes.
struct LaneMove {
  std::byte* dense;
  ptrdiff_t stride;  // from one matrix to the next
  std::byte* lanes;
  ptrdiff_t group_bytes;
  ptrdiff_t groups;
  size_t reals;
  bool packs;
};

struct LaneKernels {
  int group_size;
  int element_bytes;

  void (*transpose)(const LaneMove& move);

  // Factors `a` in place, multiplies `b` by Q's adjoint, and copies out R. Pivots if given a `permutation`: one row,
  // for the columns' numbers.
  void (*factor)(const LaneFactors& factors, const LaneMatrix& b, const LaneMatrix& r, std::byte* permutation);
  void (*form_q)(const LaneFactors& factors, const LaneMatrix& q, Seed seed);

  // The whole of QR for a side of 2 to 4. Null for complex dtypes.
  void (*factor_tiny)(const TinyMatrices& matrices, bool positive);
};

inline constexpr int kMaxLaneGroup = 32;

// Numbers the four dtypes that kernels compute in.
constexpr int KernelIndex(DType dtype) { return (IsComplex(dtype) ? 2 : 0) + (RealOf(dtype) == kFloat64 ? 1 : 0); }

struct LinalgKernels {
  static const LinalgKernels& Get();

  struct ForDType {
    StripKernels strips;
    LaneKernels lanes;
  };

  const ForDType& operator[](DType dtype) const { return by_dtype[KernelIndex(dtype)]; }

  // The dtype to compute in. WebAssembly saves the download of complex64, and computes it in complex128.
  DType Widened(DType dtype) const { return (*this)[dtype].strips.factor != nullptr ? dtype : kComplex128; }

  ForDType by_dtype[4];
  // `bytes` is a positive multiple of 4.
  void (*copy_rows)(const std::byte* from, ptrdiff_t from_stride, std::byte* to, ptrdiff_t to_stride, size_t rows,
                    size_t bytes);
};

}  // namespace laneops
