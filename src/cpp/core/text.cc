#include "core/text.h"

#include <algorithm>
#include <charconv>

#include "core/inline_vector.h"

namespace laneops {

Text& Text::operator=(const Text& other) {
  if (this != &other) {
    size_ = 0;
    Put(other.view());
  }
  return *this;
}

void Text::Append(const char* pattern, FormatArgs values) {
  const FormatArg* next = values.begin();
  for (; *pattern != '\0'; ++pattern) {
    if (pattern[0] == '{' && pattern[1] == '}' && next != values.end()) {
      Show(*next++);
      ++pattern;
    } else {
      Put({pattern, 1});
    }
  }
}

void Text::Put(std::string_view text) {
  const size_t count = std::min(text.size(), kCapacity - size_);
  std::copy_n(text.begin(), count, chars_ + size_);
  size_ += count;
  chars_[size_] = '\0';
}

void Text::Show(const FormatArg& value) {
  switch (value.type_) {
    case FormatArg::Type::kCString:
      return Put(static_cast<const char*>(value.pointer_));
    case FormatArg::Type::kString:
      return Put({static_cast<const char*>(value.pointer_), static_cast<size_t>(value.number_)});
    case FormatArg::Type::kNumber:
      return ShowNumber(value.number_);
    case FormatArg::Type::kDTypeSet:
      return ShowSet(*static_cast<const DTypeSet*>(value.pointer_));
    case FormatArg::Type::kDType: {
      const char* name = NameOf(static_cast<DType>(value.number_));
      return name != nullptr ? Put(name) : Append("{} (unsupported)", {value.number_});
    }
    case FormatArg::Type::kDims: {
      const auto* dims = static_cast<const int64_t*>(value.pointer_);
      Put("[");
      for (int64_t i = 0; i < value.number_; ++i) Append(i == 0 ? "{}" : ", {}", {dims[i]});
      return Put("]");
    }
  }
}

void Text::ShowNumber(int64_t number) {
  char digits[20];
  Put({digits, std::to_chars(std::begin(digits), std::end(digits), number).ptr});
}

void Text::ShowSet(DTypeSet set) {
  InlineVector<DType, kDTypeCodes> members;
  for (int code = 0; code < kDTypeCodes; ++code) {
    if (set.Has(static_cast<DType>(code))) members.push_back(static_cast<DType>(code));
  }
  for (int i = 0; i < members.size(); ++i) {
    Put(ListSeparator(i, members.size()));
    Show(members[i]);
  }
}

}  // namespace laneops
