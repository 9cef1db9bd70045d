#include "ops/products/code_kernels.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/products/code_kernels.cc"
#include "hwy/foreach_target.h"
// These must follow foreach_target.h.
#include "hwy/highway.h"
#include "ops/products/code_dots-inl.h"
#include "ops/products/code_tiles-inl.h"
#include "simd/target.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE {
namespace codes {
namespace {

void Prepare(DotKind kind, const Query& query, DType codes, std::byte* prepared) {
  if (kind == DotKind::kFloats) return PrepareFloats(query, BitsOf(codes), prepared);
  if (kind == DotKind::kBits) {
    std::memcpy(prepared, query.values, RoundUp<size_t>(query.depth, 64) / 8);
    return;
  }
  (IsPacked(codes) ? IntegerSteps<4>::Prepare : IntegerSteps<8>::Prepare)(query, codes, prepared);
}

using DotsKernel = void (*)(const CodeRows& rows, const std::byte* prepared, void* results);

template <int kBits>
DotsKernel IntegerDotsFor(DotKind kind, bool has_zero_points) {
  using Steps = IntegerSteps<kBits>;
  if (kind == DotKind::kExact) return Steps::ExactDots;
  return has_zero_points ? Steps::template ScaledDots<true> : Steps::template ScaledDots<false>;
}

DotsKernel DotsFor(DotKind kind, DType codes, bool has_zero_points) {
  if (kind == DotKind::kBits) return BitDots;
  if (kind != DotKind::kFloats) return (IsPacked(codes) ? IntegerDotsFor<4> : IntegerDotsFor<8>)(kind, has_zero_points);
  if (IsPacked(codes)) return has_zero_points ? FloatDots<NibbleCodes, true> : FloatDots<NibbleCodes, false>;
  if (codes == kUint8) return FloatDots<ByteCodes<uint8_t>, true>;
  return has_zero_points ? FloatDots<ByteCodes<int8_t>, true> : FloatDots<ByteCodes<int8_t>, false>;
}

void Dots(DotKind kind, const CodeRows& rows, const std::byte* prepared, void* results) {
  DotsFor(kind, rows.dtype, rows.zero_points != nullptr)(rows, prepared, results);
}

constexpr CodeKernels kTable = {.step_bytes = std::max(kVectorBytes, kLeastSegment),
                                .panel_columns = kPanelColumns,
                                .byte_product_bits = kByteProductBits,
                                .prepare = Prepare,
                                .dots = Dots,
                                .scale = ScaleResults,
                                .store = StoreResults,
                                .convert = Convert,
                                .tiles = Tiles};

}  // namespace
}  // namespace codes

const CodeKernels* CodeTable() { return &codes::kTable; }

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(CodeKernels, CodeTable)
#endif
