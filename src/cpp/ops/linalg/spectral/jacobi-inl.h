// Jacobi's methods for small matrices, one in each lane: two-sided for eigh and one-sided for svd. Row j of the lanes
// holds column j of the matrix, then right vector j, then value j. Only one triangle of a symmetric matrix is updated.
// Every rotation also puts its two values in order. A lane that needs none gets the identity, so its bits do not depend
// on the other lanes.
#if defined(LANEOPS_SPECTRAL_JACOBI_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SPECTRAL_JACOBI_INL_H_
#undef LANEOPS_SPECTRAL_JACOBI_INL_H_
#else
#define LANEOPS_SPECTRAL_JACOBI_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <limits>

#include "loops/gemm/unaligned-inl.h"
#include "ops/linalg/spectral/rows-inl.h"
#include "ops/linalg/tuning.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::spectral {

// kSide, unless it is 0, is the number of rows and of columns.
template <class T, size_t kSide>
class Jacobi {
 public:
  static HWY_NOINLINE void Run(const JacobiGroup& group) { Jacobi(group).Decompose(group.operands); }

 private:
  using V = Vec<T>;
  static constexpr double kEpsilon = std::numeric_limits<T>::epsilon();
  // A column with no more than this squared length has no direction of its own. The product of two such squares with
  // that of epsilon does not underflow.
  static constexpr double kNoLength = sizeof(T) == 4 ? 0x1p-38 : 0x1p-120;

  HWY_INLINE explicit Jacobi(const JacobiGroup& group)
      : symmetric_(group.problem.symmetric),
        has_vectors_(group.problem.has_vectors),
        m_(kSide > 0 ? kSide : static_cast<size_t>(group.problem.rows)),
        n_(kSide > 0 ? kSide : static_cast<size_t>(group.problem.columns)),
        left_vectors_(static_cast<size_t>(group.problem.left_vectors)),
        count_(group.count),
        step_((kSide > 0 ? JacobiGroup::kMaxVectors * kLanes<T> : group.group) * sizeof(T)),
        lanes_{group.lanes, (m_ + n_ + 1) * step_} {}

  template <class Fn>
  static HWY_INLINE void Repeat(size_t count, Fn fn) {
    HWY_UNROLL(kSide > 0 ? 4 : 1)
    for (size_t i = 0; i < count; ++i) fn(i);
  }

  // `at` is the offset of a vector in an element.
  HWY_INLINE std::byte* At(size_t row, size_t column, size_t at) const { return lanes_[row] + column * step_ + at; }
  HWY_INLINE V Get(size_t row, size_t column, size_t at) const { return Load<T>(At(row, column, at)); }

  HWY_INLINE void Decompose(const SpectralOperands& operands) const {
    HWY_ALIGN std::byte units[JacobiGroup::kMaxVectors * kVectorBytes];
    HWY_ALIGN std::byte poisons[JacobiGroup::kMaxVectors * kVectorBytes];
    Gather(operands.a());
    HWY_UNROLL(1)
    for (size_t at = 0; at < count_ * sizeof(T); at += kVectorBytes) Start(at, units + at, poisons + at);
    if (kSide > 0 && symmetric_) {
      Iterate(true);
    } else {
      Iterate(symmetric_);
    }
    HWY_UNROLL(1)
    for (size_t at = 0; at < count_ * sizeof(T); at += kVectorBytes) Finish(at, Load<T>(units + at));
    Scatter(At(0, m_ + n_, 0), lanes_.pitch, poisons, operands.values());
    Scatter(At(0, 0, 0), step_, poisons, operands.left());
    Scatter(At(0, m_, 0), step_, poisons, operands.right());
  }

  // The last matrix fills what is left of its vector.
  HWY_INLINE void Gather(const Matrices& a) const {
    const auto stride = static_cast<ptrdiff_t>(a.stride);
    const size_t filled = (count_ + kLanes<T> - 1) / kLanes<T> * kLanes<T>;
    HWY_UNROLL(1)
    for (size_t j = 0; j < n_; ++j) {
      HWY_UNROLL(1)
      for (size_t i = 0; i < m_; ++i) {
        const bool mirrors = symmetric_ && i < j;
        const std::byte* from = a.At(mirrors ? j : i, mirrors ? i : j);
        std::byte* const to = At(j, i, 0);
        T entry = 0;
        HWY_UNROLL(1)
        for (size_t lane = 0; lane < filled; ++lane, from += stride) {
          if (lane < count_) entry = Read<T>(from);
          Entry<T>(to, lane) = entry;
        }
      }
    }
  }

  // Adding the poison, which is 0 for a finite matrix, also turns -0 into 0.
  HWY_NOINLINE void Scatter(const std::byte* from, size_t step, const std::byte* poisons, const Matrices& out) const {
    const auto stride = static_cast<ptrdiff_t>(out.stride);
    const size_t count = count_;
    HWY_UNROLL(1)
    for (size_t i = 0; i < static_cast<size_t>(out.rows); ++i) {
      HWY_UNROLL(1)
      for (size_t j = 0; j < static_cast<size_t>(out.columns); ++j) {
        const std::byte* const element = from + i * lanes_.pitch + j * step;
        std::byte* to = out.At(i, j);
        HWY_UNROLL(1)
        for (size_t lane = 0; lane < count; ++lane, to += stride) {
          Write(Entry<T>(element, lane) + Entry<T>(poisons, lane), to);
        }
      }
    }
  }

  // Divides by the square of `unit`, a power of two. A symmetric matrix is negated, so that its values end ascending.
  HWY_INLINE void Start(size_t at, std::byte* unit, std::byte* poison) const {
    V largest = Splat<T>(std::numeric_limits<T>::min());
    V nan = Splat<T>(0);
    Repeat(n_, [&](size_t j) HWY_ATTR {
      Repeat(m_, [&](size_t i) HWY_ATTR {
        largest = hn::Max(largest, hn::Abs(Get(j, i, at)));
        nan += Get(j, i, at) * Splat<T>(0);
      });
    });
    const V root =
        hn::And(hn::Sqrt(largest), Splat<T>(std::numeric_limits<T>::infinity())) * Splat<T>(0x1p10 / kSpectralScale);
    Store(root, unit);
    Store(nan, poison);
    const V factor = Splat<T>(1) / root;
    const V signed_factor = symmetric_ ? hn::Neg(factor) : factor;
    Repeat(n_, [&](size_t j) HWY_ATTR {
      Repeat(m_, [&](size_t i) HWY_ATTR {
        Store(hn::IfThenZeroElse(hn::IsNaN(nan), Get(j, i, at) * factor * signed_factor), At(j, i, at));
      });
      Repeat(n_, [&](size_t i) HWY_ATTR { Store(Splat<T>(0), At(j, m_ + i, at)); });
      Store(Splat<T>(1), At(j, m_ + j, at));
    });
  }

  HWY_INLINE void Iterate(bool symmetric) const {
    bool changed = true;
    HWY_UNROLL(1)
    for (int sweep = 0; sweep < tuning::kMaxJacobiSweeps && changed; ++sweep) {
      changed = false;
      if constexpr (kSide == 4) {
        // In this order the rotations go in twos that need not wait for each other.
        constexpr uint8_t kPairs[][2] = {{0, 1}, {2, 3}, {0, 3}, {1, 2}, {0, 2}, {1, 3}};
        for (const auto& [p, q] : kPairs) changed |= RotatePair(p, q, symmetric);
        continue;
      }
      HWY_UNROLL(1)
      for (size_t p = 0; p + 1 < n_; ++p) {
        HWY_UNROLL(1)
        for (size_t q = p + 1; q < n_; ++q) changed |= RotatePair(p, q, symmetric);
      }
    }
  }

  // Finds every vector's rotation before it applies any, so that their square roots and divisions overlap.
  HWY_INLINE bool RotatePair(size_t p, size_t q, bool symmetric) const {
    struct Rotation {
      V c, s;
      size_t at;
    } rotations[JacobiGroup::kMaxVectors];
    Rotation* end = rotations;
    const V zero = Splat<T>(0);
    const V tolerance = Splat<T>(kEpsilon * kEpsilon * (symmetric ? 0.25 : static_cast<double>(m_)));
    HWY_UNROLL(1)
    for (size_t at = 0; at < count_ * sizeof(T); at += kVectorBytes) {
      V alpha = zero, beta = zero, gamma = zero;
      if (symmetric) {
        alpha = Get(p, p, at);
        beta = Get(q, q, at);
        gamma = Get(p, q, at);
      } else {
        Repeat(m_, [&](size_t i) HWY_ATTR {
          alpha = Fma(Get(p, i, at), Get(p, i, at), alpha);
          beta = Fma(Get(q, i, at), Get(q, i, at), beta);
          gamma = Fma(Get(p, i, at), Get(q, i, at), gamma);
        });
      }
      const V size = symmetric ? gamma * gamma : hn::Min(alpha, beta);
      const Mask<T> turns =
          hn::And(hn::Gt(gamma * gamma, hn::Abs(alpha * beta) * tolerance), hn::Gt(size, Splat<T>(kNoLength)));
      const Mask<T> swaps = hn::Lt(alpha, beta);
      if (hn::AllFalse(Tag<T>(), hn::Or(turns, swaps))) continue;

      const V half_gap = hn::Abs(alpha - beta) * Splat<T>(0.5);
      const V rise = hn::IfThenElseZero(turns, gamma);
      const V run = hn::IfThenElse(turns, half_gap + hn::Sqrt(Fma(half_gap, half_gap, gamma * gamma)), Splat<T>(1));
      const V length = hn::Sqrt(Fma(run, run, rise * rise));
      end->c = hn::IfThenElse(swaps, rise, run) / length;
      end->s = hn::IfThenElse(swaps, run, rise) / length;
      if (symmetric) {
        const V shift = rise * (rise / run);
        Store(hn::Max(alpha, beta) + shift, At(p, p, at));
        Store(hn::Min(alpha, beta) - shift, At(q, q, at));
        // What is too small to turn for must stay, as it would if no other lane turned.
        Store(hn::IfThenZeroElse(turns, hn::IfThenElse(swaps, hn::Neg(gamma), gamma)), At(p, q, at));
      }
      end++->at = at;
    }

    if (end == rotations) return false;
    const auto rotate = [&](std::byte* x, std::byte* y) HWY_ATTR {
      const Rotation* rotation = rotations;
      HWY_UNROLL(1)
      do {
        RotateVectors(x + rotation->at, y + rotation->at, rotation->c, rotation->s);
      } while (++rotation != end);
    };
    HWY_UNROLL(kSide > 0 ? 4 : 1)
    for (size_t i = 0; symmetric && i < n_; ++i) {
      if (i != p && i != q) rotate(At(HWY_MIN(i, p), HWY_MAX(i, p), 0), At(HWY_MIN(i, q), HWY_MAX(i, q), 0));
    }
    HWY_UNROLL(1)
    for (const Rotation* rotation = rotations; rotation != end; ++rotation) {
      const auto turn = [&, at = rotation->at, c = rotation->c, s = rotation->s](size_t i)
                            HWY_ATTR { RotateVectors(At(p, i, at), At(q, i, at), c, s); };
      if (!symmetric) Repeat(m_, turn);
      if (has_vectors_) Repeat(n_, [&](size_t i) HWY_ATTR { turn(m_ + i); });
    }
    return true;
  }

  HWY_INLINE V Inner(size_t p, size_t q, size_t at) const {
    V sum = Splat<T>(0);
    Repeat(m_, [&](size_t i) HWY_ATTR { sum = Fma(Get(p, i, at), Get(q, i, at), sum); });
    return sum;
  }

  HWY_INLINE void Finish(size_t at, V unit) const {
    HWY_UNROLL(1)
    for (size_t j = 0; j < std::max(n_, left_vectors_); ++j) {
      const V squares = j < n_ && !symmetric_ ? Inner(j, j, at) : Splat<T>(0);
      V length = symmetric_ ? hn::Neg(Get(j, j, at)) : hn::Sqrt(squares);
      Store(length * unit * unit, At(j, m_ + n_, at));
      if (j >= left_vectors_) continue;
      const Mask<T> is_missing = hn::Le(squares, Splat<T>(kNoLength));
      if (!hn::AllFalse(Tag<T>(), is_missing)) length = Complete(j, at, is_missing);
      Repeat(m_, [&](size_t i) HWY_ATTR { Store(Get(j, i, at) / length, At(j, i, at)); });
    }
  }

  // Makes up left vector j from the axis that lies furthest from the vectors before it, and returns its length.
  HWY_INLINE V Complete(size_t j, size_t at, Mask<T> is_missing) const {
    V least = Splat<T>(2);
    HWY_UNROLL(1)
    for (size_t i = 0; i < m_; ++i) {
      V covered = Splat<T>(0);
      HWY_UNROLL(1)
      for (size_t k = 0; k < j; ++k) covered = Fma(Get(k, i, at), Get(k, i, at), covered);
      least = hn::Min(least, covered);
      Store(hn::IfThenElse(is_missing, covered, Get(j, i, at)), At(j, i, at));
    }
    Repeat(m_, [&](size_t i) HWY_ATTR {
      const Mask<T> is_axis = hn::Eq(Get(j, i, at), least);
      least = hn::IfThenElse(is_axis, Splat<T>(2), least);
      Store(hn::IfThenElse(is_missing, hn::IfThenElseZero(is_axis, Splat<T>(1)), Get(j, i, at)), At(j, i, at));
    });
    // Gram-Schmidt, twice.
    HWY_UNROLL(1)
    for (size_t step = 0; step < 2 * j; ++step) {
      const size_t k = step < j ? step : step - j;
      const V along = hn::IfThenElseZero(is_missing, Inner(j, k, at));
      Repeat(m_, [&](size_t i) HWY_ATTR { Store(Fnma(along, Get(k, i, at), Get(j, i, at)), At(j, i, at)); });
    }
    return hn::Sqrt(Inner(j, j, at));
  }

  const bool symmetric_;
  const bool has_vectors_;
  const size_t m_;
  const size_t n_;
  const size_t left_vectors_;
  const size_t count_;
  const size_t step_;  // the bytes of an element
  const Rows lanes_;
};

template <class T>
void RunJacobi(const JacobiGroup& group) {
  // Unrolled copies are not worth their download.
  if constexpr (!HWY_ARCH_WASM) {
    const bool is_square = group.problem.rows == group.problem.columns;
    const int64_t side = is_square && group.group == JacobiGroup::kMaxVectors * kLanes<T> ? group.problem.rows : 0;
    if (side == 2) return Jacobi<T, 2>::Run(group);
    if (side == 3) return Jacobi<T, 3>::Run(group);
    if (side == 4) return Jacobi<T, 4>::Run(group);
  }
  Jacobi<T, 0>::Run(group);
}

}  // namespace laneops::HWY_NAMESPACE::spectral
HWY_AFTER_NAMESPACE();

#endif
