#include "mailbox.h"

#include <limits>

namespace laneops {

Request::Request(const Mailbox& mailbox) : mailbox_(mailbox) {
  const int64_t operands = ReadInteger();
  for (int slot = 0; slot < operands; ++slot) {
    asked_[slot] = Optional<DType>(position_++);
    const std::optional<DType> dtype = Optional<DType>(position_++);
    if (!dtype) continue;
    TensorSpec& spec = specs_[slot].emplace();
    spec.dtype = *dtype;
    spec.data = reinterpret_cast<void*>(ReadInteger());
    spec.storage = ReadInteger();
    spec.offset = ReadInteger();
    spec.shape = ReadList();
    if (const DimSpan strides = ReadList(); !strides.empty()) spec.strides = strides.data();
  }
  first_parameter_ = position_ + 1;
  parameters_ = ReadList();
}

int64_t Request::ReadInteger() {
  // A parameter may be any number. The instruction saturates where a cast would be undefined.
  return __builtin_wasm_trunc_saturate_s_i64_f64(mailbox_[position_++]);
}

DimSpan Request::ReadList() {
  const auto length = static_cast<size_t>(ReadInteger());
  int64_t* const items = &integers_[position_];
  for (size_t i = 0; i < length; ++i) items[i] = ReadInteger();
  return {items, length};
}

void WriteReply(const Executor& executor, Mailbox& mailbox) {
  double* word = mailbox.data();
  *word++ = static_cast<double>(executor.workspace_size());
  for (int slot = 0; slot < kMaxOperands; ++slot) {
    const Operand operand = slot < std::ssize(executor.operands()) ? executor.operands()[slot] : Operand();
    *word++ = operand.present ? static_cast<double>(operand.dtype) : std::numeric_limits<double>::quiet_NaN();
    *word++ = operand.rank();
    for (const int64_t extent : operand.shape) *word++ = static_cast<double>(extent);
  }
}

}  // namespace laneops
