#include "ops/linalg/spectral/workbench.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "loops/transfer.h"
#include "ops/linalg/matrix_copy.h"
#include "ops/linalg/tuning.h"

namespace laneops {

Workbench::Workbench(const SpectralProblem& problem, std::byte* memory)
    : problem(problem),
      kernels(SpectralKernels::Get()[problem.dtype]),
      size(SizeOf(problem.dtype)),
      memory_(reinterpret_cast<uintptr_t>(memory)) {
  int64_t bytes = problem.converts ? kTransferScratch : 0;
  const auto side = static_cast<size_t>(std::min<int64_t>(problem.rows, std::numeric_limits<int32_t>::max()));
  for (int threads = 1; problem.has_vectors && side > 0 && threads <= problem.threads; ++threads) {
    bytes = std::max(bytes, GemmWorkspaceSize(problem.dtype, side, side, side, threads) / threads + 1);
  }
  scratch_ = TakeRows(problem.threads, bytes, 1);
}

std::byte* Workbench::TakeBytes(int64_t bytes) {
  return reinterpret_cast<std::byte*>(memory_ + static_cast<uintptr_t>(layout_.Reserve(bytes)));
}

Rows Workbench::TakeRows(int64_t count, int64_t length, size_t element_size) {
  constexpr int64_t kBlock = kSpectralRowBytes;
  // An odd number of blocks, so that rows do not evict each other from the cache.
  const int64_t pitch =
      (((Checked(length) * static_cast<int64_t>(element_size) + (kBlock - 1)).value() / kBlock) | 1) * kBlock;
  return {TakeBytes((Checked(count) * pitch).value()), static_cast<size_t>(pitch)};
}

double Workbench::Get(const std::byte* row, size_t index) const {
  return size == sizeof(double) ? reinterpret_cast<const double*>(row)[index]
                                : reinterpret_cast<const float*>(row)[index];
}

void Workbench::Set(std::byte* row, size_t index, double value) const {
  if (size == sizeof(double)) {
    reinterpret_cast<double*>(row)[index] = value;
  } else {
    reinterpret_cast<float*>(row)[index] = static_cast<float>(value);
  }
}

void Workbench::Zero(std::byte* row, size_t begin, size_t length) const {
  std::memset(row + begin * size, 0, RoundUp(length * size, kSpectralRowBytes) - begin * size);
}

Matrices Workbench::AsMatrix(Rows rows, size_t count, size_t length) const {
  return {rows.data,
          problem.dtype,
          static_cast<int64_t>(count),
          static_cast<int64_t>(length),
          static_cast<int64_t>(rows.pitch),
          static_cast<int64_t>(size)};
}

void Workbench::Copy(const Matrices& from, const Matrices& to, int worker, int64_t count) const {
  if (!to.empty()) laneops::Copy(from, to, scratch_[worker], count);
}

double Workbench::Load(const Matrices& a, Rows rows) const {
  const auto m = static_cast<size_t>(a.empty() ? 0 : a.rows);
  const auto n = static_cast<size_t>(a.columns);
  Copy(a, AsMatrix(rows, m, n));
  double largest = 0;
  for (size_t i = 0; i < m; ++i) {
    Zero(rows[i], problem.symmetric ? i + 1 : n, n);
    const double in_row = kernels.largest(rows[i], problem.symmetric ? i + 1 : n);
    if (in_row != in_row) return in_row;
    largest = std::max(largest, in_row);
  }
  // The factor must be finite too.
  const double factor =
      kSpectralScale / PowerOfTwoBelow(std::max(largest, size == sizeof(double) ? 0x1p-1002 : 0x1p-107));
  for (size_t i = 0; i < m; ++i) kernels.mix(rows[i], factor, rows[i], 0, rows[i], problem.symmetric ? i + 1 : n);
  return factor;
}

void Workbench::Spoil(const SpectralOperands& operands) {
  for (int i = SpectralOperands::kValues; i < SpectralOperands::kCount; ++i) FillNaN(operands.all[i]);
}

void Workbench::Multiply(Rows c, const GemmInput& a, const GemmInput& b, size_t m, size_t n, size_t k, Crew crew,
                         GemmUpdate update) const {
  Gemm({problem.dtype, m, n, k, a, b, {c.data, Input(c).row_stride, 1}, update}, scratch_[crew.first], crew.count);
}

}  // namespace laneops
