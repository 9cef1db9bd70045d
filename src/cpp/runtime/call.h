// What the C API and the bindings hand to an operator, and what they get back.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/dtype.h"
#include "core/format.h"
#include "core/status.h"
#include "core/view.h"
#include "runtime/chips.h"
#include "runtime/executor.h"

namespace laneops {

// A tensor as the caller describes it: nothing here is trusted. The arrays need only outlive phase 1.
struct TensorSpec {
  static constexpr int64_t kUnknownStorage = -1;

  DType dtype = kFloat32;
  Format format = Format::kNd;
  DimSpan shape;
  const int64_t* strides = nullptr;  // one per axis; null means row-major
  int64_t offset = 0;
  int64_t storage = kUnknownStorage;  // elements at `data`
  void* data = nullptr;               // only compared, to find overlaps; null overlaps nothing
};

struct Arg {
  const char* name;        // for messages; must outlive the executor
  const TensorSpec* spec;  // null when the caller gave none
  // Outputs only: the dtype that the caller asked for, if any. The spec's must agree.
  std::optional<DType> dtype = std::nullopt;
};

enum class LogLevel : uint8_t { kOff, kWarn, kDebug };

// The settings that a plan is made under.
struct Context {
  const Profile* profile = &GenericProfile();
  int threads = 1;
  // Whether an output without a spec is laid out densely (read it from Executor::operand) instead of refused.
  bool infer_outputs = false;
  LogLevel log_level = LogLevel::kOff;
  void (*log)(const char* line) = nullptr;
};

// The result of phase 1: an executor, or else why there is none.
struct Planned {
  std::unique_ptr<Executor> executor;
  Status status;
};

}  // namespace laneops
