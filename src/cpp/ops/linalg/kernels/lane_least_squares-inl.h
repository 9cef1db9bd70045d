// Least squares with one matrix in each lane, by the steps that docs/linear-algebra.md gives. Where lanes need
// different steps, all take them, in a form that leaves the bits of the others alone.
#if defined(LANEOPS_LINALG_LANE_LEAST_SQUARES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_LANE_LEAST_SQUARES_INL_H_
#undef LANEOPS_LINALG_LANE_LEAST_SQUARES_INL_H_
#else
#define LANEOPS_LINALG_LANE_LEAST_SQUARES_INL_H_
#endif

#include <algorithm>
#include <limits>

#include "ops/linalg/kernels/lane_elimination-inl.h"
#include "ops/linalg/kernels/lane_householder-inl.h"
#include "ops/linalg/tuning.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

template <class N>
class LaneLeastSquares {
 public:
  static void Run(const LaneTask& task) { LaneLeastSquares(task).Solve(); }

 private:
  enum Operand : uint8_t { kA, kB, kX, kRank, kRss, kCovariance };
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  HWY_INLINE explicit LaneLeastSquares(const LaneTask& task)
      : task_(task),
        k_(std::min(task.operands[kA].rows, task.operands[kA].columns)),
        n_(task.operands[kA].columns),
        a_(Lanes<N>(task.operands[kA]).Top(k_)),
        b_(Lanes<N>(task.operands[kB]).Top(k_)),
        x_(task.operands[kX]),
        taus_(reinterpret_cast<double*>(task.scratch)),
        pivots_(taus_ + 2 * k_ * N::kSize),
        notes_(pivots_ + 2 * k_ * N::kSize, 1, n_),
        y_(notes_.end(), n_, x_.columns),
        inverse_(y_.end() + n_ * (k_ + 1) * N::kSize, n_, n_) {}

  HWY_INLINE void Solve() const {
    const size_t m = task_.operands[kA].rows;
    const Lanes<N> rss(task_.operands[kRss]);
    N rank = Count(n_);
    const N doubt = m >= n_ ? SolveUnpivoted() : N::Both(1);
    for (size_t k = 0; k < rss.columns * rss.rows; ++k)
      Squares(b_.At(k_, k), b_.stride, m - k_).Real().Store(rss.At(0, k));
    if (AnyGreater(doubt, N::Both(0))) rank = SolvePivoted(doubt);
    if (task_.operands[kRank].rows > 0) rank.Store(Lanes<N>(task_.operands[kRank]).data);
    if (task_.operands[kCovariance].rows > 0) WriteCovariances(rank, m);
  }

  static HWY_INLINE N Count(size_t count) { return N::Both(static_cast<double>(static_cast<int>(count))); }
  static HWY_INLINE N Squares(const double* first, size_t stride, size_t count, N scale = N::Both(1)) {
    return ScaledSquares(first, stride, count, scale);
  }
  static LANEOPS_INLINE_IF_NATIVE void Scale(double* first, size_t stride, size_t count, N scale) {
    HWY_UNROLL(1)
    for (size_t i = 0; i < count; ++i) N::Load(first + i * stride).Scaled(scale).Store(first + i * stride);
  }
  HWY_INLINE void ZeroBelow(size_t j) const {
    HWY_UNROLL(1)
    for (size_t i = j + 1; i < k_; ++i) N::Both(0).Store(a_.At(i, j));
  }

  // Leaves R in `a_`. Returns 1 where the rank may be short, and 0 elsewhere.
  HWY_INLINE N SolveUnpivoted() const {
    FactorLanes<N>({task_.operands[kA], task_.scratch, false}, task_.operands[kB], {}, nullptr);
    SubstituteBack(a_, b_, x_);
    N condition = N::Both(0);
    N all_columns = N::Both(0);
    N all_rows = N::Both(0);
    for (size_t i = n_; i-- > 0;) {
      const N reciprocal = N::Both(1).Over(a_(i, i).RealInBoth());
      reciprocal.Real().Store(inverse_.At(i, i));
      N row = reciprocal.Scaled(reciprocal).Real();
      for (size_t j = i + 1; j < n_; ++j) {
        N rest = N::Both(0);
        HWY_UNROLL(1)
        for (size_t k = i + 1; k <= j; ++k) rest = rest.MinusProduct(a_(i, k), inverse_(k, j));
        rest.Scaled(reciprocal).Store(inverse_.At(i, j));
        row = row.PlusSquares(inverse_(i, j));
      }
      const N column = Squares(a_.At(0, i), a_.stride, i + 1);
      condition = condition + column.Scaled(row.SumInBoth());
      all_columns = all_columns + column;
      all_rows = all_rows + row.SumInBoth();
    }
    if (!task_.rule.scales_columns) condition = all_columns.Scaled(all_rows);
    return IfGreater(N::Both(task_.rule.ConditionLimit()), condition, N::Both(0), N::Both(1));
  }

  // Replaces `x_` where the rank is short, and returns the rank.
  HWY_NOINLINE N SolvePivoted(N doubt) const {
    const RankRule rule = task_.rule;
    const N zero = N::Both(0);
    N longest = zero;
    N shortest = N::Both(kInfinity);
    N poison = zero;
    // The unpivoted solution is kept if the rank is full, so that must not have divided by zero.
    N most = Count(k_);
    for (size_t j = 0; j < n_; ++j) {
      if (k_ == n_) {
        ZeroBelow(j);
        most = IfGreater(Magnitude(a_(j, j)), zero, most, Count(n_ - 1));
      }
      const N length = LengthBelow(a_, 0, j);
      poison = poison + ZeroOrNaN(length);
      longest = Larger(longest, length);
      shortest = IfGreater(length, zero, IfGreater(shortest, length, length, shortest), shortest);
      N::Both(1).Over(Larger(length, N::Both(std::numeric_limits<double>::min()))).Store(notes_.At(0, j));
    }

    const N least = N::Both(rule.tolerance).Scaled(rule.scales_columns ? N::Both(rule.tolerance) : longest);
    N rank = Factor(false, N::Both(1), IfGreater(doubt, zero, least, N::Both(-1)) + poison, most);
    if (!AnyGreater(Count(n_), rank)) return rank;
    const N mixed = IfGreater(longest, shortest.Scaled(N::Both(tuning::kMixedUnits)), Count(n_) - rank, zero);
    const bool repeats = rule.scales_columns && AnyGreater(mixed, zero);
    if (repeats) {
      HWY_UNROLL(1)
      for (size_t j = 0; j < n_; ++j)
        IfGreater(mixed, zero, N::Both(rule.tolerance).Over(notes_(0, j)), zero).Store(notes_.At(0, j));
      rank = IfGreater(mixed, zero, Factor(true, mixed, IfGreater(mixed, zero, zero, N::Both(-1)), rank), rank);
    }

    SolveShortest(rank);
    for (size_t step = repeats ? 2 * k_ : k_; step-- > 0;) {
      const N pivot = N::Load(pivots_ + step * N::kSize);
      if (AnyGreater(pivot, zero)) SwapRows(y_, step < k_ ? step : step - k_, pivot);
    }
    for (size_t k = 0; k < x_.columns; ++k) {
      HWY_UNROLL(1)
      for (size_t i = 0; i < n_; ++i) IfGreater(Count(n_), rank, y_(i, k) + poison, x_(i, k)).Store(x_.At(i, k));
      const Lanes<N> rss(task_.operands[kRss]);
      if (rss.rows > 0) (rss(0, k) + poison).Store(rss.At(0, k));
    }
    return rank;
  }

  // Pivoted QR, which moves columns where `moves` is positive. The rank ends at `most`, or at the first pivot whose key
  // is not above `least`; the rows from there on become zero. The notes are at first the reciprocals of the columns'
  // lengths, and when this is done `again` the length below which a column has only rounding errors left.
  HWY_NOINLINE N Factor(bool again, N moves, N least, N most) const {
    const N zero = N::Both(0);
    N rank = zero;
    N alive = N::Both(1);
    for (size_t j = 0; j < k_; ++j) {
      N best = zero;
      N pivot = zero;
      for (size_t column = j; column < n_; ++column) {
        const bool by_share = task_.rule.scales_columns && !again;
        N key = by_share ? Squares(a_.At(j, column), a_.stride, k_ - j, notes_(0, column)) : LengthBelow(a_, j, column);
        // At first every share is 1 but for rounding, which is no reason to move a column.
        if (by_share && j == 0) key = IfGreater(key, N::Both(0.5), N::Both(1), key);
        if (again) key = key.Scaled(DropNoise(j, column, key));
        pivot = IfGreater(key, best, Count(column - j), pivot);
        best = Larger(best, key);
      }
      pivot = IfGreater(moves, zero, pivot, zero);
      pivot.Store(pivots_ + (again ? k_ + j : j) * N::kSize);
      if (AnyGreater(pivot, zero)) {
        SwapColumns(a_, j, pivot);
        SwapColumns(notes_, j, pivot);
      }
      if (j + 1 < k_) {
        MakeLaneReflector(a_, j).Store(TauAt<N>(taus_, j));
        ReflectorsAt<1>(a_, taus_, j).ApplyFrom(a_, j, j + 1, true);
        ReflectorsAt<1>(a_, taus_, j).ApplyFrom(b_, j, 0, true);
        ZeroBelow(j);
      }
      alive = IfGreater(most, rank, IfGreater(best, least, alive, zero), zero);
      rank = rank + alive;
      if (AnyGreater(N::Both(1), alive)) DropRow(j, alive);
    }
    return rank;
  }

  // Zeroes what is left of a column if that is only noise. Returns 0 where it was, and 1 elsewhere.
  HWY_INLINE N DropNoise(size_t j, size_t column, N length) const {
    N noise = notes_(0, column);
    if (j > 0) {
      // A column that has lost a multiple of the last pivot has gained that multiple of its noise.
      const N multiple = Magnitude(a_(j - 1, column)).Over(Magnitude(a_(j - 1, j - 1)));
      noise = Larger(noise, multiple.Scaled(notes_(0, j - 1)));
      noise.Store(notes_.At(0, column));
    }
    const N kept = IfGreater(length, noise, N::Both(1), N::Both(0));
    Scale(a_.At(j, column), a_.stride, k_ - j, kept);
    return kept;
  }

  // Moves an equation into the residual, where `kept` is 0. Multiplying by that keeps a NaN.
  HWY_INLINE void DropRow(size_t j, N kept) const {
    const Lanes<N> rss(task_.operands[kRss]);
    for (size_t k = 0; k < rss.columns * rss.rows; ++k) {
      (rss(0, k) + Squares(b_.At(j, k), 0, 1, N::Both(1) - kept).Real()).Store(rss.At(0, k));
    }
    Scale(a_.At(j, j), N::kSize, n_ - j, kept);
    Scale(b_.At(j, 0), N::kSize, b_.columns, kept);
  }

  // With T the rows of `a_` and T^H = Z L, writes Z L^-H b to `y_`. A row of zeros gets the identity as its reflector.
  HWY_INLINE void SolveShortest(N rank) const {
    // Full lanes keep their own solution.
    const N needed = IfGreater(Count(n_), rank, rank, N::Both(0));
    size_t rows = k_;
    while (rows > 0 && !AnyGreater(needed, Count(rows - 1))) --rows;
    const Lanes<N> t(y_.end(), n_, rows);
    for (size_t i = 0; i < n_; ++i) {
      HWY_UNROLL(1)
      for (size_t j = 0; j < rows; ++j) a_(j, i).Conjugate().Store(t.At(i, j));
      HWY_UNROLL(1)
      for (size_t k = 0; k < y_.columns; ++k) ZeroOrNaN(b_(0, k)).Store(y_.At(i, k));
    }
    for (size_t j = 0; j < rows; ++j) {
      MakeLaneReflector(t, j).Store(TauAt<N>(taus_, j));
      ReflectorsAt<1>(t, taus_, j).ApplyFrom(t, j, j + 1, true);
      const N diagonal = IfGreater(rank, Count(j), t(j, j).RealInBoth(), N::Both(1));
      for (size_t k = 0; k < y_.columns; ++k) {
        N rest = b_(j, k);
        HWY_UNROLL(1)
        for (size_t i = 0; i < j; ++i) rest = rest.MinusProduct(t(i, j).Conjugate(), y_(i, k));
        rest.Over(diagonal).Store(y_.At(j, k));
      }
    }
    for (size_t j = rows; j-- > 0;) ReflectorsAt<1>(t, taus_, j).ApplyFrom(y_, j, 0, false);
  }

  // rss / (m - n) times R^-1 R^-H.
  HWY_NOINLINE void WriteCovariances(N rank, size_t m) const {
    const Lanes<N> rss(task_.operands[kRss]);
    const Lanes<N> covariances(task_.operands[kCovariance]);
    const N nan = N::Both(std::numeric_limits<double>::quiet_NaN());
    const N freedom = m > n_ ? IfGreater(Count(n_), rank, nan, Count(m - n_)) : nan;
    for (size_t i = 0; i < n_; ++i) {
      for (size_t j = 0; j <= i; ++j) {
        N sum = N::Both(0);
        HWY_UNROLL(1)
        for (size_t k = i; k < n_ && m > n_; ++k) sum = sum.PlusInner(inverse_(j, k), inverse_(i, k));
        HWY_UNROLL(1)
        for (size_t k = 0; k < rss.columns; ++k) {
          const N entry = (i == j ? sum.Real() : sum).Scaled(rss(0, k).RealInBoth().Over(freedom));
          entry.Conjugate().Store(covariances.At(k * n_ + j, i));
          entry.Store(covariances.At(k * n_ + i, j));
        }
      }
    }
  }

  const LaneTask& task_;
  const size_t k_;
  const size_t n_;
  // The top k rows of each.
  const Lanes<N> a_;
  const Lanes<N> b_;
  const Lanes<N> x_;
  // In the scratch, which has T^H after `y_`.
  double* const taus_;
  double* const pivots_;
  const Lanes<N> notes_;
  const Lanes<N> y_;
  const Lanes<N> inverse_;
};

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
