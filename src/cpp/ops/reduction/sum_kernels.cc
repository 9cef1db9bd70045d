#include "ops/reduction/sum_kernels.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduction/sum_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "simd/codecs-inl.h"
#include "simd/fold-inl.h"
#include "simd/planes-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace {

constexpr float kOverflowScale = 0x1p-64F;

template <class T>
struct SumOp {
  using Lane = T;
  static constexpr T kIdentity = 0;
  static constexpr bool kIsRare = !hwy::IsFloat<T>();

  template <class V>
  HWY_INLINE V Prepare(V values) const {
    return values;
  }

  template <class V>
  static HWY_INLINE V Combine(V a, V b) {
    return hn::Add(a, b);
  }
};

template <class T>
void Sum(const void* in, const FoldBlock& block, void* sums) {
  Folder<SumOp<T>>::Fold({}, in, block, sums);
}

template <class V>
HWY_INLINE auto WidenedBits(V halves) {
  return hn::PromoteTo(hn::Rebind<int32_t, hn::DFromV<V>>(), halves);
}

// Of floats, or of the bits of bfloat16s. With a factor of 1 it gives the plain sums of all but float32, where the
// product would show in the time.
template <class T, class In>
struct ScaledSumOp : SumOp<T> {
  static constexpr bool kIsRare = hwy::IsSame<In, float>();

  template <class V>
  HWY_INLINE auto Prepare(V values) const {
    const hn::Rebind<T, hn::DFromV<V>> d;
    if constexpr (hwy::IsFloat<In>()) {
      return hn::Mul(values, hn::Set(d, factor));
    } else {
      return hn::Mul(hn::BitCast(d, hn::ShiftLeft<16>(WidenedBits(values))), hn::Set(d, factor));
    }
  }

  T factor;
};

template <class T, class In>
HWY_NOINLINE void SumTimes(T factor, const void* in, const FoldBlock& block, void* sums) {
  Folder<ScaledSumOp<T, In>, In>::Fold({{}, factor}, in, block, sums);
}

template <class T, bool kScaled, class In = T>
void FloatSum(const void* in, const FoldBlock& block, void* sums) {
  if constexpr (!kScaled && hwy::IsSame<In, float>()) return Sum<float>(in, block, sums);
  SumTimes<T, In>(kScaled ? kOverflowScale : 1, in, block, sums);
}

// Knuth's two-sum finds what the addition lost, and Dekker's moves as much of that as fits back into the high word.
template <class T>
void AddSums(const FoldState& later, size_t count, const FoldState& words) {
  const hn::ScalableTag<T> d;
  ForEachResult<T>(count, [&, sums = later[0], high = words[0], low = words[1]](PlaneCursor<T> at) HWY_ATTR {
    const auto a = at[high];
    const auto b = at[sums];
    const auto sum = hn::Add(a, b);
    const auto b_part = hn::Sub(sum, a);
    const auto lost = hn::Add(hn::Sub(a, hn::Sub(sum, b_part)), hn::Sub(b, b_part));
    // An infinite sum has lost nothing, whatever the NaN that was just computed says.
    const auto rest = hn::IfThenElseZero(hn::Lt(hn::Abs(sum), hn::Inf(d)), hn::Add(lost, at[low]));
    const auto total = hn::Add(sum, rest);
    at.Store(total, high);
    at.Store(hn::Sub(rest, hn::Sub(total, sum)), low);
  });
}

// Whether a sum of -0s has kept its sign depends on the layout, so none does.
template <class V>
HWY_INLINE V Quotient(V sum, double divisor, double factor) {
  const hn::DFromV<V> d;
  using T = hn::TFromV<V>;
  const V quotient = hn::Div(hn::Add(sum, hn::Zero(d)), hn::Set(d, static_cast<T>(divisor)));
  return hn::Mul(quotient, hn::Set(d, static_cast<T>(factor)));
}

template <class T>
bool Divide(const void* sums, size_t count, double divisor, double factor, void* results) {
  return !AnyResult<T>(count, [&](PlaneCursor<T> at) HWY_ATTR {
    const auto result = Quotient(at[sums], divisor, factor);
    at.Store(result, results);
    return hn::IsNaN(hn::Sub(result, result));
  });
}

template <class T>
void DivideScaled(const void* sums, size_t count, double divisor, double factor, void* results) {
  const hn::ScalableTag<T> d;
  // Rounding may take the mean of the largest numbers just past them. A sum may well lie beyond.
  const auto largest = hn::Set(d, std::numeric_limits<T>::max() * (divisor > 1 ? kOverflowScale : 1));
  ForEachResult<T>(count, [&](PlaneCursor<T> at) HWY_ATTR {
    auto result = Quotient(at[sums], divisor, factor);
    result = hn::IfThenElse(hn::IsFinite(result), hn::Clamp(result, hn::Neg(largest), largest), result);
    result = hn::Mul(result, hn::Set(d, T{1 / kOverflowScale}));
    at.Store(hn::IfThenElse(hn::IsFinite(at[results]), at[results], result), results);
  });
}

template <class T>
constexpr SumKernels::OfType kKernelsOf = {
    .sum = &FloatSum<T, false>,
    .sum_scaled = &FloatSum<T, true>,
    .sums = {.identity = {0, 0}, .merge = &AddSums<T>},
    .divide = &Divide<T>,
    .divide_scaled = &DivideScaled<T>,
};

// Where the CPU cannot convert, the fields of a float16 are only moved to a float32's places. That divides every finite
// value by kFloat16Unit, exactly.
constexpr float kFloat16Unit = 0x1p112F;
constexpr int16_t kFloat16Exponent = 0x7C00;

struct Float16SumOp : SumOp<float> {
  template <class V>
  HWY_INLINE auto Prepare(V halves) const {
    const hn::Rebind<float, hn::DFromV<V>> d;
    if constexpr (kConvertsFloat16) {
      return hn::PromoteTo(d, hn::BitCast(hn::Rebind<hwy::float16_t, decltype(d)>(), halves));
    } else {
      const auto shifted = hn::ShiftLeft<13>(WidenedBits(halves));
      return hn::BitCast(d, hn::And(shifted, hn::Set(hn::DFromV<decltype(shifted)>(), fields)));
    }
  }

  int32_t fields;  // a variable, which V8 keeps in a register
};

// May say so of a short line that has none.
HWY_NOINLINE bool HasSpecials(const int16_t* in, size_t count) {
  const hn::ScalableTag<int16_t> d;
  constexpr size_t kStep = kLanesOf<int16_t>;
  if (count < 4 * kStep) return true;
  const auto all_set = Constant(d, kFloat16Exponent);
  const auto exponents = [&](size_t i) HWY_ATTR { return hn::And(hn::LoadU(d, in + i), all_set); };
  auto top = hn::Zero(d);
  ForEachPiece(count, 4 * kStep, [&](size_t i) HWY_ATTR {
    top = hn::Max(top, hn::Max(hn::Max(exponents(i), exponents(i + kStep)),
                               hn::Max(exponents(i + (2 * kStep)), exponents(i + (3 * kStep)))));
  });
  return !hn::AllFalse(d, hn::Eq(top, all_set));
}

// Adds the infinities and NaNs of a line to the sums, which are `step` apart.
HWY_INLINE void AddSpecials(const int16_t* in, size_t count, size_t step, float* sums) {
  constexpr int kFraction = 0x3FF;
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; ++i) {
    const int16_t bits = LoadUnaligned(in + i);
    if ((bits & kFloat16Exponent) != kFloat16Exponent) continue;
    sums[i * step] += (bits & kFraction) != 0 ? NAN : std::copysign(INFINITY, static_cast<float>(bits));
  }
}

void SumFloat16(const void* in, const FoldBlock& block, void* sums) {
  const hn::ScalableTag<int32_t> d_bits;
  const int32_t fields = hn::GetLane(Constant(d_bits, static_cast<int32_t>(0x8FFFE000)));
  Folder<Float16SumOp, int16_t>::Fold({{}, fields}, in, block, sums);
  if constexpr (kConvertsFloat16) return;
  const auto unit = Constant(hn::ScalableTag<float>(), kFloat16Unit);
  ForEachResult<float>(block.results(),
                       [&](PlaneCursor<float> at) HWY_ATTR { at.Store(hn::Mul(at[sums], unit), sums); });

  const auto* const halves = static_cast<const int16_t*>(in);
  const bool is_of_rows = block.layout == FoldBlock::Layout::kRows;
  const size_t length = is_of_rows ? block.depth : block.inner;
  const size_t lines = is_of_rows ? 1 : block.depth;
  const bool is_dense = (lines == 1 || block.depth_stride == block.Dense().depth_stride) &&
                        (block.outer == 1 || block.outer_stride == block.Dense().outer_stride);
  if (is_dense && !HasSpecials(halves, block.elements())) return;
  for (size_t slab = 0; slab < block.outer; ++slab) {
    for (size_t line = 0; line < lines; ++line) {
      const int16_t* const first = halves + (static_cast<ptrdiff_t>(slab) * block.outer_stride) +
                                   (static_cast<ptrdiff_t>(line) * block.depth_stride);
      if (!HasSpecials(first, length)) continue;
      AddSpecials(first, length, is_of_rows ? 0 : 1, static_cast<float*>(sums) + (slab * block.inner));
    }
  }
}

constexpr SumKernels::OfType InFloat32(FoldKernel sum, FoldKernel sum_scaled) {
  SumKernels::OfType kernels = kKernelsOf<float>;
  kernels.sum = sum;
  kernels.sum_scaled = sum_scaled;
  return kernels;
}

// The sums are widened where they lie, from the last.
void SumInt32(const void* in, const FoldBlock& block, void* sums) {
  Sum<int32_t>(in, block, sums);
  const hn::ScalableTag<int64_t> d;
  const hn::Rebind<int32_t, decltype(d)> d_narrow;
  const hn::Repartition<uint8_t, decltype(d)> d_bytes;
  HWY_UNROLL(1)
  for (size_t vector = ((block.results() - 1) / kLanesOf<int64_t>)+1; vector-- != 0;) {
    const size_t i = vector * kLanesOf<int64_t>;
    const auto wide = hn::PromoteTo(d, hn::LoadU(d_narrow, static_cast<const int32_t*>(sums) + i));
    hn::StoreU(hn::BitCast(d_bytes, wide), d_bytes, static_cast<uint8_t*>(sums) + (i * sizeof(int64_t)));
  }
}

void AddIntegerSums(const FoldState& later, size_t count, const FoldState& total) {
  Folder<SumOp<int64_t>>::Merge(later[0], count, total[0]);
}

}  // namespace

const SumKernels* SumTable() {
  static constexpr SumKernels kTable = {
      .float32 = kKernelsOf<float>,
      .float64 = kKernelsOf<double>,
      .float16 = InFloat32(&SumFloat16, nullptr),
      .bfloat16 = InFloat32(&FloatSum<float, false, int16_t>, &FloatSum<float, true, int16_t>),
      .sum_int32 = &SumInt32,
      .sum_int64 = &Sum<int64_t>,
      .integer_sums = {.identity = {0, 0}, .merge = &AddIntegerSums},
  };
  return &kTable;
}

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(SumKernels, SumTable)
#endif
