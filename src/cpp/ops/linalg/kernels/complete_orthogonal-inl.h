// Pivoted QR in place, with no memory for each column, and least squares by a complete orthogonal decomposition
// (docs/linear-algebra.md). lane_least_squares-inl.h takes the same steps with a matrix in each lane.
#if defined(LANEOPS_LINALG_COMPLETE_ORTHOGONAL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_COMPLETE_ORTHOGONAL_INL_H_
#undef LANEOPS_LINALG_COMPLETE_ORTHOGONAL_INL_H_
#else
#define LANEOPS_LINALG_COMPLETE_ORTHOGONAL_INL_H_
#endif

#include <algorithm>
#include <cmath>
#include <limits>

#include "ops/linalg/kernels/reflector-inl.h"
#include "ops/linalg/kernels/row-inl.h"
#include "ops/linalg/tuning.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

inline void ColumnSquares(const Matrices& matrix, double* sums) {
  const Tag<double> d;
  const Rows<Scalar<double, false>> a(matrix);
  const size_t parts = IsComplex(matrix.dtype) ? 2 : 1;
  for (size_t position = 0; position < a.columns * parts; position += kLanes<double>) {
    Vec<double> sum = hn::Zero(d);
    HWY_UNROLL(1)
    for (size_t row = 0; row < a.rows; ++row) {
      const Vec<double> entries = hn::LoadU(d, a.At(row) + position);
      sum = Fma(entries, entries, sum);
    }
    HWY_ALIGN double lanes[kLanes<double>];
    hn::Store(parts == 2 ? sum + hn::Reverse2(d, sum) : sum, d, lanes);
    HWY_UNROLL(1)
    for (size_t i = 0; i < std::min(kLanes<double>, a.columns * parts - position); i += parts) *sums++ = lanes[i];
  }
}

template <class S>
class CompleteOrthogonal {
 public:
  static void FactorPivoted(const PivotedSystem& system, bool positive) {
    const CompleteOrthogonal whole(system, system.a.rows);
    whole.Factor(Pivots::kLongest, system.swaps);
    for (size_t j = 0; positive && j < whole.steps(); ++j) {
      double* const row = whole.a_.At(j);
      if (!std::signbit(row[j * S::kSize])) continue;
      // Subtracting from 0 keeps a zero from turning into -0.
      HWY_UNROLL(1)
      for (ptrdiff_t i = 0; i < whole.a_.pitch; ++i) row[i] = 0 - row[i];
    }
  }

  static int64_t Decompose(const PivotedSystem& system, RankRule rule) {
    const CompleteOrthogonal whole(system, system.a.rows);
    double* const lengths = whole.row_;
    whole.Sweep(0, nullptr, Pivots::kMeasure);
    const size_t n = whole.a_.columns;
    double longest = 0;
    double shortest = std::numeric_limits<double>::infinity();
    HWY_UNROLL(1)
    for (size_t i = 0; i < n * S::kSize; i += S::kSize) {
      if (!std::isfinite(lengths[i])) return -1;
      longest = std::max(longest, lengths[i]);
      if (lengths[i] > 0) shortest = std::min(shortest, lengths[i]);
    }

    whole.Factor(rule.scales_columns ? Pivots::kLongestShare : Pivots::kLongest, system.swaps);
    const size_t steps = whole.steps();
    size_t rank = 0;
    while (rank < steps && std::abs(*whole.a_.At(rank, rank)) >
                               rule.tolerance * (rule.scales_columns ? lengths[rank * S::kSize] : longest)) {
      ++rank;
    }

    int32_t* const later_swaps = system.swaps + steps;
    HWY_UNROLL(1)
    for (size_t j = 0; j < steps; ++j) later_swaps[j] = static_cast<int32_t>(j);
    if (rank == n) return static_cast<int64_t>(rank);
    if (rule.scales_columns && longest > tuning::kMixedUnits * shortest) {
      HWY_UNROLL(1)
      for (size_t i = 0; i < n * S::kSize; ++i) lengths[i] *= rule.tolerance;
      CompleteOrthogonal(system, static_cast<int64_t>(rank)).Factor(Pivots::kLongestAboveNoise, later_swaps);
      while (rank > 0 && *whole.a_.At(rank - 1, rank - 1) == 0) --rank;
    }
    whole.FoldDependentColumns(rank);
    return static_cast<int64_t>(rank);
  }

  static void SolveShortest(const PivotedSystem& system, int64_t rank_of_a, int64_t column) {
    const CompleteOrthogonal whole(system, system.a.rows);
    const Rows<S>& a = whole.a_;
    const auto rank = static_cast<size_t>(rank_of_a);
    const auto c = [&](size_t i) HWY_ATTR { return whole.b_(i, static_cast<size_t>(column)); };
    const auto x = [&](size_t i) { return whole.row_ + i * S::kSize; };
    const size_t dependent = a.columns - rank;
    const S zero = ZeroOrNaN(c(0));
    HWY_UNROLL(1)
    for (size_t i = rank; i < a.columns; ++i) zero.Store(x(i));
    for (size_t i = rank; i-- > 0;) {
      // Inner conjugates its first row, and so x is kept conjugated meanwhile.
      (c(i) - Inner<S>(x(i + 1), a.At(i, i + 1), rank - i - 1)).Over(a(i, i).RealInBoth()).Conjugate().Store(x(i));
    }
    for (size_t i = 0; i < rank && dependent > 0; ++i) {
      Reflect(x(i), x(rank), a.At(i, rank), dependent, S::Load(whole.taus_ + i * S::kSize));
    }
    if constexpr (S::kComplex) {
      HWY_UNROLL(1)
      for (size_t i = 0; i < a.columns; ++i) S::Load(x(i)).Conjugate().Store(x(i));
    }
    for (size_t j = 2 * whole.steps(); j-- > 0;) SwapNumbers<S>(x(j % whole.steps()), x(system.swaps[j]));
  }

 private:
  // The reals of each row that a sweep takes at once, and the rows that it gathers from at once.
  static constexpr size_t kChunk = 1024;
  static constexpr size_t kBand = 8;
  static constexpr size_t kBlock = PivotedSystem::kBlockBytes / sizeof(double);
  using Pair = Number<Tag<double>, false, 2>;
  using V = Vec<double>;

  // What a sweep does with the lengths of the columns that are left.
  enum class Pivots : uint8_t {
    kMeasure,  // writes them to the spare row
    kLongest,
    kLongestShare,       // of the length in the spare row
    kLongestAboveNoise,  // a column no longer than the spare row says has only rounding errors left
  };

  struct Pivot {
    size_t column;
    double key;
  };

  HWY_INLINE CompleteOrthogonal(const PivotedSystem& system, int64_t rows)
      : a_(system.a),
        b_(system.b),
        rows_(static_cast<size_t>(rows)),
        row_(reinterpret_cast<double*>(system.row)),
        taus_(reinterpret_cast<double*>(system.taus)) {}

  HWY_INLINE size_t steps() const { return std::min(rows_, a_.columns); }

  // Multiplies (head, rest) by the reflector whose vector is (1, v).
  static HWY_NOINLINE void Reflect(double* head, double* rest, const double* v, size_t count, S tau) {
    const S loss = (S::Load(head) + Inner<S>(v, rest, count)) * tau;
    (S::Load(head) - loss).Store(head);
    TakeMultiple(rest, loss, v, count);
  }

  HWY_NOINLINE void Factor(Pivots pivots, int32_t* swaps) const {
    Pivot pivot = Sweep(0, nullptr, pivots);
    for (size_t j = 0; j < steps(); ++j) {
      if (pivot.key == 0) pivot.column = j;
      swaps[j] = static_cast<int32_t>(pivot.column);
      HWY_UNROLL(1)
      for (size_t i = 0; i < rows_ + (row_ != nullptr ? 1 : 0); ++i) {
        double* const row = i < rows_ ? a_.At(i) : row_;
        SwapNumbers<S>(row + j * S::kSize, row + pivot.column * S::kSize);
      }
      const S tau = MakeAnyReflector<S>(a_.At(j, j), a_.pitch, rows_ - j).Conjugate();
      pivot = Sweep(j + 1, &tau, pivots);
      HWY_UNROLL(1)
      for (size_t i = j + 1; i < rows_; ++i) S::Both(0).Store(a_.At(i, j));
    }
  }

  // Given its tau, applies reflector j - 1 to the later columns and to B. Finds the first of the best columns from j
  // on, by their rows from j on. A NaN is best of all.
  HWY_NOINLINE Pivot Sweep(size_t j, const S* tau, Pivots pivots) const {
    Pivot best = {j, 0};
    const size_t first = j * S::kSize;
    HWY_ALIGN double squares[kChunk];
    for (size_t position = 0; tau != nullptr && position < b_.columns * S::kSize; position += kChunk) {
      Apply(j, tau, b_.data + position, 0, b_.columns * S::kSize - position, squares);
    }
    const size_t width = a_.columns * S::kSize;
    for (size_t position = first / kBlock * kBlock; position < width; position += kChunk) {
      const size_t skipped = std::max(first, position) - position;
      Apply(j, tau, a_.data + position, skipped, width - position, squares);
      HWY_UNROLL(1)
      for (size_t i = skipped; j < steps() && i < std::min(kChunk, width - position); i += S::kSize) {
        const size_t column = (position + i) / S::kSize;
        const S sum = S::Load(squares + i).SumInBoth();
        const double length =
            RealPart(NeedsScaling(sum) ? ColumnNorm<S>(a_.At(j, column), a_.pitch, rows_ - j) : SquareRoot(sum));
        const double key = KeyOf(j, column, length, pivots);
        if (!(key <= best.key) && !std::isnan(best.key)) best = {column, key};
      }
    }
    return best;
  }

  HWY_INLINE double KeyOf(size_t j, size_t column, double length, Pivots pivots) const {
    if (pivots == Pivots::kLongest) return length;
    double& noted = row_[column * S::kSize];
    if (pivots == Pivots::kMeasure) S::Both(length).Store(&noted);
    if (pivots != Pivots::kLongestAboveNoise) return length > 0 ? length / noted : 0;
    // A column that has lost a multiple of the last pivot has gained that multiple of its noise.
    if (j > 0 && length > 0) {
      const double multiple = RealPart(Magnitude(a_(j - 1, column))) / std::abs(*a_.At(j - 1, j - 1));
      noted = std::max(noted, multiple * row_[(j - 1) * S::kSize]);
    }
    if (length > noted) return length;
    HWY_UNROLL(1)
    for (size_t i = j; length > 0 && i < rows_; ++i) S::Both(0).Store(a_.At(i, column));
    return 0;
  }

  // Given its tau, applies reflector j - 1 to a chunk of columns, but for its first `skipped` reals. Sums the squares
  // of each real from row j on. `left` counts the reals from the chunk's start to the row's end.
  HWY_NOINLINE void Apply(size_t j, const S* tau, double* chunk, size_t skipped, size_t left, double* squares) const {
    const Tag<double> d;
    const size_t width = std::min(kChunk, RoundUp(left, kBlock));
    const ptrdiff_t pitch = a_.pitch;
    const auto row_at = [=](size_t i) { return chunk + static_cast<ptrdiff_t>(i) * pitch; };
    std::fill_n(squares, width, 0);
    HWY_ALIGN double losses[kChunk];
    std::fill_n(losses, width, 0);
    if (tau != nullptr) {
      for (size_t top = j; top < rows_; top += kBand) {
        const size_t count = std::min(kBand, rows_ - top);
        double v[kBand * S::kSize];
        HWY_UNROLL(1)
        for (size_t i = 0; i < count; ++i) a_(top + i, j - 1).Conjugate().Store(v + i * S::kSize);
        Eliminate<S>(losses, width, {row_at(top), pitch}, {v, S::kSize}, count);
      }
      HWY_UNROLL(1)
      for (size_t i = 0; i < width; i += kLanes<double>) {
        const V head = hn::Load(d, row_at(j - 1) + i);
        const V loss =
            hn::IfThenZeroElse(Before<double>(skipped, i), Splat<S>(*tau).Times(head - hn::Load(d, losses + i)));
        hn::Store(loss, d, losses + i);
        hn::Store(head - loss, d, row_at(j - 1) + i);
      }
    }
    // From the bottom, which the cache still holds.
    for (size_t row = rows_; row-- > j;) {
      const Splat<S> entry(tau != nullptr ? a_(row, j - 1) : S::Both(0));
      double* const entries = row_at(row);
      HWY_UNROLL(1)
      for (size_t i = 0; i < width; i += Pair::kSize) {
        const Pair rest = Pair::Map([&](V x, V loss) HWY_ATTR { return entry.TakeFrom(x, loss); },
                                    Pair::Load(entries + i), Pair::Load(losses + i));
        rest.Store(entries + i);
        Pair::Load(squares + i).PlusSquares(rest).Store(squares + i);
      }
    }
  }

  // Reflects each row's entries in the dependent columns into its diagonal, from the last row up, as LAPACK's tzrzf
  // does. The reflectors take those entries' place.
  HWY_INLINE void FoldDependentColumns(size_t rank) const {
    const size_t dependent = a_.columns - rank;
    for (size_t i = rank; i-- > 0;) {
      SwapNumbers<S>(a_.At(i, i), a_.At(i, rank - 1));
      const S tau = MakeAnyReflector<S>(a_.At(i, rank - 1), S::kSize, dependent + 1);
      SwapNumbers<S>(a_.At(i, i), a_.At(i, rank - 1));
      tau.Store(taus_ + i * S::kSize);
      for (size_t k = 0; k < i; ++k) Reflect(a_.At(k, i), a_.At(k, rank), a_.At(i, rank), dependent, tau.Conjugate());
    }
  }

  const Rows<S> a_;
  const Rows<S> b_;
  const size_t rows_;
  double* const row_;
  double* const taus_;
};

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
