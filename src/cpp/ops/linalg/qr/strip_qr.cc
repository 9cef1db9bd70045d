#include "ops/linalg/qr/strip_qr.h"

#include <algorithm>
#include <numeric>

#include "ops/linalg/tuning.h"

namespace laneops {

StripQr::StripQr(const QrProblem& problem, int threads)
    : Factorization(problem),
      strips_(problem.dtype, problem.rows),
      kernels_(strips_.kernels()),
      panels_(strips_.CountFor(problem.reflectors())),
      a_strips_(strips_.CountFor(problem.columns)),
      all_strips_(a_strips_ + strips_.CountFor(problem.b_columns)),
      sweep_(strips_, std::max(all_strips_, strips_.CountFor(problem.q_columns)), problem.work(), threads) {
  const int64_t q_strips = strips_.CountFor(problem.q_columns);
  const int64_t kept_strips = problem.pivoting ? a_strips_ : panels_;
  state_.Reserve(Checked(kept_strips) * strips_.bytes());
  triangles_ = state_.Reserve(Checked(panels_) * strips_.triangle_bytes());
  permutation_ = ReserveMatrix(state_, kInt32, 1, problem.pivoting ? problem.columns : 0);
  const int64_t transient_strips = std::min(sweep_.bundle_size(), std::max(all_strips_ - kept_strips, q_strips));
  scratch_.Reserve(Checked(transient_strips) * strips_.bytes());
  worker_bytes_ = scratch_.size();
  scratch_.Reserve(Checked(worker_bytes_) * (sweep_.workers() - 1));
}

void StripQr::Factor(const QrOperands& operands, int64_t first, int64_t /*count*/, QrMemory memory) const {
  if (problem_.pivoting) FactorPivoted(operands, first, memory);
  std::atomic<int64_t> ready = problem_.pivoting ? panels_ : 0;
  ForEachBundle(problem_.pivoting ? a_strips_ : 0, all_strips_, memory,
                [&](const Bundle& bundle) { FactorBundle(operands, first, bundle, ready); });
}

void StripQr::FormQ(const QrOperands& operands, int64_t first, int64_t /*count*/, QrMemory memory) const {
  // The strips at the right take longest, so they go first.
  const int64_t count = strips_.CountFor(problem_.q_columns);
  ForEachBundle(0, count, memory, [&](const Bundle& bundle) {
    FormBundleOfQ(operands, first, {{count - bundle.end, count - bundle.begin, bundle.worker}, bundle.memory});
  });
}

void StripQr::ForEachBundle(int64_t begin, int64_t end, QrMemory memory, FunctionRef<void(const Bundle&)> body) const {
  sweep_.ForEachBundle(begin, end, [&](const laneops::Bundle& bundle) {
    body({bundle, {memory.state, memory.scratch + bundle.worker * worker_bytes_}});
  });
}

std::byte* StripQr::Transient(const Bundle& bundle, int64_t strip) const {
  return strips_.At(bundle.memory.scratch + problem_.copy_bytes(), bundle.end - 1 - strip);
}

Panel StripQr::PanelAt(QrMemory memory, int64_t strip) const {
  Panel panel = strips_.PanelOf(strips_.At(memory.state, strip), strip, problem_.reflectors());
  panel.triangle = memory.state + triangles_ + strip * strips_.triangle_bytes();
  return panel;
}

void StripQr::FactorPivoted(const QrOperands& operands, int64_t index, QrMemory memory) const {
  for (int64_t strip = 0; strip < a_strips_; ++strip) {
    strips_.ClearHeader(strips_.At(memory.state, strip));
    strips_.Load(operands.a.From(index), strip, strips_.At(memory.state, strip), memory.scratch);
  }
  auto* const permutation = reinterpret_cast<int32_t*>(memory.state + permutation_);
  std::iota(permutation, permutation + problem_.columns, 0);
  if (panels_ > 0) {
    Panel whole = PanelAt(memory, 0);
    whole.count = problem_.reflectors();
    kernels_.factor_pivoted(whole, problem_.columns, strips_.bytes(), permutation);
  }
  Copy(Matrices::Dense(memory.state + permutation_, kInt32, 1, problem_.columns), operands.permutation.From(index),
       nullptr);

  for (int64_t strip = 0; strip < a_strips_; ++strip) {
    if (strip < panels_) FinishPanel(PanelAt(memory, strip), all_strips_ > a_strips_);
    // The strip has had the reflections of the earlier panels, but not their signs.
    for (int64_t panel = 0; problem_.positive && panel < std::min(strip, panels_); ++panel) {
      kernels_.flip_rows(PanelAt(memory, panel), strips_.At(memory.state, strip));
    }
    StoreR(strips_.At(memory.state, strip), operands.r.From(index), strip, memory);
  }
}

void StripQr::FactorBundle(const QrOperands& operands, int64_t index, const Bundle& bundle,
                           std::atomic<int64_t>& ready) const {
  std::byte* const scratch = bundle.memory.scratch;
  Target targets[tuning::kBundleStrips];
  for (int64_t strip = bundle.begin; strip < bundle.end; ++strip) {
    const Matrices source = (strip < a_strips_ ? operands.a : operands.b).From(index);
    const int64_t position = strip < a_strips_ ? strip : strip - a_strips_;
    std::byte* const memory = strip < panels_ ? strips_.At(bundle.memory.state, strip) : Transient(bundle, strip);
    strips_.Load(source, position, memory, scratch);
    targets[strip - bundle.begin] = {memory, static_cast<size_t>(strips_.ColumnsIn(position, source.columns)), 0,
                                     static_cast<size_t>(problem_.rows)};
  }

  const auto factor = [&](int64_t at) {
    const Panel panel = PanelAt(bundle.memory, at);
    strips_.ClearHeader(panel.strip);
    kernels_.factor(panel, targets[at - bundle.begin].columns);
    FinishPanel(panel, at + 1 < all_strips_);
  };
  StripSweep::Advance(bundle, panels_, ready, factor, [&](int64_t at, int64_t strip) {
    const Panel panel = PanelAt(bundle.memory, at);
    Target& target = targets[strip - bundle.begin];
    target.nonzero_begin = panel.first;
    kernels_.apply(panel, target, /*adjoint=*/true);
    if (problem_.positive) kernels_.flip_rows(panel, target.strip);
  });

  for (int64_t strip = bundle.begin; strip < bundle.end; ++strip) {
    std::byte* const memory = targets[strip - bundle.begin].strip;
    if (strip < a_strips_) {
      StoreR(memory, operands.r.From(index), strip, bundle.memory);
      continue;
    }
    strips_.Store(memory, operands.c.From(index), strip - a_strips_, scratch);
    if (operands.residual.empty()) continue;
    strips_.Store(memory + problem_.reflectors() * kernels_.row_bytes, operands.residual.From(index), strip - a_strips_,
                  scratch);
  }
}

void StripQr::FinishPanel(const Panel& panel, bool has_targets) const {
  kernels_.take_triangle(panel, problem_.positive);
  if (has_targets || problem_.q_columns > 0) kernels_.prepare(panel);
}

void StripQr::StoreR(std::byte* strip, const Matrices& r, int64_t index, QrMemory memory) const {
  std::byte* const scratch = memory.scratch;
  if (index >= panels_) return strips_.Store(strip, r, index, scratch);
  const int64_t first = index * strips_.width();
  const int64_t count = strips_.ColumnsIn(index, problem_.reflectors());
  const int64_t columns = strips_.ColumnsIn(index, r.columns);
  strips_.Store(strip, r.Block(0, 0, first, r.columns), index, scratch);
  Copy(strips_.Rows(PanelAt(memory, index).triangle, 0, count, columns), r.Block(first, first, count, columns),
       scratch);
  if (first + count < r.rows) Clear(r.Block(first + count, first, r.rows - first - count, columns));
}

// The reflectors act last to first. Unless the seed is dense, those to the right of a strip leave it alone.
void StripQr::FormBundleOfQ(const QrOperands& operands, int64_t index, const Bundle& bundle) const {
  const bool identity = problem_.seed == Seed::kIdentity;
  const bool dense = problem_.seed == Seed::kDense;
  const Matrices q = operands.q.From(index);
  Target targets[tuning::kBundleStrips];
  for (int64_t strip = bundle.begin; strip < bundle.end; ++strip) {
    std::byte* const memory = Transient(bundle, strip);
    strips_.Load(identity ? q.Block(0, 0, 0, q.columns) : operands.seed.From(index), strip, memory,
                 bundle.memory.scratch);
    const int64_t first = strip * strips_.width();
    const int64_t columns = strips_.ColumnsIn(strip, q.columns);
    if (identity) strips_.SetDiagonal(memory, strip, q.columns);
    targets[strip - bundle.begin] = {memory, static_cast<size_t>(columns), static_cast<size_t>(first),
                                     static_cast<size_t>(dense ? problem_.reflectors() : first + columns)};
  }

  for (int64_t at = (dense ? panels_ : std::min(bundle.end, panels_)) - 1; at >= 0; --at) {
    const Panel panel = PanelAt(bundle.memory, at);
    for (int64_t strip = dense ? bundle.begin : std::max(at, bundle.begin); strip < bundle.end; ++strip) {
      Target& target = targets[strip - bundle.begin];
      if (!identity) target.nonzero_begin = panel.first;
      if (problem_.positive && strip == at) kernels_.flip_rows(panel, target.strip);
      kernels_.apply(panel, target, /*adjoint=*/false);
      target.nonzero_begin = panel.first;
      target.nonzero_end = panel.rows;
    }
  }

  for (int64_t strip = bundle.begin; strip < bundle.end; ++strip) {
    strips_.Store(targets[strip - bundle.begin].strip, q, strip, bundle.memory.scratch);
  }
}

}  // namespace laneops
