// Size arithmetic, checked where a caller's numbers take part.
#pragma once

#include <cstdint>
#include <limits>

namespace laneops {

template <class T>
constexpr T CeilDiv(T value, T divisor) {
  return (value / divisor) + (value % divisor != 0 ? 1 : 0);
}

template <class T>
constexpr T RoundUp(T value, T multiple) {
  return CeilDiv(value, multiple) * multiple;
}

// For a short function that is called from many places, where each copy would add to the download.
#ifdef __wasm__
#define LANEOPS_ONE_COPY [[gnu::noinline]]
#else
#define LANEOPS_ONE_COPY
#endif

// An int64 that remembers whether any step on the way to it overflowed. The lowest int64 stands for that.
class Checked {
 public:
  constexpr Checked(int64_t value) : value_(value) {}  // NOLINT(google-explicit-constructor)

  constexpr bool overflowed() const { return value_ == kOverflow; }
  // The largest int64 after an overflow.
  constexpr int64_t value() const { return overflowed() ? std::numeric_limits<int64_t>::max() : value_; }

  constexpr Checked& operator+=(Checked other) { return *this = *this + other; }
  constexpr Checked& operator*=(Checked other) { return *this = *this * other; }
  LANEOPS_ONE_COPY friend constexpr Checked operator+(Checked a, Checked b) {
    int64_t sum = 0;
    return a.overflowed() || b.overflowed() || __builtin_add_overflow(a.value_, b.value_, &sum) ? kOverflow : sum;
  }
  LANEOPS_ONE_COPY friend constexpr Checked operator*(Checked a, Checked b) {
    // WebAssembly checks a 64-bit product by a library call, which factors of 32 bits need not pay for.
    if (a.value_ == static_cast<int32_t>(a.value_) && b.value_ == static_cast<int32_t>(b.value_))
      return a.value_ * b.value_;
    int64_t product = 0;
    return a.overflowed() || b.overflowed() || __builtin_mul_overflow(a.value_, b.value_, &product) ? kOverflow
                                                                                                    : product;
  }

 private:
  static constexpr int64_t kOverflow = std::numeric_limits<int64_t>::min();

  int64_t value_;
};

}  // namespace laneops
