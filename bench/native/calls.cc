// Calls laneops in a loop, so that the time of Python's own calls does not count against it. A row's calls are matched
// with the operator table by name, and go through the Phase1 and Phase2 that every C entry point is a one-line call of.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <deque>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "aclnn/phases.h"
#include "laneops/laneops.h"
#include "ops/families.h"

namespace laneops {
namespace {

using Json = nlohmann::json;
using Integers = std::vector<int64_t>;

const OpDef& OperatorNamed(const Json& name) {
  for (const Family* family : kFamilies) {
    for (const OpDef* op : *family) {
      if (name == op->name) return *op;
    }
  }
  throw std::invalid_argument("there is no operator " + name.dump());
}

DType DTypeNamed(const Json& name) {
  for (int code = 0; code < kDTypeCodes; ++code) {
    if (const auto dtype = static_cast<DType>(code); kAllDTypes.Has(dtype) && name == NameOf(dtype)) return dtype;
  }
  throw std::invalid_argument("there is no dtype " + name.dump());
}

// One node of a graph, as native/worker.ts describes it and with an address for each value.
class Step {
 public:
  explicit Step(const Json& node) : op_(OperatorNamed(node["op"])) {
    const Json& options = node["options"];
    std::deque<Json> inputs(node["inputs"].begin(), node["inputs"].end());
    for (const TensorParam& param : op_.tensors) {
      if (param.is(TensorParam::kOutput)) {
        AddTensor(param, OutputFor(param, node));
      } else if (param.is(TensorParam::kOption)) {
        AddTensor(param, options.value(param.name, Json()));
      } else {
        for (size_t count = param.is(TensorParam::kList) ? inputs.size() : 1; count > 0; --count, inputs.pop_front()) {
          AddTensor(param, inputs.front());
        }
      }
    }
    for (size_t i = 0, argument = 0; i < op_.attrs.size(); ++i) {
      const AttrParam& param = op_.attrs[i];
      const Json value =
          param.is(AttrParam::kArgument) ? node["arguments"][argument++] : options.value(param.name, Json());
      if (!value.is_null() && !param.is(AttrParam::kCOnly)) attrs_[i] = AttrFor(param, value);
    }
  }

  aclnnStatus Run(std::vector<char>& workspace) const {
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    const Entry entry = {op_.name, &size, &executor};
    const auto& [a, b, c, d, e, f, g, h] = attrs_;
    const aclnnStatus status = op_.attrs.size() <= 2   ? Phase1(entry, op_, parameters_, {a, b})
                               : op_.attrs.size() <= 4 ? Phase1(entry, op_, parameters_, {a, b, c, d})
                                                       : Phase1(entry, op_, parameters_, {a, b, c, d, e, f, g, h});
    if (status != ACL_SUCCESS) return status;
    if (size > workspace.size()) workspace.resize(size);
    return Phase2(op_.name, workspace.data(), size, executor);
  }

 private:
  // An input stands before every output.
  static Json OutputFor(const TensorParam& param, const Json& node) {
    const Json& outputs = node["outputs"];
    if (outputs.contains(param.name)) return outputs[param.name];
    const bool is_first = !(&param)[-1].is(TensorParam::kOutput);
    if (is_first && outputs.contains("out")) return outputs["out"];
    // In C, qr's mode r still takes a Q.
    if (node["op"] != "qr" || !is_first) return nullptr;
    return {{"dtype", "float32"}, {"shape", {0}}, {"address", 0}};
  }

  void AddTensor(const TensorParam& param, const Json& value) {
    aclTensor* tensor = nullptr;
    if (!value.is_null()) {
      const Integers shape = value["shape"];
      const Integers strides = value.value("strides", Integers());
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      void* const data = reinterpret_cast<void*>(value["address"].get<uintptr_t>());
      tensor = aclCreateTensor(shape.data(), shape.size(), static_cast<aclDataType>(DTypeNamed(value["dtype"])),
                               strides.empty() ? nullptr : strides.data(), value.value("offset", int64_t{0}),
                               ACL_FORMAT_ND, nullptr, 0, data);
    }
    tensors_.emplace_back(tensor, aclDestroyTensor);
    parameters_.emplace_back(param.name, tensor);
  }

  Attr AttrFor(const AttrParam& param, const Json& value) {
    using enum AttrParam::Type;
    switch (param.type) {
      case kInteger:
        return value.get<int64_t>();
      case kIntegers:
        return DimSpan(lists_.emplace_back(value.is_array() ? value.get<Integers>() : Integers{value.get<int64_t>()}));
      case kNumber:
      case kScalar:
        return value.get<double>();
      case kFlag:
        return value.get<bool>();
      case kDType:
      case kResultDType:
        return DTypeNamed(value);
      case kChoice:
        return std::ranges::find(param.choices, value.get<std::string>()) - param.choices.begin();
    }
    return {};
  }

  const OpDef& op_;
  std::vector<std::shared_ptr<aclTensor>> tensors_;
  std::deque<Integers> lists_;
  std::vector<Parameter> parameters_;
  std::array<Attr, kMaxAttrs> attrs_;
};

// Those of the row that is being measured.
std::deque<Step> steps;
// A caller keeps it between calls.
std::vector<char> workspace;

}  // namespace
}  // namespace laneops

// Each of the first two gives null, or else a message.
extern "C" {

const char* SetSteps(const char* nodes) {
  static std::string message;
  try {
    laneops::steps.clear();
    for (const auto& node : laneops::Json::parse(nodes)) laneops::steps.emplace_back(node);
    return nullptr;
  } catch (const std::exception& error) {
    return (message = error.what()).c_str();
  }
}

const char* RunSteps(int threads, int64_t calls) {
  laneopsSetNumThreads(threads);
  for (int64_t i = 0; i < calls; ++i) {
    for (const laneops::Step& step : laneops::steps) {
      if (step.Run(laneops::workspace) != ACL_SUCCESS) return aclGetRecentErrMsg();
    }
  }
  return nullptr;
}

const char* Target() { return laneopsGetTarget(); }

void RunMemcpy(void* to, const void* from, int64_t bytes, int64_t calls) {
  // Called through a volatile pointer, so that no repeat is optimised away.
  void* (*volatile copy)(void*, const void*, size_t) = std::memcpy;
  for (int64_t i = 0; i < calls; ++i) copy(to, from, static_cast<size_t>(bytes));
}

}  // extern "C"
