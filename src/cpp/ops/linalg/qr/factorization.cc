#include "ops/linalg/qr/factorization.h"

#include <optional>

#include "ops/linalg/kernels/linalg_kernels.h"
#include "ops/linalg/qr/flat_qr.h"
#include "ops/linalg/qr/lane_qr.h"
#include "ops/linalg/qr/strip_qr.h"
#include "ops/linalg/qr/tall_qr.h"
#include "ops/linalg/qr/tiny_qr.h"
#include "ops/linalg/tuning.h"

namespace laneops {
namespace {

// How to cut the rows below the top square, if that is worth doing.
std::optional<RowBlocks> ChooseRowBlocks(const QrProblem& problem) {
  const int64_t n = problem.columns;
  const bool is_complete = problem.seed != Seed::kDense && problem.q_columns > n;
  if (n == 0 || is_complete || problem.rows < n) return std::nullopt;
  // Counted in squares, which TallQr requires a block to be a whole number of.
  const int64_t squares = problem.rows / n - 1;

  const LaneKernels& lanes = LinalgKernels::Get()[problem.dtype].lanes;
  if (n <= tuning::kLaneBlockColumns && std::max(problem.b_columns, problem.q_columns) <= tuning::kLaneBlockColumns) {
    const int64_t fitting = tuning::kLaneBlockBytes / (n * (n + problem.b_columns) * lanes.element_bytes);
    const int64_t groups = squares / (std::max(fitting, tuning::kLaneBlockAspect) * lanes.group_size) + 1;
    const int64_t height = squares / (groups * lanes.group_size);
    const int64_t least_height = tuning::kLaneBlockAspect / (n <= tuning::kNarrowLaneBlockColumns ? 4 : 2);
    if (height < least_height || problem.rows < tuning::kMinRowsForLaneBlocks) return std::nullopt;
    return RowBlocks{
        .count = squares / height / lanes.group_size * lanes.group_size, .rows = height * n, .in_lanes = true};
  }

  const int64_t count = squares / std::max(CeilDiv(tuning::kStripBlockRows, n), tuning::kStripBlockAspect);
  if (count < tuning::kMinStripBlocks) return std::nullopt;
  const int64_t height = squares / count;
  return RowBlocks{.count = squares / height, .rows = height * n, .in_lanes = false};
}

}  // namespace

void QrProblem::NoteLayouts(std::initializer_list<Matrices> operands) {
  converts = std::ranges::any_of(operands, [&](const Matrices& run) { return !run.empty() && run.dtype != dtype; });
  dense = std::ranges::all_of(operands, [&](const Matrices& run) { return run.empty() || run.IsDense(dtype); });
}

int64_t ReserveMatrix(WorkspaceLayout& layout, DType dtype, int64_t rows, int64_t columns) {
  return layout.Reserve(Checked(rows) * columns * static_cast<int64_t>(SizeOf(dtype)));
}

bool SuitsLanes(const QrProblem& problem, int64_t count) {
  const LaneKernels& lanes = LinalgKernels::Get()[problem.dtype].lanes;
  const int64_t side = problem.reflectors();
  if (side == 0 || side > (problem.pivoting ? tuning::kPivotedLaneSide : tuning::kLaneSide)) return false;
  const Checked columns = Checked(problem.columns) + problem.b_columns + problem.q_columns;
  const int64_t most_elements = std::max(tuning::kLaneBytes / lanes.element_bytes, tuning::kLaneElements);
  if ((columns * problem.rows).value() > most_elements) return false;
  if (count > lanes.group_size / 2) return true;
  if (problem.pivoting) return false;
  const int64_t longer_side = std::max(problem.rows, problem.columns);
  return problem.rows * problem.columns <= tuning::kLaneEntriesAlone ||
         (count > 1 && count * tuning::kLaneBreakEvenSide > lanes.group_size * longer_side);
}

FactorizationPtr ChooseFactorization(const QrProblem& problem, int64_t count, int threads) {
  if (TinyQr::Suits(problem)) return MakeFactorization<TinyQr>(problem, count);
  if (SuitsLanes(problem, count)) return MakeFactorization<LaneQr>(problem);
  if (FlatQr::Suits(problem)) return MakeFactorization<FlatQr>(problem);
  if (const std::optional<RowBlocks> blocks = ChooseRowBlocks(problem)) return TallQr::Make(problem, *blocks, threads);
  return MakeFactorization<StripQr>(problem, threads);
}

}  // namespace laneops
