// How descriptors cross between JavaScript and C++: as numbers in one block of memory, which costs a small part of
// what Embind's value objects would. js/src/runtime.ts is the other end.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

#include "runtime/call.h"

namespace laneops {

// NaN stands for "none". JavaScript bounds every list, so a request always fits.
inline constexpr int kMailboxWords = 1024;
using Mailbox = std::array<double, kMailboxWords>;

// One operator call, read from
//   the number of operands, then for each:
//     the dtype asked for, its dtype, and unless that is none: address, storage, offset, shape, strides
//   the operator's parameters
// where shape, strides and parameters are lists: a length, then the items. Empty strides mean row-major.
class Request {
 public:
  explicit Request(const Mailbox& mailbox);
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;

  Planned Plan(const Context& context, const OpDef& op, std::initializer_list<Attr> attrs,
               bool in_place = false) const {
    Arg args[kMaxOperands];
    for (size_t slot = 0; slot < op.tensors.size(); ++slot) args[slot].spec = specs_[slot];
    return PlanCall(context, {op, {args, op.tensors.size()}, attrs, in_place});
  }
  Attr asked(int slot) const { return asked_[slot] ? Attr(*asked_[slot]) : Attr(); }
  template <class T = int64_t>
  Attr attr(int index) const {
    return parameter<T>(index) ? Attr(*parameter<T>(index)) : Attr();
  }

  template <class T>
  std::optional<T> parameter(int index) const {
    return Optional<T>(first_parameter_ + index);
  }
  bool flag(int index) const { return parameter<bool>(index).value_or(false); }
  DimSpan parameters_from(int index) const { return parameters_.subspan(index); }

 private:
  template <class T>
  std::optional<T> Optional(int position) const {
    const double word = mailbox_[position];
    return std::isnan(word) ? std::nullopt : std::optional(static_cast<T>(word));
  }
  int64_t ReadInteger();
  DimSpan ReadList();

  const Mailbox& mailbox_;
  int position_ = 0;
  std::array<int64_t, kMailboxWords> integers_;  // the items of lists, at their positions in the mailbox
  std::array<std::optional<TensorSpec>, kMaxOperands> specs_;
  std::array<std::optional<DType>, kMaxOperands> asked_;
  DimSpan parameters_;
  int first_parameter_ = 0;
};

// Writes the workspace size, then for each slot its dtype (none if it takes no part) and its shape.
void WriteReply(const Executor& executor, Mailbox& mailbox);

}  // namespace laneops
