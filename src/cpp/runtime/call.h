// What the C API and the bindings hand to an operator, and what they get back.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "core/dtype.h"
#include "core/format.h"
#include "core/promotion.h"
#include "core/scalar.h"
#include "core/status.h"
#include "core/view.h"
#include "runtime/chips.h"
#include "runtime/executor.h"
#include "runtime/op_def.h"

namespace laneops {

// A tensor as the caller describes it: nothing here is trusted. The arrays need only outlive phase 1. For a packed
// dtype, the padding of each row counts in the strides, the offset and the storage.
struct TensorSpec {
  static constexpr int64_t kUnknownStorage = -1;

  DType dtype = kFloat32;
  Format format = Format::kNd;
  DimSpan shape;
  const int64_t* strides = nullptr;  // one per axis; null means row-major
  int64_t offset = 0;
  int64_t storage = kUnknownStorage;  // elements at `data`
  void* data = nullptr;               // only compared, to find overlaps; null overlaps nothing
  Weakness weakness;
};

// One tensor of a call.
struct Arg {
  std::optional<TensorSpec> spec;
  // Where a C entry point has a name or dtypes of its own. Both must outlive the executor.
  const char* name = nullptr;
  const ChipDTypes* dtypes = nullptr;
};

// One attribute of a call. It is read as the type that it was made from; a choice is an integer.
class Attr {
 public:
  Attr() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  template <std::integral T>
  Attr(T integer) : present_(true), scalar_{kInt64, {static_cast<uint64_t>(static_cast<int64_t>(integer))}} {}
  Attr(double number) : present_(true), scalar_(Scalar::FromBytes(kFloat64, &number)) {}
  Attr(DType dtype) : Attr(static_cast<int32_t>(dtype)) {}
  Attr(const Scalar& scalar) : present_(true), scalar_(scalar) {}
  Attr(DimSpan integers) : present_(true), integers_(integers) {}
  // NOLINTEND(google-explicit-constructor)

  bool present() const { return present_; }
  int64_t integer(int64_t fallback = 0) const { return present_ ? scalar_.As<int64_t>() : fallback; }
  double number(double fallback = 0) const { return present_ ? scalar_.As<double>() : fallback; }
  bool flag(bool fallback = false) const { return integer(fallback ? 1 : 0) != 0; }
  DType dtype(DType fallback = kFloat32) const { return static_cast<DType>(integer(static_cast<int32_t>(fallback))); }
  const Scalar& scalar() const { return scalar_; }
  DimSpan integers() const { return integers_; }

 private:
  bool present_ = false;
  Scalar scalar_;
  DimSpan integers_;
};

struct Call {
  // Attributes past the end of `attrs` are absent.
  const Attr& attr(size_t index) const {
    static constexpr Attr kAbsent;
    return index < attrs.size() ? attrs[index] : kAbsent;
  }
  // Null if the caller gave none. Nothing in it has been checked.
  const TensorSpec* spec(size_t slot) const { return tensors[slot].spec ? &*tensors[slot].spec : nullptr; }
  // The tensors that a list parameter stands for.
  int list_length() const { return static_cast<int>(tensors.size() + 1 - op.tensors.size()); }
  const TensorParam& param(int slot) const { return op.tensors[slot < list_length() ? 0 : slot + 1 - list_length()]; }

  template <class T>
  const T& data() const {
    return *static_cast<const T*>(op.data);
  }

  const OpDef& op;
  std::span<const Arg> tensors;  // one for each slot
  std::span<const Attr> attrs;
  bool is_in_place = false;  // whether the caller named the first input as the output
};

enum class LogLevel : uint8_t { kOff, kWarn, kDebug };

// The settings that a plan is made under.
struct Context {
  Chip chip = kGeneric;
  int threads = 1;
  // Whether an output without a spec is laid out densely (read it from Executor::operands) instead of refused.
  bool infer_outputs = false;
  // Whether the tensors are one piece, by its Cut, of a call that has passed. The attributes are those of the whole.
  bool is_piece = false;
  LogLevel log_level = LogLevel::kOff;
  void (*log)(const char* line) = nullptr;
};

// The result of phase 1: an executor, or else why there is none.
struct Planned {
  std::unique_ptr<Executor> executor;
  Status status;
};

// Phase 1 of any operator.
Planned PlanCall(const Context& context, const Call& call);

}  // namespace laneops
