// Numbers and vectors at any address.
#if defined(LANEOPS_LOOPS_GEMM_UNALIGNED_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LOOPS_GEMM_UNALIGNED_INL_H_
#undef LANEOPS_LOOPS_GEMM_UNALIGNED_INL_H_
#else
#define LANEOPS_LOOPS_GEMM_UNALIGNED_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
HWY_INLINE T Read(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <class T>
HWY_INLINE void Write(T value, std::byte* to) {
  std::memcpy(to, &value, sizeof(T));
}

template <class D>
HWY_INLINE hn::Vec<D> ReadVector(D d, const std::byte* from) {
  return hn::BitCast(d, hn::LoadU(hn::Repartition<uint8_t, D>(), reinterpret_cast<const uint8_t*>(from)));
}

template <class V>
HWY_INLINE void WriteVector(V v, std::byte* to) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> d;
  hn::StoreU(hn::BitCast(d, v), d, reinterpret_cast<uint8_t*>(to));
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
