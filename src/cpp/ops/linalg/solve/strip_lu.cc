#include "ops/linalg/solve/strip_lu.h"

#include <algorithm>
#include <cstring>

#include "runtime/plan.h"

namespace laneops {

StripLu::StripLu(DType dtype, int64_t side, int64_t b_columns, MatrixForm form, int64_t copy_bytes, int threads)
    : kernels_(SolverKernels::Get()[dtype]),
      strips_(dtype, side),
      dtype_(dtype),
      form_(form),
      side_(side),
      b_columns_(b_columns),
      panels_(strips_.CountFor(side)),
      all_strips_(panels_ + strips_.CountFor(b_columns)),
      sweep_(strips_, all_strips_, Work(side, b_columns, form), threads),
      // An odd number of blocks, so that the rows do not evict each other.
      pitch_((CeilDiv(side, kRowBlockBytes / static_cast<int64_t>(SizeOf(dtype))) | 1) * kRowBlockBytes) {
  const int64_t factored = form == MatrixForm::kGeneral ? 1 : 0;
  WorkspaceLayout worker;
  worker.Reserve(copy_bytes);
  transposed_ = worker.Reserve(Checked(pitch_) * (factored * strips_.width()));
  b_strips_ = worker.Reserve(Checked(std::min(sweep_.bundle_size(), all_strips_ - panels_)) * strips_.bytes());
  worker_bytes_ = worker.size();

  WorkspaceLayout memory;
  memory.Reserve(Checked(panels_) * strips_.bytes());
  triangles_ = memory.Reserve(Checked(factored * panels_) * (strips_.width() * strips_.kernels().row_bytes));
  pivots_ = memory.Reserve(Checked(factored * side) * int64_t{sizeof(int32_t)});
  workers_ = memory.Reserve(Checked(worker_bytes_) * sweep_.workers());
  memory_bytes_ = memory.size();
}

double StripLu::Work(int64_t side, int64_t b_columns, MatrixForm form) {
  const auto n = static_cast<double>(side);
  const auto p = static_cast<double>(b_columns);
  return n * n * (form == MatrixForm::kGeneral ? n / 3 + p : p / 2);
}

void StripLu::Solve(const Matrices& a, const Matrices& b, const Matrices& x, std::byte* memory) const {
  const bool factors = form_ == MatrixForm::kGeneral;
  const auto columns_in = [&](int64_t strip) {
    return static_cast<size_t>(strip < panels_ ? strips_.ColumnsIn(strip, side_)
                                               : strips_.ColumnsIn(strip - panels_, b_columns_));
  };
  std::atomic<int64_t> ready = 0;
  if (!factors) sweep_.ForEachBundle(0, panels_, [&](const Bundle& bundle) { Load(a, b, memory, bundle); });
  sweep_.ForEachBundle(factors ? 0 : panels_, all_strips_, [&](const Bundle& bundle) {
    Load(a, b, memory, bundle);
    StripSweep::Advance(
        bundle, factors ? panels_ : 0, ready, [&](int64_t strip) { Factor(memory, bundle, strip); },
        [&](int64_t at, int64_t strip) {
          const Panel panel = PanelAt(memory, at);
          kernels_.forward(panel, PivotsOf(memory, panel), StripAt(memory, bundle, strip), columns_in(strip));
        });

    const int64_t first = std::max(bundle.begin, panels_);
    for (int64_t at = panels_ - 1; at >= 0 && first < bundle.end; --at) {
      for (int64_t strip = first; strip < bundle.end; ++strip) {
        kernels_.backward(PanelAt(memory, at), StripAt(memory, bundle, strip), columns_in(strip));
      }
    }
    for (int64_t strip = first; strip < bundle.end; ++strip) {
      strips_.Store(StripAt(memory, bundle, strip), x, strip - panels_, ScratchOf(memory, bundle));
    }
  });
}

std::byte* StripLu::StripAt(std::byte* memory, const Bundle& bundle, int64_t strip) const {
  return strip < panels_ ? strips_.At(memory, strip)
                         : strips_.At(ScratchOf(memory, bundle) + b_strips_, bundle.end - 1 - strip);
}

std::byte* StripLu::ScratchOf(std::byte* memory, const Bundle& bundle) const {
  return memory + workers_ + bundle.worker * worker_bytes_;
}

Panel StripLu::PanelAt(std::byte* memory, int64_t strip) const {
  Panel panel = strips_.PanelOf(strips_.At(memory, strip), strip, side_);
  panel.triangle =
      (form_ == MatrixForm::kGeneral ? memory + triangles_ : panel.strip) + panel.first * strips_.kernels().row_bytes;
  return panel;
}

int32_t* StripLu::PivotsOf(std::byte* memory, const Panel& panel) const {
  return reinterpret_cast<int32_t*>(memory + pivots_) + panel.first;
}

void StripLu::Load(const Matrices& a, const Matrices& b, std::byte* memory, const Bundle& bundle) const {
  std::byte* const scratch = ScratchOf(memory, bundle);
  for (int64_t strip = bundle.begin; strip < bundle.end; ++strip) {
    std::byte* const to = StripAt(memory, bundle, strip);
    if (strip >= panels_) {
      strips_.Load(b.empty() ? a.RowBlocks(0, 0) : b, strip - panels_, to, scratch);
      if (b.empty()) strips_.SetDiagonal(to, strip - panels_, side_);
    } else if (form_ == MatrixForm::kGeneral) {
      strips_.Load(a, strip, to, scratch);
    } else {
      strips_.LoadUpper(a, strip, to, scratch);
      if (form_ == MatrixForm::kUnitUpper) strips_.SetDiagonal(to, strip, side_);
    }
  }
}

// The panel is factored as its transpose, in which the search for a pivot and the division by it fill their vectors.
void StripLu::Factor(std::byte* memory, const Bundle& bundle, int64_t strip) const {
  const Panel panel = PanelAt(memory, strip);
  const auto first = static_cast<int64_t>(panel.first);
  const Matrices lower =
      strips_.Rows(panel.strip, first, side_ - first, static_cast<int64_t>(panel.count)).Transposed();
  const Matrices transposed = {
      ScratchOf(memory, bundle) + transposed_, dtype_, lower.rows, lower.columns, pitch_, lower.row_stride};
  std::byte* last_block = transposed.origin + (lower.columns * lower.row_stride - 1) / kRowBlockBytes * kRowBlockBytes;
  for (size_t row = 0; row < panel.count; ++row, last_block += pitch_) std::memset(last_block, 0, kRowBlockBytes);
  Copy(lower, transposed, nullptr);
  kernels_.factor_lu(panel, transposed, PivotsOf(memory, panel));
  Copy(transposed, lower, nullptr);
}

}  // namespace laneops
