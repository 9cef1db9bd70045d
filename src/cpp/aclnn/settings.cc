#include "aclnn/settings.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "aclnn/errors.h"
#include "core/lock.h"
#include "laneops/laneops.h"
#include "runtime/chips.h"
#include "runtime/threads.h"
#include "simd/target.h"

namespace laneops {
namespace {

using Socs = std::map<std::string, Chip>;
using Soc = Socs::value_type;

// Phase 1 reads these without a lock. Each is null or 0 until the environment has been read, and while its variable is
// faulty.
std::atomic<const Soc*> current_soc = nullptr;
std::atomic<int> current_threads = 0;
std::atomic<const LogLevel*> current_log_level = nullptr;

// Under the lock.
bool soc_overridden = false;
bool threads_overridden = false;

Status ChooseSoc(std::string_view name) {
  // Never freed: aclrtGetSocName's results stay valid.
  static constinit Socs* socs = nullptr;
  if (socs == nullptr) socs = new Socs;
  Chip chip = kGeneric;
  Status status = FindChip(name, chip);
  if (status.ok()) current_soc = &*socs->emplace(name, chip).first;
  return status;
}

// An empty variable counts as unset.
std::optional<std::string_view> Variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

Status ReadSoc() {
  if (soc_overridden) return {};
  const Status status = ChooseSoc(Variable("LANEOPS_SOC").value_or("generic"));
  if (status.ok()) return {};
  current_soc = nullptr;
  return {status.code(), "LANEOPS_SOC", "{}", {status.message()}};
}

Status ReadThreads() {
  if (threads_overridden) return {};
  int count = AvailableProcessors();
  if (const auto text = Variable("LANEOPS_NUM_THREADS")) {
    const char* end = text->data() + text->size();
    const auto [parsed_to, error] = std::from_chars(text->data(), end, count);
    if (error != std::errc() || parsed_to != end || count < 1) {
      current_threads = 0;
      return {Code::kInvalidArgument, "LANEOPS_NUM_THREADS", "got \"{}\"; expected a count of 1 or more", {*text}};
    }
  }
  current_threads = std::min(count, kMaxThreads);
  return {};
}

Status ReadLogLevel() {
  static constexpr std::pair<std::string_view, LogLevel> kLevels[] = {
      {"off", LogLevel::kOff}, {"warn", LogLevel::kWarn}, {"debug", LogLevel::kDebug}};
  const std::string_view text = Variable("LANEOPS_LOG").value_or("off");
  for (const auto& [name, level] : kLevels) {
    if (name != text) continue;
    current_log_level = &level;
    return {};
  }
  current_log_level = nullptr;
  return {Code::kInvalidArgument, "LANEOPS_LOG", "got \"{}\"; expected debug, warn or off", {text}};
}

void LogToStderr(const char* line) { std::fprintf(stderr, "laneops: %s\n", line); }

// Calls `read` if `setting` has no value yet. On failure, the result stays null or 0 and `status` says why.
template <class T>
T Load(const std::atomic<T>& setting, Status (*read)(), Status& status) {
  if (const T value = setting) return value;
  const LibraryLock lock;
  if (const Status outcome = read(); !outcome.ok()) status = outcome;
  return setting;
}

}  // namespace

Status ReadEnvironment() {
  const LibraryLock lock;
  for (const Status& status : {ReadSoc(), ReadThreads(), ReadLogLevel()}) {
    if (!status.ok()) return status;
  }
  return {};
}

Status CurrentContext(Context& context) {
  Status status;
  if (const Soc* soc = Load(current_soc, ReadSoc, status)) context.chip = soc->second;
  if (const LogLevel* level = Load(current_log_level, ReadLogLevel, status)) context.log_level = *level;
  context.threads = Load(current_threads, ReadThreads, status);
  context.log = LogToStderr;
  return status;
}

}  // namespace laneops

using namespace laneops;

aclError laneopsSetSoc(const char* name) {
  if (name == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, __func__, "name");
  const LibraryLock lock;
  const Status status = ChooseSoc(name);
  if (!status.ok()) return Refuse(ACL_ERROR_INVALID_PARAM, __func__, "{}", {status.message()});
  soc_overridden = true;
  return ACL_SUCCESS;
}

const char* aclrtGetSocName() {
  Status status;
  if (const Soc* soc = Load(current_soc, ReadSoc, status)) return soc->first.c_str();
  Refuse(__func__, status);
  return nullptr;
}

aclError laneopsSetNumThreads(int32_t count) {
  if (count < 1) return Refuse(ACL_ERROR_INVALID_PARAM, __func__, "count is {}; expected 1 or more", {count});
  const LibraryLock lock;
  current_threads = std::min(count, kMaxThreads);
  threads_overridden = true;
  return ACL_SUCCESS;
}

int32_t laneopsGetNumThreads() {
  Status status;
  const int count = Load(current_threads, ReadThreads, status);
  if (!status.ok()) Refuse(__func__, status);
  return count;
}

const char* laneopsGetTarget() { return SimdTarget(); }
