// Comparisons, extremes and choices. Flipping bits turns one order into another, so each size of integer has one
// kernel for both signs and both directions.
#if defined(LANEOPS_OPS_ELEMENTWISE_COMPARISON_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_OPS_ELEMENTWISE_COMPARISON_INL_H_
#undef LANEOPS_OPS_ELEMENTWISE_COMPARISON_INL_H_
#else
#define LANEOPS_OPS_ELEMENTWISE_COMPARISON_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "ops/elementwise/arithmetic-inl.h"
#include "simd/move-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

enum VariantFlag : Variant {
  kOpposite = 1,  // the reverse order, or the other truth value
  kUnsigned = 2,
};

// Gives numbers whose signed, rising order is the one that `variant` asks for. It is its own inverse.
template <class V>
HWY_INLINE V Reordered(Variant variant, V v) {
  using T = hn::TFromV<V>;
  using Bits = hwy::MakeUnsigned<T>;
  const hn::DFromV<V> d;
  const Bits reversal = hwy::IsFloat<T>() ? hwy::SignMask<T>() : hwy::LimitsMax<Bits>();
  const Bits bias = hwy::IsFloat<T>() ? 0 : hwy::SignMask<T>();
  const Bits flips = ((variant & kOpposite) != 0 ? reversal : 0) ^ ((variant & kUnsigned) != 0 ? bias : 0);
  return hn::Xor(v, hn::BitCast(d, hn::Set(hn::RebindToUnsigned<decltype(d)>(), flips)));
}

// NaN wins, and -0 is less than 0: in just those cases a plain minimum depends on the order of its arguments.
template <class V>
HWY_INLINE V Lesser(V a, V b) {
  if constexpr (!hwy::IsFloat<hn::TFromV<V>>()) {
    return hn::Min(a, b);
  } else if constexpr (HWY_ARCH_X86 || HWY_ARCH_WASM) {
    return hn::Or(hn::Min(a, b), hn::Min(b, a));
  } else {
    return hn::Or(hn::IfThenElse(hn::Lt(a, b), a, b), hn::IfThenElse(hn::Lt(b, a), b, a));
  }
}

struct Least {
  template <class V>
  static HWY_INLINE V Of(Variant variant, V a, V b) {
    return Reordered(variant, Lesser(Reordered(variant, a), Reordered(variant, b)));
  }
};

struct Clamped {
  template <class V>
  static HWY_INLINE V Of(Variant variant, V x, V low, V high) {
    const Variant sign = hwy::IsFloat<hn::TFromV<V>>() ? 0 : variant & kUnsigned;
    return Least::Of(sign, Least::Of(sign | kOpposite, x, low), high);
  }
};

// A relation is a struct with Holds(variant, a, b), which gives a mask.
struct IsEqual {
  template <class V>
  static HWY_INLINE auto Holds(Variant /*variant*/, V a, V b) {
    return hn::Eq(a, b);
  }
};

struct IsLess {
  template <class V>
  static HWY_INLINE auto Holds(Variant variant, V a, V b) {
    const Variant sign = hwy::IsFloat<hn::TFromV<V>>() ? 0 : variant & kUnsigned;
    return hn::Lt(Reordered(sign, a), Reordered(sign, b));
  }
};

// For floats, where NaN keeps this from being the opposite of IsLess.
struct IsAtLeast {
  template <class V>
  static HWY_INLINE auto Holds(Variant /*variant*/, V a, V b) {
    return hn::Ge(a, b);
  }
};

// The verdicts on as many pairs as a vector has lanes of kLaneBytes.
template <class Relation, size_t kLaneBytes, class T>
HWY_INLINE auto Verdicts(Variant variant, const T* a, const T* b) {
  const hn::ScalableTag<hwy::SignedFromSize<kLaneBytes>> d;
  constexpr size_t kCount = hn::MaxLanes(d);
  if constexpr (kCount == kNumbersOf<T>) {
    return hn::RebindMask(d, Relation::Holds(variant, LoadNumbers(a), LoadNumbers(b)));
  } else {
    const hn::RepartitionToWide<decltype(d)> wide;
    const auto first = Verdicts<Relation, 2 * kLaneBytes>(variant, a, b);
    const auto second = Verdicts<Relation, 2 * kLaneBytes>(variant, a + (kCount / 2), b + (kCount / 2));
    if constexpr (HWY_ARCH_WASM && kLaneBytes == 4) {
      // It has no saturating pack of 64-bit lanes.
      return hn::MaskFromVec(hn::ConcatEven(d, hn::BitCast(d, hn::VecFromMask(wide, second)),
                                            hn::BitCast(d, hn::VecFromMask(wide, first))));
    } else {
      return hn::OrderedDemote2MasksTo(d, wide, first, second);
    }
  }
}

template <class Relation, class T>
HWY_INLINE void Compare(Variant variant, int8_t* out, const T* a, const T* b) {
  const hn::ScalableTag<int8_t> d;
  const auto truths = hn::IfThenElseZero(Verdicts<Relation, 1>(variant, a, b), Constant(d, 1));
  StoreNumbers(hn::Xor(truths, hn::Set(d, static_cast<int8_t>(variant & kOpposite))), out);
}

template <class Relation, class T>
inline constexpr MapKernel kComparison = kZipKernel<kLanesOf<int8_t>, &Compare<Relation, T>>;

template <class T>
HWY_INLINE void CompareComplexes(Variant variant, int8_t* out, const Complex<T>* a, const Complex<T>* b) {
  const hn::ScalableTag<hwy::MakeUnsigned<T>> d;
  const hn::Rebind<uint8_t, decltype(d)> d_bytes;
  const Parts<T> x = LoadNumbers(a);
  const Parts<T> y = LoadNumbers(b);
  const auto truths =
      hn::IfThenElseZero(hn::RebindMask(d, hn::And(hn::Eq(x.re, y.re), hn::Eq(x.im, y.im))), Constant(d, 1));
  hn::StoreU(hn::TruncateTo(d_bytes, hn::Xor(truths, hn::Set(d, variant & kOpposite))), d_bytes,
             reinterpret_cast<uint8_t*>(out));
}

template <class T>
inline constexpr MapKernel kComplexEquality = kZipKernel<kLanesOf<T>, &CompareComplexes<T>>;

// Chooses among as many elements as `is_zero` has lanes, each of which is all ones or all zeros. Widening keeps that.
template <size_t kLaneBytes, class T, class V>
HWY_INLINE void Choose(V is_zero, T* out, const T* yes, const T* no) {
  const hn::DFromV<V> d;
  using Lane = hn::TFromV<V>;
  if constexpr (kLaneBytes == sizeof(T)) {
    const auto load = [](const T* from) HWY_ATTR { return LoadNumbers(reinterpret_cast<const Lane*>(from)); };
    StoreNumbers(hn::IfVecThenElse(is_zero, load(no), load(yes)), reinterpret_cast<Lane*>(out));
  } else {
    constexpr size_t kHalf = hn::MaxLanes(d) / 2;
    const hn::RepartitionToWide<decltype(d)> wide;
    Choose<2 * kLaneBytes>(hn::PromoteLowerTo(wide, is_zero), out, yes, no);
    Choose<2 * kLaneBytes>(hn::PromoteUpperTo(wide, is_zero), out + kHalf, yes + kHalf, no + kHalf);
  }
}

template <class T>
HWY_INLINE void Select(T* out, const int8_t* condition, const T* yes, const T* no) {
  if constexpr (sizeof(T) == sizeof(Complex<double>)) {
    // Each is a vector by itself.
    HWY_UNROLL(1)
    for (size_t i = 0; i < kLanesOf<int8_t>; ++i)
      Move<sizeof(T)>(reinterpret_cast<const std::byte*>((condition[i] != 0 ? yes : no) + i),
                      reinterpret_cast<std::byte*>(out + i));
  } else {
    const hn::ScalableTag<int8_t> d;
    // Knowing it for a mask, clang would widen it lane by lane.
    Choose<1>(Opaque(hn::VecFromMask(d, hn::Eq(LoadNumbers(condition), hn::Zero(d)))), out, yes, no);
  }
}

template <class T>
inline constexpr MapKernel kSelection = kZipKernel<kLanesOf<int8_t>, &Select<T>>;

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
