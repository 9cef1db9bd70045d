#include "loops/rows/spread_kernels.h"

#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "loops/rows/spread_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "simd/fma-inl.h"
#include "simd/map-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

enum class Arithmetic { kAdd, kMultiply, kDivide, kMultiplyAdd };

template <Arithmetic kOp, class V>
HWY_INLINE V Apply(V x, V a, V b) {
  if constexpr (kOp == Arithmetic::kAdd) return hn::Add(x, a);
  if constexpr (kOp == Arithmetic::kMultiply) return hn::Mul(x, a);
  if constexpr (kOp == Arithmetic::kDivide) return hn::Div(x, a);
  return Fma(x, a, b);
}

// `count` is at least a vector. The last, which overlaps the one before it, is read before anything is written.
template <class T, class Fn>
HWY_INLINE void Line(const T* in, size_t count, T* out, Fn fn) {
  const hn::ScalableTag<T> d;
  constexpr size_t kLanes = kLanesOf<T>;
  const auto result = [&](size_t i) HWY_ATTR { return fn(hn::LoadU(d, in + i), i); };
  const size_t last = count - kLanes;
  const auto end = result(last);
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + kLanes < last; i += 2 * kLanes) {
    const auto second = result(i + kLanes);
    hn::StoreU(result(i), d, out + i);
    hn::StoreU(second, d, out + i + kLanes);
  }
  if (i < last) hn::StoreU(result(i), d, out + i);
  hn::StoreU(end, d, out + last);
}

// A line shorter than a vector. `step` is 1 if each element has its own `a` and `b`, and else 0.
template <Arithmetic kOp, class T>
HWY_INLINE void ShortLine(const T* in, size_t count, const T* a, const T* b, size_t step, T* out) {
  if constexpr (HWY_MAX_BYTES > 16) {
    const hn::ScalableTag<T> d;
    const auto load = [&](const T* numbers) HWY_ATTR {
      return step == 0 ? hn::Set(d, LoadUnaligned(numbers)) : hn::LoadN(d, numbers, count);
    };
    hn::StoreN(Apply<kOp>(hn::LoadN(d, in, count), load(a), load(b)), d, out, count);
  } else {
    const hn::CappedTag<T, 1> d;
    HWY_UNROLL(1)
    for (size_t i = 0; i < count; ++i, a += step, b += step) {
      hn::StoreU(Apply<kOp>(hn::LoadU(d, in + i), hn::LoadU(d, a), hn::LoadU(d, b)), d, out + i);
    }
  }
}

template <Arithmetic kOp, class T>
void Spread(const void* in, const FoldBlock& shape, const void* first_numbers, const void* second_numbers, void* out) {
  const hn::ScalableTag<T> d;
  using V = hn::Vec<decltype(d)>;
  const FoldBlock block = shape;  // which the stores cannot be taken to change
  const auto* from = static_cast<const T*>(in);
  const auto* a = static_cast<const T*>(first_numbers);
  const auto* b = kOp == Arithmetic::kMultiplyAdd ? static_cast<const T*>(second_numbers) : a;
  auto* to = static_cast<T*>(out);
  const bool is_of_rows = block.layout == FoldBlock::Layout::kRows;
  const size_t length = is_of_rows ? block.depth : block.inner;
  if (is_of_rows && length >= kLanesOf<T>) {
    HWY_UNROLL(1)
    for (size_t row = 0; row < block.outer; ++row, to += length) {
      const V row_a = hn::Set(d, LoadUnaligned(a + row));
      const V row_b = hn::Set(d, LoadUnaligned(b + row));
      Line(from + (static_cast<ptrdiff_t>(row) * block.outer_stride), length, to,
           [&](V x, size_t /*i*/) HWY_ATTR { return Apply<kOp>(x, row_a, row_b); });
    }
    return;
  }
  const ptrdiff_t lines = is_of_rows ? 1 : static_cast<ptrdiff_t>(block.depth);
  HWY_UNROLL(1)
  for (size_t slab = 0; slab < block.outer; ++slab, a += block.inner, b += block.inner) {
    HWY_UNROLL(1)
    for (ptrdiff_t line = 0; line < lines; ++line, to += length) {
      const T* const first = from + (static_cast<ptrdiff_t>(slab) * block.outer_stride) + (line * block.depth_stride);
      if (length < kLanesOf<T>) {
        ShortLine<kOp>(first, length, a, b, is_of_rows ? 0 : 1, to);
      } else {
        Line(first, length, to,
             [&](V x, size_t i) HWY_ATTR { return Apply<kOp>(x, hn::LoadU(d, a + i), hn::LoadU(d, b + i)); });
      }
    }
  }
}

template <Arithmetic kOp, class T>
void Affine(const void* in, const FoldBlock& shape, const void* a, const void* b, const void* weight, const void* bias,
            void* out) {
  const hn::ScalableTag<T> d;
  using V = hn::Vec<decltype(d)>;
  static_assert(kLanesOf<T> <= kLeastAffineRow);
  const FoldBlock block = shape;  // which the stores cannot be taken to change
  const auto* const weights = static_cast<const T*>(weight);
  const auto* const biases = kOp == Arithmetic::kMultiplyAdd ? static_cast<const T*>(bias) : weights;
  HWY_UNROLL(1)
  for (size_t row = 0; row < block.outer; ++row) {
    const V row_a = hn::Set(d, static_cast<const T*>(a)[row]);
    const V row_b = hn::Set(d, static_cast<const T*>(b)[row]);
    Line(static_cast<const T*>(in) + (static_cast<ptrdiff_t>(row) * block.outer_stride), block.depth,
         static_cast<T*>(out) + (row * block.depth), [&](V x, size_t i) HWY_ATTR {
           return Apply<kOp>(Apply<kOp>(x, row_a, row_b), hn::LoadU(d, weights + i), hn::LoadU(d, biases + i));
         });
  }
}

template <class T>
constexpr SpreadKernels::OfType kKernelsOf = {
    .add = &Spread<Arithmetic::kAdd, T>,
    .multiply = &Spread<Arithmetic::kMultiply, T>,
    .divide = &Spread<Arithmetic::kDivide, T>,
    .multiply_add = &Spread<Arithmetic::kMultiplyAdd, T>,
    .multiply_and_weigh = HWY_ARCH_WASM ? nullptr : &Affine<Arithmetic::kMultiply, T>,
    .affine = HWY_ARCH_WASM ? nullptr : &Affine<Arithmetic::kMultiplyAdd, T>,
};

}  // namespace

const SpreadKernels* SpreadTable() {
  static constexpr SpreadKernels kTable = {.float32 = kKernelsOf<float>, .float64 = kKernelsOf<double>};
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(SpreadKernels, SpreadTable)
#endif
