// Keeps the caller's floating-point mode out of the results.
#pragma once

#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace laneops {

// While it lives, this thread rounds to nearest, keeps subnormals and traps nothing. For a caller that has left the
// mode alone, it costs one read of a register.
class DefaultFloatMode {
 public:
  DefaultFloatMode() {
    if (differs()) Write(kDefault);
  }
  ~DefaultFloatMode() {
    if (differs()) Write(callers_);
  }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

 private:
  // <cfenv> knows nothing of flush-to-zero, and takes a hundred cycles to save the rest.
#if defined(__x86_64__)
  static constexpr uint64_t kDefault = _MM_MASK_MASK;
  static constexpr uint64_t kStatusFlags = _MM_EXCEPT_MASK;
  static uint64_t Read() { return _mm_getcsr(); }
  static void Write(uint64_t mode) { _mm_setcsr(static_cast<uint32_t>(mode)); }
#elif defined(__aarch64__)
  static constexpr uint64_t kDefault = 0;
  static constexpr uint64_t kStatusFlags = 0;
  static uint64_t Read() {
    uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void Write(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
  // WebAssembly has one mode.
  static constexpr uint64_t kDefault = 0;
  static constexpr uint64_t kStatusFlags = 0;
  static uint64_t Read() { return kDefault; }
  static void Write(uint64_t /*mode*/) {}
#endif

  bool differs() const { return (callers_ & ~kStatusFlags) != kDefault; }

  const uint64_t callers_ = Read();
};

}  // namespace laneops
