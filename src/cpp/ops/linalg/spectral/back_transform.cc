#include "ops/linalg/spectral/back_transform.h"

#include <algorithm>
#include <cstring>

#include "ops/linalg/tuning.h"
#include "runtime/threads.h"

namespace laneops {
namespace {

using tuning::kPanelVectors;
using tuning::kReflectorBlock;
static_assert(2 * kReflectorBlock <= kPanelVectors);

Reflectors BlockOf(const Reflectors& all, size_t first) {
  return {all.rows.From(first), std::min(kReflectorBlock, all.count - first), all.shortest + first};
}

size_t LengthOf(const Reflectors& block) { return block.shortest + block.count - 1; }

}  // namespace

BackTransform::BackTransform(Workbench& bench)
    : bench_(bench),
      panel_rows_(bench.problem.has_vectors
                      ? static_cast<size_t>(std::min<int64_t>(
                            std::max(bench.problem.left_vectors, bench.problem.columns), kPanelVectors))
                      : 0),
      panels_(bench.TakeRows(panel_rows_ * bench.problem.threads, bench.problem.rows)),
      products_(bench.TakeRows(panel_rows_ > tuning::kUnblockedReflectors ? kPanelVectors * bench.problem.threads : 0,
                               kReflectorBlock)) {}

// A block's reflectors, first to last, multiply a row by I - Y V. Here Y = (T V)^T, where T is the inverse of I plus
// the part of V V^T below its diagonal.
void BackTransform::PrepareBlock(const Reflectors& block, Rows y, int worker) const {
  const Rows gram = products_.From(worker * kPanelVectors);
  const Rows t = gram.From(kReflectorBlock);
  const GemmInput v = bench_.Input(block.rows);
  bench_.Multiply(gram, v, v.Transposed(), block.count, block.count, LengthOf(block), {worker, 1});
  for (size_t i = 0; i < block.count; ++i) {
    bench_.kernels.multiply(t.From(i), gram.From(i), t, 1, i, kReflectorBlock);
    bench_.kernels.mix(t[i], -1, t[i], 0, t[i], kReflectorBlock);
    bench_.Set(t[i], i, 1);
  }
  bench_.Multiply(y, v.Transposed(), bench_.Input(t).Transposed(), LengthOf(block), block.count, block.count,
                  {worker, 1});
}

void BackTransform::Run(const DivideAndConquer& solver, DivideAndConquer::Side side, const Reflectors& reflectors,
                        const Matrices& out) const {
  if (out.empty()) return;
  const auto count = static_cast<size_t>(out.rows);
  const auto length = static_cast<size_t>(out.columns);
  const auto n = static_cast<size_t>(bench_.problem.columns);
  const size_t size = bench_.size;
  const size_t blocks =
      reflectors.count > tuning::kUnblockedReflectors ? CeilDiv(reflectors.count, kReflectorBlock) : 0;
  const auto y_of = [&](size_t first) { return solver.gathered.From(0, first * size); };
  ParallelFor(bench_.problem.threads, blocks, [&](int64_t task, int worker) {
    const size_t first = (blocks - 1 - static_cast<size_t>(task)) * kReflectorBlock;
    PrepareBlock(BlockOf(reflectors, first), y_of(first), worker);
  });

  // An even number of panels, which two threads finish together.
  const size_t height = count <= kPanelVectors ? count : CeilDiv(count, 2 * CeilDiv(count, 2 * kPanelVectors));
  ParallelFor(bench_.problem.threads, CeilDiv(count, height), [&](int64_t task, int worker) {
    const size_t top = static_cast<size_t>(task) * height;
    const size_t rows = std::min(height, count - top);
    const Rows panel = panels_.From(worker * panel_rows_);
    for (size_t i = top; i < top + rows; ++i) {
      std::byte* const row = panel[i - top];
      bench_.Zero(row, 0, length);
      if (i < n) {
        const size_t source = solver.pairs[bench_.problem.symmetric ? i : n - 1 - i].row;
        std::memcpy(row + (length - n) * size, solver.vectors[side][source], n * size);
      } else {
        bench_.Set(row, i - n, 1);
      }
    }

    const Rows products = products_.From(worker * kPanelVectors);
    for (size_t first = 0; first < reflectors.count; first += blocks > 0 ? kReflectorBlock : 1) {
      const Reflectors block = BlockOf(reflectors, first);
      if (blocks == 0) {
        bench_.kernels.reflect(panel, rows, block.rows[0], block.shortest);
        continue;
      }
      bench_.Multiply(products, bench_.Input(panel), bench_.Input(y_of(first)), rows, block.count, LengthOf(block),
                      {worker, 1});
      bench_.Multiply(panel, bench_.Input(products), bench_.Input(block.rows), rows, LengthOf(block), block.count,
                      {worker, 1}, GemmUpdate::kSubtract);
    }
    bench_.Copy(bench_.AsMatrix(panel, rows, length), out.Block(top, 0, rows, length), worker);
  });
}

}  // namespace laneops
