// The one matrix product, for matmul and the factorizations.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "loops/gemm/index_range.h"

namespace laneops {

// Supplies a matrix that is not stored in the product's dtype. It is stored as lines: rows, or columns.
class LineDecoder {
 public:
  static constexpr size_t kMaxBytes = size_t{96} * 1024;

  // Returns some elements of some lines, without gaps and in at most kMaxBytes. They may be in `buffer`, and need only
  // last until the next call.
  virtual const std::byte* Decode(IndexRange lines, IndexRange elements, std::byte* buffer) const = 0;

 protected:
  ~LineDecoder() = default;
};

// Strides count elements, and may be zero or negative. `data` needs no alignment.
struct GemmInput {
  constexpr GemmInput Transposed() const { return {data, column_stride, row_stride, conjugate, decoder}; }

  const void* data;
  ptrdiff_t row_stride;
  ptrdiff_t column_stride;
  bool conjugate = false;
  // If set, it replaces `data`. The strides are then (0, 1) if its lines are rows, and (1, 0) if they are columns.
  // A product with a decoder takes one thread.
  const LineDecoder* decoder = nullptr;
};

// Fastest if either stride is 1.
struct GemmOutput {
  void* data;
  ptrdiff_t row_stride;
  ptrdiff_t column_stride;
};

enum class GemmUpdate : uint8_t { kAssign, kAdd, kSubtract };

// c = a b, c += a b or c -= a b, where a is m by k and b is k by n. No element of c is one of a or b.
struct GemmProblem {
  DType dtype;  // float32, float64, complex64 or complex128
  size_t m;
  size_t n;
  size_t k;
  GemmInput a;
  GemmInput b;
  GemmOutput c;
  GemmUpdate update = GemmUpdate::kAssign;
  // Only c's lower triangle matters: each element above the diagonal may be updated or left alone.
  bool lower_only = false;
};

// The bits of a row of c do not depend on how many rows there are, as long as there are more than this.
inline constexpr size_t kGemmFewRows = 7;

// How many of `threads` work on a problem, at most.
int GemmWorkers(DType dtype, size_t m, size_t n, size_t k, int threads);

// Enough bytes for any problem that is no larger in m, n, k and threads. It is below 1 MiB for each thread.
int64_t GemmWorkspaceSize(DType dtype, size_t m, size_t n, size_t k, int threads = 1);

// `workspace` is aligned to 64. The bits of the result depend on neither `threads` nor any address.
void Gemm(const GemmProblem& problem, std::byte* workspace, int threads = 1);

}  // namespace laneops
