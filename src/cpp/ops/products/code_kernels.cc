#include "ops/products/code_kernels.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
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

constexpr bool kSplitsBytes = kByteProductBits > 0;

void Prepare(DotKind kind, const Query& query, DType codes, std::byte* prepared) {
  if (kind == DotKind::kFloats) return PrepareFloats(query, BitsOf(codes), prepared);
  if (kind == DotKind::kBits) {
    std::memcpy(prepared, query.values, RoundUp(query.depth, CodeKernels::kQueryMultiple) / 8);
    return;
  }
  if (kSplitsBytes && kind == DotKind::kExact && !IsPacked(codes)) return SplitBytes::Prepare(query, codes, prepared);
  (IsPacked(codes) ? IntegerSteps<4>::Prepare : IntegerSteps<8>::Prepare)(query, codes, prepared);
}

// WebAssembly has too few registers for a group.
constexpr size_t kQueryGroup = HWY_ARCH_WASM ? 1 : 4;

using DotsKernel = void (*)(const CodeRows& rows, DenseRows prepared, void* results);

template <int kBits>
DotsKernel IntegerDotsFor(DotKind kind, bool has_zero_points) {
  using Steps = IntegerSteps<kBits>;
  if (kind == DotKind::kExact) return kSplitsBytes && kBits == 8 ? SplitBytes::Dots : Steps::ExactDots;
  if (has_zero_points) return Steps::template ScaledDots<true>;
  return Steps::template ScaledDots<false>;
}

template <class Codes>
DotsKernel FloatDotsFor(size_t queries, bool has_zero_points) {
  if (kQueryGroup > 1 && queries > 1) return FloatDots<Codes, kQueryGroup, true>;
  return has_zero_points ? FloatDots<Codes, 1, true> : FloatDots<Codes, 1, false>;
}

void Dots(DotKind kind, const CodeRows& rows, DenseRows prepared, size_t queries, void* results) {
  const bool is_packed = IsPacked(rows.dtype);
  const bool has_zero_points = rows.zero_points != nullptr;
  DotsKernel kernel = BitDots;
  if (kind == DotKind::kFloats) {
    kernel = (is_packed ? FloatDotsFor<NibbleCodes> : FloatDotsFor<ByteCodes>)(queries, has_zero_points);
  } else if (kind != DotKind::kBits) {
    kernel = (is_packed ? IntegerDotsFor<4> : IntegerDotsFor<8>)(kind, has_zero_points);
  }
  kernel(rows, prepared, results);
}

constexpr CodeKernels kTable = {.step_bytes = std::max(kVectorBytes, kLeastSegment),
                                .panel_columns = kPanelColumns,
                                .query_group = kQueryGroup,
                                .most_float_queries = kQueryGroup == 1 ? 3 : 12,
                                .most_integer_queries = kHasCodeTiles ? 8 : SIZE_MAX,
                                .byte_product_bits = kByteProductBits,
                                .prepare = Prepare,
                                .dots = Dots,
                                .scale = ScaleResults,
                                .store = StoreResults,
                                .convert = kHasCodeTiles ? Convert<> : nullptr,
                                .tiles = kHasCodeTiles ? Tiles : nullptr};

}  // namespace
}  // namespace codes

const CodeKernels* CodeTable() { return &codes::kTable; }

}  // namespace laneops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
LANEOPS_EXPORT_KERNELS(CodeKernels, CodeTable)
#endif
