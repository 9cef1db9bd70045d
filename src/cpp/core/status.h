#pragma once

#include <cstdint>

#include "core/text.h"

namespace laneops {

// The values are CANN's.
enum class Code : int32_t {
  kOk = 0,
  kNullArgument = 161001,
  kInvalidArgument = 161002,
  kOutOfMemory = 207001,
  // A few of CANN's operators refuse with these.
  kRuntimeError = 361001,
  kTilingError = 561002,
  kInnerNull = 561103,
};

// Success, or a refusal and its reason.
class [[nodiscard]] Status {
 public:
  // Not defaulted: value-initialising would clear the whole message buffer.
  Status() {}  // NOLINT(modernize-use-equals-default)

  // The message is "<subject>: <pattern, filled with values>".
  Status(Code code, const char* subject, const char* pattern, FormatArgs values = {}) : code_(code) {
    message_.Append("{}: ", {subject});
    message_.Append(pattern, values);
  }

  bool ok() const { return code_ == Code::kOk; }
  Code code() const { return code_; }
  const char* message() const { return message_.c_str(); }

 private:
  Code code_ = Code::kOk;
  Text message_;
};

}  // namespace laneops
