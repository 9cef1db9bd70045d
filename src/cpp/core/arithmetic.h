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

// An int64 that remembers whether any step on the way to it overflowed.
class Checked {
 public:
  constexpr Checked(int64_t value) : value_(value) {}  // NOLINT(google-explicit-constructor)

  constexpr bool overflowed() const { return overflowed_; }
  // The largest int64 after an overflow.
  constexpr int64_t value() const { return overflowed_ ? std::numeric_limits<int64_t>::max() : value_; }

  constexpr Checked& operator+=(Checked other) {
    overflowed_ |= __builtin_add_overflow(value_, other.value_, &value_) || other.overflowed_;
    return *this;
  }
  constexpr Checked& operator*=(Checked other) {
    overflowed_ |= MultiplyOverflows(value_, other.value_, value_) || other.overflowed_;
    return *this;
  }
  friend constexpr Checked operator+(Checked a, Checked b) { return a += b; }
  friend constexpr Checked operator*(Checked a, Checked b) { return a *= b; }

 private:
  // WebAssembly checks a 64-bit product by a library call, which factors of 32 bits need not pay for.
  static constexpr bool MultiplyOverflows(int64_t a, int64_t b, int64_t& product) {
    if (a != static_cast<int32_t>(a) || b != static_cast<int32_t>(b)) return __builtin_mul_overflow(a, b, &product);
    product = a * b;
    return false;
  }

  int64_t value_;
  bool overflowed_ = false;
};

}  // namespace laneops
