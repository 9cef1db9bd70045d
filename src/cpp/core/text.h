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
class Shown {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Shown(const char* text) : kind_(Kind::kCString), pointer_(text) {}
  Shown(std::string_view text) : kind_(Kind::kString), pointer_(text.data()), number_(std::ssize(text)) {}
  template <std::integral T>
  Shown(T number) : kind_(Kind::kNumber), number_(static_cast<int64_t>(number)) {}
  Shown(DType dtype) : kind_(Kind::kDType), number_(static_cast<int64_t>(dtype)) {}
  Shown(const DTypeSet& set) : kind_(Kind::kDTypeSet), pointer_(&set) {}
  Shown(DimSpan dims) : kind_(Kind::kDims), pointer_(dims.data()), number_(std::ssize(dims)) {}
  Shown(const Dims& dims) : kind_(Kind::kDims), pointer_(dims.data()), number_(dims.size()) {}
  // NOLINTEND(google-explicit-constructor)

 private:
  friend class Text;
  enum class Kind : uint8_t { kCString, kString, kNumber, kDType, kDTypeSet, kDims };

  Kind kind_;
  const void* pointer_ = nullptr;
  int64_t number_ = 0;
};

using ShownList = std::initializer_list<Shown>;

// A line of bounded length; what does not fit is dropped.
class Text {
 public:
  Text() { chars_[0] = '\0'; }
  Text(const Text& other) : Text() { Put(other.view()); }
  Text& operator=(const Text& other);
  ~Text() = default;

  // Appends `pattern` with each "{}" replaced by the next value.
  void Append(const char* pattern, ShownList values = {});

  const char* c_str() const { return chars_; }
  std::string_view view() const { return {chars_, size_}; }

 private:
  static constexpr size_t kCapacity = 767;

  void Put(std::string_view text);
  void Show(const Shown& value);
  void ShowNumber(int64_t number);
  void ShowSet(DTypeSet set);

  size_t size_ = 0;
  char chars_[kCapacity + 1];
};

}  // namespace laneops
