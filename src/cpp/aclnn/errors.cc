#include "aclnn/errors.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "acl/acl_rt.h"

namespace laneops {
namespace {

// Lines, newest first. It has a fixed size, so that a program that never asks does not grow and a lack of memory can
// still be reported.
class MessageLog {
 public:
  void Add(std::string_view line) {
    // The oldest lines make room.
    while (size_ > 0 && size_ + line.size() + 1 > kCapacity) {
      const size_t last_break = std::string_view(gathered_.data(), size_).rfind('\n');
      size_ = last_break == std::string_view::npos ? 0 : last_break;
    }
    if (size_ > 0) {
      std::copy_backward(gathered_.data(), gathered_.data() + size_, gathered_.data() + size_ + line.size() + 1);
      gathered_[line.size()] = '\n';
      ++size_;
    }
    std::copy(line.begin(), line.end(), gathered_.data());
    size_ += line.size();
  }

  const char* Take() {
    if (size_ == 0) return nullptr;
    *std::copy_n(gathered_.data(), size_, taken_.data()) = '\0';
    size_ = 0;
    return taken_.data();
  }

 private:
  static constexpr size_t kCapacity = 2048;
  static_assert(kCapacity > sizeof(Text));

  size_t size_ = 0;
  std::array<char, kCapacity> gathered_ = {};
  std::array<char, kCapacity + 1> taken_ = {};
};

constinit thread_local MessageLog message_log;

}  // namespace

int32_t Refuse(int32_t code, const char* function, const char* pattern, FormatArgs values) {
  Text line;
  line.Append("{}: ", {function});
  line.Append(pattern, values);
  message_log.Add(line.view());
  return code;
}

}  // namespace laneops

const char* aclGetRecentErrMsg() { return laneops::message_log.Take(); }
