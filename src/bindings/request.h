// How calls cross between JavaScript and C++: as numbers in one buffer, which costs a small part of what Embind's value
// objects would. js/src/backend/request.ts is the other end.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/call.h"

namespace laneops {

// Holds the bits of a double.
using Word = int64_t;

// A list is its length, or -1 if it is absent, and then its items.
//   tensor     its dtype, or -1 if it is absent and nothing follows; weakness, address, storage, offset, then the lists
//              of its shape and its strides
//   attribute  a list. A scalar's holds its dtype and the two halves of its 64 bits
// What is read points into the buffer, whose lists are turned to integers in place.
class RequestReader {
 public:
  explicit RequestReader(Word* words) : next_(words) {}

  int64_t Integer();
  Arg Tensor();
  // One for each attribute of `op`.
  void Attributes(const OpDef& op, std::span<Attr, kMaxAttrs> attrs);

 private:
  DimSpan List(int64_t length);
  Attr Attribute(AttrParam::Type type);

  Word* next_;
};

// Writes the workspace size; the cut's flags, least iterations and list of axes; then for each slot its dtype, or -1 if
// it takes no part and nothing follows, its first axis in the cut, and the list of its shape.
void WriteReply(const Executor& executor, Word* words);

}  // namespace laneops
