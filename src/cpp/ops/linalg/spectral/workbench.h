// The workspace and the kernels for one matrix, behind which the algorithms need not know its dtype.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "loops/gemm/gemm.h"
#include "ops/linalg/spectral/spectral_kernels.h"
#include "runtime/plan.h"

namespace laneops {

// For a positive number that is not subnormal.
inline double PowerOfTwoBelow(double x) { return std::bit_cast<double>(std::bit_cast<uint64_t>(x) >> 52 << 52); }

// Threads, and the scratch memory of workers [first, first + count).
struct Crew {
  int first;
  int count;
};

// An algorithm takes its memory when it is constructed, and touches none before it runs. So phase 1 constructs it on a
// bench without memory to learn the size.
class Workbench {
 public:
  Workbench(const SpectralProblem& problem, std::byte* memory);

  int64_t bytes_taken() const { return layout_.size(); }
  std::byte* TakeBytes(int64_t bytes);
  Rows TakeRows(int64_t count, int64_t length, size_t element_size);
  Rows TakeRows(int64_t count, int64_t length) { return TakeRows(count, length, size); }
  // Aligned, and with a row's padding.
  double* TakeDoubles(int64_t count) { return reinterpret_cast<double*>(TakeRows(1, count, sizeof(double)).data); }

  double Get(const std::byte* row, size_t index) const;
  void Set(std::byte* row, size_t index, double value) const;
  // Zeroes a row from `begin` to the end of the padding of `length` elements.
  void Zero(std::byte* row, size_t begin, size_t length) const;

  Matrices AsMatrix(Rows rows, size_t count, size_t length) const;
  void Copy(const Matrices& from, const Matrices& to, int worker = 0, int64_t count = 1) const;
  // Copies `a`, or its lower triangle if the problem is symmetric, to padded rows, and scales it by a power of two.
  // Returns that factor, or NaN if an entry is not finite.
  double Load(const Matrices& a, Rows rows) const;
  // Fills the results with NaN.
  static void Spoil(const SpectralOperands& operands);

  GemmInput Input(Rows rows) const { return {rows.data, static_cast<ptrdiff_t>(rows.pitch / size), 1}; }
  // c = a b or c -= a b
  void Multiply(Rows c, const GemmInput& a, const GemmInput& b, size_t m, size_t n, size_t k, Crew crew,
                GemmUpdate update = GemmUpdate::kAssign) const;

  const SpectralProblem& problem;
  const SpectralKernels::ForDType& kernels;
  const size_t size;  // of an element

 private:
  uintptr_t memory_;
  WorkspaceLayout layout_;
  Rows scratch_;  // a row for each worker, for Gemm and Copy
};

}  // namespace laneops
