// The messages that aclGetRecentErrMsg hands out.
#pragma once

#include <cstdint>

#include "core/status.h"
#include "core/text.h"

namespace laneops {

// Records "<function>: <pattern, filled with values>" for this thread, and returns `code`.
[[gnu::cold]] int32_t Refuse(int32_t code, const char* function, const char* pattern, FormatArgs values = {});

inline int32_t Refuse(const char* function, const Status& status) {
  return Refuse(static_cast<int32_t>(status.code()), function, "{}", {status.message()});
}

inline int32_t RefuseNull(int32_t code, const char* function, const char* parameter) {
  return Refuse(code, function, "{} is null; expected a valid pointer", {parameter});
}

inline int32_t RefuseForMemory(const char* function) {
  return Refuse(static_cast<int32_t>(Code::kOutOfMemory), function, "out of memory");
}

}  // namespace laneops
