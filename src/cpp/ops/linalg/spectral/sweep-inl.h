// The inner loops of the reductions to tridiagonal and bidiagonal form.
#if defined(LANEOPS_SPECTRAL_SWEEP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SPECTRAL_SWEEP_INL_H_
#undef LANEOPS_SPECTRAL_SWEEP_INL_H_
#else
#define LANEOPS_SPECTRAL_SWEEP_INL_H_
#endif

#include <cstddef>

#include "loops/gemm/tile-inl.h"
#include "ops/linalg/spectral/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::spectral {

template <size_t kRows, class Fn>
HWY_INLINE void ForEachRow(Fn fn) {
  HWY_UNROLL(4)
  for (size_t r = 0; r < kRows; ++r) fn(r);
}

template <class T, bool kSymmetric>
void SweepRows(const Sweep& sweep) {
  // Each row holds four registers if the matrix is symmetric, and else three.
  constexpr size_t kRows = kHas32Registers || !kSymmetric ? 4 : 2;
  static_assert(Sweep::kRowMultiple % kRows == 0);
  const Tag<T> d;
  const Sweep s = sweep;
  HWY_UNROLL(1)
  for (size_t done = 0; done < s.end - s.begin; done += kRows) {
    const size_t top = s.upwards ? (s.end - 1) / kRows * kRows - done : s.begin + done;
    std::byte* rows[kRows];
    Vec<T> u[kRows];
    Vec<T> x[kRows];
    Vec<T> dots[kRows];
    Vec<T> weights[kRows];
    ForEachRow<kRows>([&](size_t r) HWY_ATTR {
      rows[r] = s.a[top + r];
      u[r] = hn::Set(d, Entry<T>(s.u, top + r));
      x[r] = hn::Set(d, Entry<T>(s.x, top + r));
      dots[r] = hn::Zero(d);
      if (kSymmetric) weights[r] = hn::Set(d, Entry<T>(s.next, top + r));
    });

    const auto update = [&](size_t at, bool meets_diagonal) HWY_ATTR {
      const Vec<T> y = Load<T>(s.y + at);
      const Vec<T> v = Load<T>(s.v + at);
      const Vec<T> next = Load<T>(s.next + at);
      Vec<T> sum = kSymmetric ? Load<T>(s.sums + at) : hn::Zero(d);
      const auto past_top = hn::Iota(d, 0) + hn::Set(d, static_cast<T>(static_cast<int>(at / sizeof(T) - top)));
      const auto before = [&](Vec<T> entries, size_t end) HWY_ATTR {
        return meets_diagonal ? hn::IfThenElseZero(hn::Lt(past_top, hn::Set(d, static_cast<T>(end))), entries)
                              : entries;
      };
      ForEachRow<kRows>([&](size_t r) HWY_ATTR {
        const Vec<T> entries = before(Fnma(x[r], v, Fnma(u[r], y, Load<T>(rows[r] + at))), r + 1);
        Store(entries, rows[r] + at);
        dots[r] = Fma(entries, next, dots[r]);
        if (kSymmetric) sum = Fma(before(entries, r), weights[r], sum);
      });
      if (kSymmetric) Store(sum, s.sums + at);
    };
    size_t at = 0;
    HWY_UNROLL(1)
    for (const size_t end = (kSymmetric ? top / kLanes<T> * kLanes<T> : s.columns) * sizeof(T); at < end;
         at += kVectorBytes) {
      update(at, false);
    }
    HWY_UNROLL(1)
    for (; kSymmetric && at < (top + kRows) * sizeof(T); at += kVectorBytes) update(at, true);

    ForEachRow<kRows>([&](size_t r) HWY_ATTR {
      const T dot = hn::ReduceSum(d, dots[r]);
      Entry<T>(s.dots, top + r) = dot;
      if (kSymmetric) return;
      const T last = Entry<T>(rows[r], s.columns - 1) - dot * Entry<T>(s.next, s.columns - 1);
      Entry<T>(s.column, top + r) = last;
      weights[r] = hn::Set(d, last);
    });
    if (kSymmetric) continue;
    ForEachVector<T>(s.columns, [&](size_t at) HWY_ATTR {
      Vec<T> sum = Load<T>(s.sums + at);
      ForEachRow<kRows>([&](size_t r) HWY_ATTR { sum = Fma(Load<T>(rows[r] + at), weights[r], sum); });
      Store(sum, s.sums + at);
    });
  }
}

}  // namespace laneops::HWY_NAMESPACE::spectral
HWY_AFTER_NAMESPACE();

#endif
