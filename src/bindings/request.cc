#include "request.h"

#include <bit>

namespace laneops {

int64_t RequestReader::Integer() { return static_cast<int64_t>(std::bit_cast<double>(*next_++)); }

DimSpan RequestReader::List(int64_t length) {
  Word* const items = next_;
  for (int64_t i = 0; i < length; ++i) items[i] = Integer();
  return {items, next_};
}

Arg RequestReader::Tensor() {
  Arg arg;
  const int64_t dtype = Integer();
  if (dtype < 0) return arg;
  TensorSpec& spec = arg.spec.emplace();
  spec.dtype = static_cast<DType>(dtype);
  const int64_t weakness = Integer();
  spec.weakness = {(weakness & 1) != 0, (weakness & 2) != 0, (weakness & 4) != 0, static_cast<uint8_t>(weakness >> 3)};
  spec.data = reinterpret_cast<void*>(Integer());
  spec.storage = Integer();
  spec.offset = Integer();
  spec.shape = List(Integer());
  if (const DimSpan strides = List(Integer()); !strides.empty()) spec.strides = strides.data();
  return arg;
}

Attr RequestReader::Attribute(AttrParam::Type type) {
  const int64_t length = Integer();
  if (length < 0) return {};
  if (type == AttrParam::Type::kNumber) return std::bit_cast<double>(*next_++);
  const DimSpan items = List(length);
  if (type == AttrParam::Type::kIntegers) return items;
  if (type != AttrParam::Type::kScalar) return items[0];
  const uint64_t bits = static_cast<uint64_t>(items[1]) | static_cast<uint64_t>(items[2]) << 32;
  return Scalar::FromBytes(static_cast<DType>(items[0]), &bits);
}

void RequestReader::Attributes(const OpDef& op, std::span<Attr, kMaxAttrs> attrs) {
  for (size_t i = 0; i < op.attrs.size(); ++i) attrs[i] = Attribute(op.attrs[i].type);
}

void WriteReply(const Executor& executor, Word* words) {
  const auto put = [&](int64_t number) { *words++ = std::bit_cast<Word>(static_cast<double>(number)); };
  const auto put_list = [&](const Dims& list) {
    put(list.size());
    for (const int64_t item : list) put(item);
  };
  const Cut& cut = executor.cut();
  put(static_cast<int64_t>(executor.workspace_size()));
  put((cut.is_elementwise() ? 1 : 0) | (cut.needs_contiguous() ? 2 : 0));
  put(cut.least_iterations());
  put_list(cut.shape());
  int slot = 0;
  for (const Operand& operand : executor.operands()) {
    put(operand.present ? static_cast<int64_t>(operand.dtype) : -1);
    if (operand.present) {
      put(cut.FirstAxis(slot, operand.rank()));
      put_list(operand.shape);
    }
    ++slot;
  }
}

}  // namespace laneops
