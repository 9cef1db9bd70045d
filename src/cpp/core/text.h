// Messages, formatted without allocating: one must still be possible when memory has run out.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "core/dtype.h"
#include "core/view.h"

namespace laneops {

class Text;

// A value that a message can show.
class FormatArg {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  FormatArg(const char* text) : type_(Type::kCString), pointer_(text) {}
  FormatArg(std::string_view text) : type_(Type::kString), pointer_(text.data()), number_(std::ssize(text)) {}
  template <std::integral T>
  FormatArg(T number) : type_(Type::kNumber), number_(static_cast<int64_t>(number)) {}
  FormatArg(DType dtype) : type_(Type::kDType), number_(static_cast<int64_t>(dtype)) {}
  FormatArg(const DTypeSet& set) : type_(Type::kDTypeSet), pointer_(&set) {}
  FormatArg(DimSpan dims) : type_(Type::kDims), pointer_(dims.data()), number_(std::ssize(dims)) {}
  FormatArg(const Dims& dims) : type_(Type::kDims), pointer_(dims.data()), number_(dims.size()) {}
  // NOLINTEND(google-explicit-constructor)

 private:
  friend class Text;
  enum class Type : uint8_t { kCString, kString, kNumber, kDType, kDTypeSet, kDims };

  Type type_;
  const void* pointer_ = nullptr;
  int64_t number_ = 0;
};

using FormatArgs = std::initializer_list<FormatArg>;

// What comes before an item of a list such as "a, b or c".
constexpr const char* ListSeparator(size_t index, size_t count) {
  return index == 0 ? "" : (index + 1 < count ? ", " : " or ");
}

// A line of bounded length; what does not fit is dropped.
class Text {
 public:
  Text() { chars_[0] = '\0'; }
  Text(const Text& other) : Text() { Put(other.view()); }
  Text& operator=(const Text& other);
  ~Text() = default;

  // Appends `pattern` with each "{}" replaced by the next value.
  void Append(const char* pattern, FormatArgs values = {});

  const char* c_str() const { return chars_; }
  std::string_view view() const { return {chars_, size_}; }

 private:
  static constexpr size_t kCapacity = 767;

  void Put(std::string_view text);
  void Show(const FormatArg& value);
  void ShowNumber(int64_t number);
  void ShowSet(DTypeSet set);

  size_t size_ = 0;
  char chars_[kCapacity + 1];
};

}  // namespace laneops
