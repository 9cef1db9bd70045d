// The keys of ops/reduction/key_order.h, in vectors.
#if defined(LANEOPS_OPS_REDUCTION_KEYS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_OPS_REDUCTION_KEYS_INL_H_
#undef LANEOPS_OPS_REDUCTION_KEYS_INL_H_
#else
#define LANEOPS_OPS_REDUCTION_KEYS_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "ops/reduction/key_order.h"
#include "simd/fold-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

template <class T>
struct KeyOp {
  using Lane = T;
  static constexpr T kIdentity = hwy::LimitsMin<T>();

  explicit KeyOp(const KeyOrder& order)
      : if_negative(static_cast<T>(order.if_negative)),
        flip(static_cast<T>(order.flip)),
        bias(static_cast<T>(order.bias)) {}

  template <class V>
  HWY_INLINE V Prepare(V bits) const {
    const hn::DFromV<V> d;
    return hn::Sub(hn::Xor(MirrorNegatives(bits), hn::Set(d, flip)), hn::Set(d, bias));
  }

  template <class V>
  static HWY_INLINE V Combine(V a, V b) {
    // Highway takes a 64-bit maximum lane by lane in WebAssembly.
    return HWY_ARCH_WASM && sizeof(T) == 8 ? hn::IfThenElse(hn::Gt(a, b), a, b) : hn::Max(a, b);
  }

  template <class V>
  HWY_INLINE V MirrorNegatives(V bits) const {
    return hn::Xor(bits, hn::And(hn::BroadcastSignBit(bits), hn::Set(hn::DFromV<V>(), if_negative)));
  }

  template <class V>
  HWY_INLINE V ValueOf(V key) const {
    const hn::DFromV<V> d;
    return MirrorNegatives(hn::Xor(hn::Add(key, hn::Set(d, bias)), hn::Set(d, flip)));
  }

  // The least key of an equal element. Only floats have a bias, and theirs is odd.
  template <class V>
  HWY_INLINE V RankOf(V key) const {
    const hn::DFromV<V> d;
    const V first_nan = hn::Set(d, hwy::LimitsMax<T>() - (bias > 0 ? (2 * bias) - 1 : 0));
    const V first_number = hn::Set(d, hwy::LimitsMin<T>() - (bias < 0 ? 2 * bias : 0));
    const V lowered = hn::Sub(key, hn::IfThenElseZero(hn::Eq(key, hn::Set(d, -bias)), hn::Set(d, bias & 1)));
    return hn::IfThenElse(hn::Gt(key, first_nan), first_nan,
                          hn::IfThenElse(hn::Lt(key, first_number), hn::Set(d, hwy::LimitsMin<T>()), lowered));
  }

  T if_negative;
  T flip;
  T bias;
};

// The elements that one branch decides on: a row of a few classes then takes no wrong guess.
constexpr size_t kStretch = 64;

// Bit i says whether element i has a key of at least `least`. `count` is at most kStretch, and `before` more elements
// may be read ahead of `in`.
template <class T>
HWY_INLINE uint64_t Reaching(KeyOp<T> op, const T* in, size_t count, size_t before, T least) {
  const hn::ScalableTag<T> d;
  constexpr size_t kLanes = kLanesOf<T>;
  const auto below = [&](auto bits)
                         HWY_ATTR { return hn::BitsFromMask(d, hn::Lt(op.Prepare(bits), hn::Set(d, least))); };
  uint64_t found = 0;
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + kLanes <= count; i += kLanes) found |= below(hn::LoadU(d, in + i)) << i;
  if (i != count) {
    found |= before + count < kLanes ? below(LoadFew(d, in, count))
                                     : below(hn::LoadU(d, in + count - kLanes)) >> (i + kLanes - count) << i;
  }
  return ~found & (~uint64_t{0} >> (kStretch - count));
}

// Passes over elements from `first` on whose keys are all below `least`, a few vectors at a time. Returns where it
// stopped, which is at most `end`.
template <class T>
HWY_INLINE size_t SkipBelow(KeyOp<T> op, const T* in, size_t first, size_t end, T least) {
  const hn::ScalableTag<T> d;
  constexpr size_t kLanes = kLanesOf<T>;
  const auto bound = hn::Set(d, least);
  const auto pair = [&](const T* from) HWY_ATTR {
    return op.Combine(op.Prepare(hn::LoadU(d, from)), op.Prepare(hn::LoadU(d, from + kLanes)));
  };
  HWY_UNROLL(1)
  for (; first + (4 * kLanes) <= end; first += 4 * kLanes) {
    if (!hn::AllTrue(d, hn::Lt(op.Combine(pair(in + first), pair(in + first + (2 * kLanes))), bound))) break;
  }
  return first;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
