#include "ops/quantization/cann/nibbles.h"

#include <algorithm>

#include "core/arithmetic.h"

namespace laneops {
namespace {

constexpr int64_t kPerWord = 8;

}  // namespace

View AsNibbles(Check& check, const Operand& codes) {
  if (codes.dtype != kInt32) return codes;
  check.MinRank(codes, 1);
  if (!check.ok()) return codes;
  if (!codes.empty() && codes.shape.back() > 1 && codes.strides.back() != 1) {
    check.Fail("{} is int32 with strides {}; expected dense rows of int4 codes", {codes.name, codes.strides});
  }
  if ((Checked(std::max(codes.count(), codes.shape.back())) * kPerWord + Checked(codes.span()) * 2).overflowed()) {
    check.Fail("{} has shape {}, whose codes overflow int64; expected a smaller one", {codes.name, codes.shape});
  }
  if (!check.ok()) return codes;
  View nibbles = {kInt4, codes.shape, codes.strides};
  for (int64_t& stride : nibbles.strides) stride *= kPerWord;
  nibbles.shape.back() *= kPerWord;
  nibbles.strides.back() = 1;
  return nibbles;
}

View CheckCodesOutput(Check& check, const Call& call, int slot, const Operand& x) {
  const DType dtype = call.spec(slot) != nullptr ? call.spec(slot)->dtype : kInt8;
  const int64_t multiple = dtype == kInt32 ? kPerWord : (check.on_chip() ? ElementsPerByte(dtype) : 1);
  Dims shape = x.shape;
  if (multiple > 1 && (shape.empty() || shape.back() % multiple != 0)) {
    check.Fail("{} has shape {}; expected a multiple of {} last, for {} codes", {x.name, x.shape, multiple, dtype});
  } else if (dtype == kInt32) {
    shape.back() /= kPerWord;
  }
  return AsNibbles(check, check.Output(shape, dtype));
}

}  // namespace laneops
