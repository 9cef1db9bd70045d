// Any operator of the C API as a Call: CALL(aclnnAdd, a, b, ScalarOf(ACL_FLOAT, 1), Out(sum)).
//
// The arguments are phase 1's own. A Tensor is an input, and Out(tensor) an output or the operand of an in-place form.
// A Shape becomes an aclIntArray and a std::vector<Tensor> an aclTensorList. Tensor() and nullptr are null.
// Anything else is passed as it is.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "support/call.h"

#define CALL(name, ...) ::laneops::test::MakeCall(name##GetWorkspaceSize, name, __VA_ARGS__)

namespace laneops::test {

struct Out {
  Tensor tensor;
};

inline std::shared_ptr<aclScalar> ScalarOf(aclDataType dtype, Value value) {
  std::byte element[16];
  Encode(dtype, value, element);
  return {aclCreateScalar(element, dtype), aclDestroyScalar};
}

namespace entry {

// Each notes the argument's tensors in `call`, which keeps them alive, and returns what phase 1 is given.
inline aclTensor* Hold(Call& call, const Tensor& input) { return call.inputs.emplace_back(input).handle(); }
inline aclTensor* Hold(Call& call, const Out& output) { return call.outputs.emplace_back(output.tensor).handle(); }

inline std::shared_ptr<aclIntArray> Hold(Call& /*call*/, const Shape& values) {
  return {aclCreateIntArray(values.data(), values.size()), aclDestroyIntArray};
}

inline std::shared_ptr<aclIntArray> Hold(Call& call, const std::optional<Shape>& values) {
  return values ? Hold(call, *values) : nullptr;
}

inline std::shared_ptr<aclTensorList> Hold(Call& call, const std::vector<Tensor>& inputs) {
  std::vector<const aclTensor*> handles(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) handles[i] = inputs[i] ? inputs[i].NewHandle() : nullptr;
  call.inputs.insert(call.inputs.end(), inputs.begin(), inputs.end());
  return {aclCreateTensorList(handles.data(), handles.size()), aclDestroyTensorList};
}

auto Hold(Call& /*call*/, const auto& argument) { return argument; }

template <class T>
T* Unwrap(const std::shared_ptr<T>& held) {
  return held.get();
}
auto Unwrap(const auto& held) { return held; }

}  // namespace entry

Call MakeCall(auto phase1, decltype(Call::phase2) phase2, const auto&... arguments) {
  Call call = {.phase2 = phase2};
  call.phase1 = [phase1, ... held = entry::Hold(call, arguments)](uint64_t* size, aclOpExecutor** executor) {
    return phase1(entry::Unwrap(held)..., size, executor);
  };
  return call;
}

}  // namespace laneops::test
