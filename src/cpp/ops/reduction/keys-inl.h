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
  static constexpr bool kIsRare = sizeof(T) != 4;

  explicit KeyOp(const KeyOrder& order)
      : if_negative(static_cast<T>(order.if_negative)),
        flip(static_cast<T>(order.flip)),
        bias(static_cast<T>(order.bias)) {}

  template <class V>
  HWY_INLINE V Prepare(V bits) const {
    const hn::DFromV<V> d;
    if constexpr (sizeof(T) == 1) return hn::Xor(bits, hn::Set(d, flip));  // no float is folded as bytes
    return hn::Sub(hn::Xor(MirrorNegatives(bits), hn::Set(d, flip)), hn::Set(d, bias));
  }

  template <class V>
  static HWY_INLINE V Combine(V a, V b) {
    // Highway takes a 64-bit maximum lane by lane in WebAssembly.
    return HWY_ARCH_WASM && sizeof(T) == 8 ? hn::IfThenElse(hn::Gt(a, b), a, b) : hn::Max(a, b);
  }

  template <class V>
  HWY_INLINE V MirrorNegatives(V bits) const {
    const hn::DFromV<V> d;
    // V8 has no quick arithmetic shift of 64 bits.
    const V signs = HWY_ARCH_WASM && sizeof(T) == 8 ? hn::VecFromMask(d, hn::Lt(bits, hn::Set(d, zero)))
                                                    : hn::BroadcastSignBit(bits);
    return hn::Xor(bits, hn::And(signs, hn::Set(d, if_negative)));
  }

  template <class V>
  HWY_INLINE V ValueOf(V key) const {
    const hn::DFromV<V> d;
    if constexpr (sizeof(T) == 1) return Prepare(key);
    return MirrorNegatives(hn::Xor(hn::Add(key, hn::Set(d, bias)), hn::Set(d, flip)));
  }

  HWY_INLINE T TopRank() const { return hwy::LimitsMax<T>() - (bias > 0 ? (2 * bias) - 1 : 0); }

  // The least key of an equal element. Only floats have a bias, and theirs is odd.
  template <class V>
  HWY_INLINE V RankOf(V key) const {
    const hn::DFromV<V> d;
    const V first_nan = hn::Set(d, TopRank());
    const V first_number = hn::Set(d, hwy::LimitsMin<T>() - (bias < 0 ? 2 * bias : 0));
    const V lowered = hn::Sub(key, hn::IfThenElseZero(hn::Eq(key, hn::Set(d, -bias)), hn::Set(d, bias & 1)));
    return hn::IfThenElse(hn::Gt(key, first_nan), first_nan,
                          hn::IfThenElse(hn::Lt(key, first_number), hn::Set(d, hwy::LimitsMin<T>()), lowered));
  }

  T if_negative;
  T flip;
  T bias;
  T zero = hn::GetLane(Constant(hn::ScalableTag<T>(), 0));
};

// The elements that one branch decides on: a row of a few classes then takes no wrong guess.
constexpr size_t kStretch = 64;

// Bit i says whether element i passes `test`, which gives a vector's mask. `count` is from 1 to kStretch.
template <class T, class Test>
HWY_INLINE uint64_t Passing(const T* in, size_t count, Test test) {
  const hn::ScalableTag<T> d;
  constexpr size_t kLanes = kLanesOf<T>;
  if (count < kLanes) return hn::BitsFromMask(d, test(LoadFew(d, in, count))) & ((uint64_t{1} << count) - 1);
  uint64_t found = 0;
  if constexpr (kLanes == 4 && sizeof(T) == 4) {
    // Narrow vectors are packed first, and leave together.
    if (count >= 4 * kLanes) {
      const hn::Repartition<int16_t, decltype(d)> d_halves;
      const hn::Repartition<int8_t, decltype(d)> d_bytes;
      const auto lanes = [&](size_t i) HWY_ATTR { return hn::VecFromMask(d, test(hn::LoadU(d, in + i))); };
      const auto pair = [&](size_t i) HWY_ATTR { return hn::OrderedDemote2To(d_halves, lanes(i), lanes(i + kLanes)); };
      ForEachPiece(count, 4 * kLanes, [&](size_t i) HWY_ATTR {
        const auto bytes = hn::OrderedDemote2To(d_bytes, pair(i), pair(i + (2 * kLanes)));
        found |= hn::BitsFromMask(d_bytes, hn::MaskFromVec(bytes)) << i;
      });
      return found;
    }
  }
  ForEachPiece(count, kLanes,
               [&](size_t i) HWY_ATTR { found |= hn::BitsFromMask(d, test(hn::LoadU(d, in + i))) << i; });
  return found;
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
