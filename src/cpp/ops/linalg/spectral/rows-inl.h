// Arithmetic on padded rows.
#if defined(LANEOPS_SPECTRAL_ROWS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_SPECTRAL_ROWS_INL_H_
#undef LANEOPS_SPECTRAL_ROWS_INL_H_
#else
#define LANEOPS_SPECTRAL_ROWS_INL_H_
#endif

#include <cstddef>

#include "hwy/highway.h"
#include "ops/linalg/spectral/spectral_kernels.h"
#include "simd/fma-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::spectral {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::CappedTag<T, kSpectralRowBytes / sizeof(T)>;
template <class T>
using Vec = hn::Vec<Tag<T>>;
template <class T>
using Mask = hn::Mask<Tag<T>>;
template <class T>
inline constexpr size_t kLanes = hn::MaxLanes(Tag<T>());
inline constexpr size_t kVectorBytes = kLanes<float> * sizeof(float);

template <class T>
HWY_INLINE Vec<T> Splat(double value) {
  return hn::Set(Tag<T>(), static_cast<T>(value));
}

template <class T>
HWY_INLINE Vec<T> Load(const std::byte* from) {
  return hn::Load(Tag<T>(), reinterpret_cast<const T*>(from));
}

template <class V>
HWY_INLINE void Store(V v, std::byte* to) {
  hn::Store(v, hn::DFromV<V>(), reinterpret_cast<hn::TFromV<V>*>(to));
}

template <class T>
HWY_INLINE T Entry(const std::byte* row, size_t index) {
  return reinterpret_cast<const T*>(row)[index];
}

template <class T>
HWY_INLINE T& Entry(std::byte* row, size_t index) {
  return reinterpret_cast<T*>(row)[index];
}

// Calls `fn` with the offset of each vector of a row that is not empty.
template <class T, class Fn>
HWY_INLINE void ForEachVector(size_t length, Fn fn) {
  size_t at = 0;
  HWY_UNROLL(1)
  do {
    fn(at);
    at += kVectorBytes;
  } while (at < length * sizeof(T));
}

// Unfused, since each step waits for the last and an addition is the quicker.
template <class T>
HWY_INLINE Vec<T> DotInLanes(const std::byte* x, const std::byte* y, size_t length) {
  Vec<T> sum = Splat<T>(0);
  ForEachVector<T>(length, [&](size_t at) HWY_ATTR { sum += Load<T>(x + at) * Load<T>(y + at); });
  return hn::SumOfLanes(Tag<T>(), sum);
}

template <class T>
double Dot(const std::byte* x, const std::byte* y, size_t length) {
  return hn::GetLane(DotInLanes<T>(x, y, length));
}

template <class T>
double Largest(const std::byte* x, size_t length) {
  Vec<T> largest = Splat<T>(0);
  Vec<T> poison = largest;
  ForEachVector<T>(length, [&](size_t at) HWY_ATTR {
    largest = hn::Max(largest, hn::Abs(Load<T>(x + at)));
    poison += Load<T>(x + at) * Splat<T>(0);
  });
  return hn::ReduceMax(Tag<T>(), largest) + hn::ReduceSum(Tag<T>(), poison);
}

template <class T>
void Mix(std::byte* out, double a, const std::byte* x, double b, const std::byte* y, size_t length) {
  ForEachVector<T>(length, [&](size_t at) HWY_ATTR {
    Store(Fma(Splat<T>(a), Load<T>(x + at), Splat<T>(b) * Load<T>(y + at)), out + at);
  });
}

template <class V>
HWY_INLINE void RotateVectors(std::byte* x, std::byte* y, V c, V s) {
  const V first = Load<hn::TFromV<V>>(x);
  const V second = Load<hn::TFromV<V>>(y);
  Store(Fma(c, first, s * second), x);
  Store(Fnma(s, first, c * second), y);
}

template <class T>
void Rotate(std::byte* x, std::byte* y, double c, double s, size_t length) {
  ForEachVector<T>(length, [&](size_t at) HWY_ATTR { RotateVectors(x + at, y + at, Splat<T>(c), Splat<T>(s)); });
}

template <class T>
void Reflect(Rows rows, size_t count, const std::byte* v, size_t length) {
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; ++i) {
    std::byte* const row = rows[i];
    const Vec<T> along = DotInLanes<T>(row, v, length);
    ForEachVector<T>(length,
                     [&](size_t at) HWY_ATTR { Store(Fnma(along, Load<T>(v + at), Load<T>(row + at)), row + at); });
  }
}

template <class T>
void Multiply(Rows c, Rows a, Rows b, size_t count, size_t depth, size_t length) {
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; ++i) {
    ForEachVector<T>(length, [&](size_t at) HWY_ATTR {
      Vec<T> sum = Splat<T>(0);
      HWY_UNROLL(1)
      for (size_t k = 0; k < depth; ++k) sum += hn::Set(Tag<T>(), Entry<T>(a[i], k)) * Load<T>(b[k] + at);
      Store(sum, c[i] + at);
    });
  }
}

template <class T>
void Narrow(std::byte* out, const double* x, double factor, size_t length) {
  HWY_UNROLL(1)
  for (size_t i = 0; i < length; i += kLanes<double>) {
    const Vec<double> wide = hn::Load(Tag<double>(), x + i) * Splat<double>(factor);
    if constexpr (sizeof(T) == sizeof(double)) {
      Store(wide, out + i * sizeof(T));
    } else {
      Store(hn::DemoteTo(hn::Rebind<T, Tag<double>>(), wide), out + i * sizeof(T));
    }
  }
}

}  // namespace laneops::HWY_NAMESPACE::spectral
HWY_AFTER_NAMESPACE();

#endif
