#include "ops/linalg/spectral/reduction.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "ops/linalg/tuning.h"
#include "runtime/threads.h"

namespace laneops {
namespace {

// The scratch vectors that are as long as a column, and as a row. Each part of a sweep has its own sums.
enum { kDots, kColumn, kZeros, kColumnVectors };
enum { kProduct, kSums, kRowVectors = kSums + tuning::kMaxSweepParts };

}  // namespace

Reduction::Reduction(Workbench& bench)
    : bench_(bench),
      m_(static_cast<size_t>(bench.problem.rows)),
      n_(static_cast<size_t>(bench.problem.columns)),
      a_(bench.TakeRows((Checked(bench.problem.rows) + kShift).value(), bench.problem.columns)),
      left_(bench.TakeRows(bench.problem.left_vectors > 0 ? bench.problem.columns : 1, bench.problem.rows)),
      columns_(bench.TakeRows(kColumnVectors, bench.problem.rows)),
      rows_(bench.TakeRows(kRowVectors, bench.problem.columns)) {}

void Reduction::Run(double* diagonal, double* below) const {
  if (n_ == 0) return;
  std::memset(a_[m_], 0, kShift * a_.pitch);
  std::memset(columns_.data, 0, kColumnVectors * columns_.pitch);
  std::memset(rows_.data, 0, (kSums + 1) * rows_.pitch);
  bench_.problem.symmetric ? Tridiagonalize(diagonal, below) : Bidiagonalize(diagonal, below);
}

// Writes the reflector that turns the first `length` entries of x into beta e, with zeros up to `width`. Zeroes the
// last of x.
Reduction::Reflection Reduction::Reflect(std::byte* x, size_t length, std::byte* v, size_t width) const {
  const double pivot = bench_.Get(x, length - 1);
  bench_.Zero(x, length - 1, length);
  const double squares = bench_.kernels.dot(x, x, length);
  Reflection reflection = {pivot, 0};
  // Less than this may have lost bits to underflow, and is far below the matrix's rounding.
  if (squares > (bench_.size == sizeof(double) ? 0x1p-900 : 0x1p-100)) {
    const double beta = -std::copysign(std::sqrt(squares + pivot * pivot), pivot);
    reflection = {beta, 1 / std::sqrt((squares + (pivot - beta) * (pivot - beta)) / 2)};
  }
  bench_.Zero(v, 0, width);
  bench_.kernels.mix(v, reflection.scale, x, 0, x, length);
  bench_.Set(v, length - 1, reflection.scale * (pivot - reflection.beta));
  return reflection;
}

// Leaves the sums in kSums. The parts follow from the size alone, and so the bits do not depend on the threads.
void Reduction::RunSweep(Sweep& sweep, size_t rows) const {
  const bool symmetric = bench_.problem.symmetric;
  const size_t entries = rows * sweep.columns / (symmetric ? 2 : 1);
  size_t parts = 1;
  while (parts < tuning::kMaxSweepParts && entries >= parts * parts * tuning::kSharedSweepEntries) parts *= 2;
  const size_t tasks = std::min(parts, static_cast<size_t>(bench_.problem.threads));
  const auto row_at = [&](size_t part) {
    if (part == 0 || part == parts) return part == 0 ? 0 : rows;
    const double share = static_cast<double>(part) / static_cast<double>(parts);
    return static_cast<size_t>(static_cast<double>(rows) * (symmetric ? std::sqrt(share) : share)) & ~size_t{7};
  };
  // A thread takes the same rows step after step, and turns back where it ended, so it finds the most in its cache.
  sweep.upwards = !sweep.upwards;
  ParallelFor(bench_.problem.threads, static_cast<int64_t>(tasks), [&](int64_t index, int) {
    // The caller gets the last rows, which it goes on to reflect.
    const size_t task = tasks - 1 - static_cast<size_t>(index);
    Sweep own = sweep;
    const size_t first = task * parts / tasks;
    const size_t end = (task + 1) * parts / tasks;
    for (size_t i = first; i < end; ++i) {
      const size_t part = sweep.upwards ? first + end - 1 - i : i;
      own.begin = row_at(part);
      own.end = row_at(part + 1);
      own.sums = rows_[kSums + part];
      bench_.Zero(own.sums, 0, sweep.columns);
      bench_.kernels.sweep[symmetric ? 1 : 0](own);
    }
  });
  for (size_t part = 1; part < parts; ++part) {
    bench_.kernels.mix(rows_[kSums], 1, rows_[kSums], 1, rows_[kSums + part], sweep.columns);
  }
}

// Each step takes v w^T + w v^T from the matrix, where w = A v - (v^T A v / 2) v.
void Reduction::Tridiagonalize(double* diagonal, double* below) const {
  const auto mix = bench_.kernels.mix;
  std::byte* const w = rows_[kProduct];
  Sweep sweep = {.a = a_, .y = w, .x = w, .next = columns_[kZeros], .dots = columns_[kDots]};
  for (size_t k = n_ - 1;; --k) {
    const std::byte* const v = sweep.u = sweep.v = sweep.next;
    std::byte* const row = a_[k];
    mix(row, 1, row, -bench_.Get(v, k), w, k + 1);
    mix(row, 1, row, -bench_.Get(w, k), v, k + 1);
    diagonal[k] = bench_.Get(row, k);
    if (k == 0) return;
    sweep.next = a_[k + kShift];
    below[k] = Reflect(row, k, a_[k + kShift], n_).beta;
    sweep.columns = k;
    RunSweep(sweep, k);
    mix(w, 1, rows_[kSums], 1, sweep.dots, k);
    mix(w, 1, w, -bench_.kernels.dot(w, sweep.next, k) / 2, sweep.next, k);
  }
}

// Each step takes x v^T + u y^T from the matrix, where x = A v and y = A^T u - (u^T x) v. The sweep needs only a row's
// own entry of x to find its entry of the column that u is made from, and so can gather A^T u as well.
void Reduction::Bidiagonalize(double* diagonal, double* below) const {
  const auto mix = bench_.kernels.mix;
  std::byte* const x = columns_[kDots];
  std::byte* const y = rows_[kProduct];
  const std::byte* const zeros = columns_[kZeros];
  std::byte* const column = columns_[kColumn];
  Sweep sweep = {.a = a_, .u = column, .y = y, .x = x, .v = zeros, .next = zeros, .dots = x, .column = column};
  for (size_t k = n_ - 1;; --k) {
    const size_t last = m_ - n_ + k;
    sweep.columns = k + 1;
    RunSweep(sweep, last + 1);
    std::byte* const u = left_[bench_.problem.left_vectors > 0 ? k : 0];
    const auto [beta, scale] = Reflect(column, last + 1, u, m_);
    diagonal[k] = beta;
    if (k == 0) return;

    std::byte* const row = a_[last];
    const std::byte* const v = sweep.v = sweep.next;
    mix(y, scale, rows_[kSums], -scale * beta, row, k);
    mix(y, 1, y, -bench_.kernels.dot(u, x, last + 1), v, k);
    mix(row, 1, row, -bench_.Get(x, last), v, k);
    mix(row, 1, row, -bench_.Get(u, last), y, k);
    below[k] = Reflect(row, k, a_[last + kShift], n_).beta;
    // A finished row in the sweep's last group must stay zero. So u goes back to `column`, which now lacks that row.
    bench_.Zero(row, 0, k);
    bench_.Set(x, last, 0);
    mix(column, scale, column, 0, column, last + 1);
    sweep.next = a_[last + kShift];
  }
}

}  // namespace laneops
