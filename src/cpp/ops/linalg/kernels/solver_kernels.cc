#include "ops/linalg/kernels/solver_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/linalg/kernels/solver_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "ops/linalg/kernels/cholesky-inl.h"
#include "ops/linalg/kernels/complete_orthogonal-inl.h"
#include "ops/linalg/kernels/lane_elimination-inl.h"
#include "ops/linalg/kernels/lane_least_squares-inl.h"
#include "ops/linalg/kernels/lu-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace linalg {

template <class T, bool kComplex>
constexpr SolverKernels::ForDType SolverKernelsFor() {
  using S = Scalar<T, kComplex>;
  using N = LaneNumber<T, kComplex>;
  constexpr bool kDouble = sizeof(T) == sizeof(double);
  SolverKernels::ForDType kernels = {};
  if constexpr (kHasKernels<T, kComplex>) {
    kernels.factor_lu = FactorLuPanel<S>;
    kernels.forward = SubstituteForward<S>;
    kernels.backward = SubstituteBackward<S>;
    kernels.cholesky = CholeskyBlock<S>;
  }
  if constexpr (!kComplex || !HWY_ARCH_WASM) {
    kernels.solve_lanes = SolveInLanes<N>;
    kernels.cholesky_lanes = CholeskyInLanes<N>;
    if constexpr (kDouble) kernels.least_squares_lanes = LaneLeastSquares<N>::Run;
  }
  if constexpr (kDouble) {
    kernels.column_squares = ColumnSquares;
    kernels.factor_pivoted = CompleteOrthogonal<S>::FactorPivoted;
    kernels.decompose = CompleteOrthogonal<S>::Decompose;
    kernels.solve_shortest = CompleteOrthogonal<S>::SolveShortest;
  }
  return kernels;
}

}  // namespace linalg

const SolverKernels* SolverTable() {
  using linalg::SolverKernelsFor;
  static constexpr SolverKernels kTable = {{SolverKernelsFor<float, false>(), SolverKernelsFor<double, false>(),
                                            SolverKernelsFor<float, true>(), SolverKernelsFor<double, true>()}};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(SolverKernels, SolverTable)
#endif
