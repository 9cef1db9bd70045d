#include "support/call.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "acl/acl.h"

namespace laneops::test {
namespace {

std::string TakeMessage() {
  const char* message = aclGetRecentErrMsg();
  return message ? message : "";
}

// The contents of every buffer of a call, from before it ran.
class Snapshot {
 public:
  explicit Snapshot(const Call& call) {
    for (const auto* tensors : {&call.inputs, &call.outputs}) {
      for (const Tensor& tensor : *tensors) {
        if (tensor.data() == nullptr) continue;
        const Buffer& buffer = tensor.buffer();
        contents_.try_emplace(&buffer, buffer.data(), buffer.data() + buffer.size());
      }
    }
  }

  void AllowChangesTo(const Tensor& output) {
    const Buffer& buffer = output.buffer();
    std::vector<std::byte>& saved = contents_.at(&buffer);
    const int size = SizeOf(output.dtype());
    if (output.count() * size == buffer.size()) return saved.clear();
    for (int64_t i = 0; i < output.count(); ++i) std::memcpy(&saved[output.At(i) - buffer.data()], output.At(i), size);
  }

  testing::AssertionResult IsUnchanged() const {
    for (const auto& [buffer, saved] : contents_) {
      if (!buffer->GuardsAreIntact()) return testing::AssertionFailure() << "wrote outside " << buffer->data();
      if (saved.empty() || std::memcmp(saved.data(), buffer->data(), saved.size()) == 0) continue;
      const auto byte = std::mismatch(saved.begin(), saved.end(), buffer->data()).first - saved.begin();
      return testing::AssertionFailure() << "changed byte " << byte << " of " << buffer->data();
    }
    return testing::AssertionSuccess();
  }

 private:
  std::map<const Buffer*, std::vector<std::byte>> contents_;
};

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Call& call) {
  for (const Tensor& input : call.inputs) stream << "\n  in:  " << input;
  for (const Tensor& output : call.outputs) stream << "\n  out: " << output;
  return stream;
}

testing::AssertionResult Runs(const Call& call) {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  if (const aclnnStatus status = call.phase1(&size, &executor)) {
    return testing::AssertionFailure() << "phase 1 gave " << status << ": " << TakeMessage();
  }
  // One byte past an aligned address leaves the least room after aligning.
  const Buffer workspace(static_cast<int64_t>(size), {.misalignment = 1});
  std::memset(workspace.data(), 0xFF, size);
  if (const aclnnStatus status = call.phase2(size > 0 ? workspace.data() : nullptr, size, executor, nullptr)) {
    return testing::AssertionFailure() << "phase 2 gave " << status << ": " << TakeMessage();
  }
  if (!workspace.GuardsAreIntact()) return testing::AssertionFailure() << "wrote outside the workspace";
  return testing::AssertionSuccess();
}

testing::AssertionResult Succeeds(const Call& call) {
  Snapshot snapshot(call);
  if (auto result = Runs(call); !result) return result << call;
  for (const Tensor& output : call.outputs) {
    if (output.data() != nullptr) snapshot.AllowChangesTo(output);
  }
  auto result = snapshot.IsUnchanged();
  return result ? result : result << call;
}

testing::AssertionResult IsRefused(const Call& call, aclnnStatus status, const std::vector<std::string>& phrases) {
  const Snapshot snapshot(call);
  const Verdict verdict = PlanOnly(call);
  if (verdict.status != status || verdict.message.empty()) {
    return testing::AssertionFailure() << "gave " << verdict.status << " \"" << verdict.message << "\"" << call;
  }
  for (const std::string& phrase : phrases) {
    if (verdict.message.find(phrase) != std::string::npos) continue;
    return testing::AssertionFailure() << "\"" << verdict.message << "\" lacks \"" << phrase << "\"";
  }
  return snapshot.IsUnchanged();
}

testing::AssertionResult IsRefusedInPhase2(const Call& call, aclnnStatus status, uint64_t shortfall) {
  const Snapshot snapshot(call);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  if (call.phase1(&size, &executor) != ACLNN_SUCCESS) return testing::AssertionFailure() << TakeMessage() << call;
  const Buffer workspace(static_cast<int64_t>(size - shortfall));
  const aclnnStatus actual = call.phase2(workspace.data(), workspace.size(), executor, nullptr);
  const std::string message = TakeMessage();
  if (actual == status && !message.empty()) return snapshot.IsUnchanged();
  return testing::AssertionFailure() << "phase 2 gave " << actual << " \"" << message << "\"" << call;
}

Verdict PlanOnly(const Call& call) {
  TakeMessage();
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = call.phase1(&size, &executor);
  if (status == ACLNN_SUCCESS) aclDestroyAclOpExecutor(executor);
  return {status, TakeMessage(), size};
}

}  // namespace laneops::test
