// Initialisation, the one device, contexts and streams. They keep CANN's bookkeeping, but no operator depends on it.
#include <atomic>

#include "acl/acl_rt.h"
#include "aclnn/aclnn_base.h"
#include "aclnn/device/handle_set.h"
#include "aclnn/errors.h"
#include "aclnn/settings.h"
#include "core/lock.h"

using namespace laneops;

namespace {

enum class Stage { kNew, kInitialised, kFinalised };
std::atomic<Stage> stage = Stage::kNew;

struct ContextKind;
struct StreamKind;

// The device's default context lives while aclrtSetDevice has been called more often than aclrtResetDevice.
int64_t device_references = 0;
aclrtContext default_context = nullptr;

thread_local aclrtContext current_context = nullptr;

aclError CheckEnvironment(const char* function) {
  const Status status = ReadEnvironment();
  return status.ok() ? ACL_SUCCESS : Refuse(ACL_ERROR_INVALID_PARAM, function, "{}", {status.message()});
}

aclError CheckDevice(const char* function, int32_t device) {
  if (device == 0) return ACL_SUCCESS;
  return Refuse(ACL_ERROR_RT_INVALID_DEVICEID, function, "deviceId is {}; expected 0, the only device", {device});
}

aclError CheckCurrentContext(const char* function) {
  if (Live<ContextKind>().Contains(current_context)) return ACL_SUCCESS;
  return Refuse(ACL_ERROR_RT_CONTEXT_NULL, function, "this thread has no context; call aclrtSetDevice first");
}

aclError RefuseStaleContext(const char* function) {
  return Refuse(ACL_ERROR_RT_CONTEXT_NULL, function, "context was destroyed or never created");
}

aclError RefuseStaleStream(const char* function) {
  return Refuse(ACL_ERROR_RT_STREAM_CONTEXT, function, "stream was destroyed or never created");
}

}  // namespace

aclError aclInit(const char* /*configPath*/) {
  if (const aclError error = CheckEnvironment(__func__)) return error;
  if (stage.exchange(Stage::kInitialised) != Stage::kInitialised) return ACL_SUCCESS;
  return Refuse(ACL_ERROR_REPEAT_INITIALIZE, __func__, "already initialised");
}

aclError aclFinalize() {
  if (stage.exchange(Stage::kFinalised) != Stage::kFinalised) return ACL_SUCCESS;
  return Refuse(ACL_ERROR_REPEAT_FINALIZE, __func__, "already finalised");
}

aclnnStatus aclnnInit(const char* /*configPath*/) { return CheckEnvironment(__func__); }

aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclError aclrtSetDevice(int32_t deviceId) {
  if (const aclError error = CheckDevice(__func__, deviceId)) return error;
  const LibraryLock lock;
  if (device_references++ == 0) default_context = Live<ContextKind>().Create();
  current_context = default_context;
  return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t deviceId) {
  if (const aclError error = CheckDevice(__func__, deviceId)) return error;
  const LibraryLock lock;
  if (device_references > 0 && --device_references == 0) Live<ContextKind>().Erase(default_context);
  return ACL_SUCCESS;
}

aclError aclrtGetDevice(int32_t* deviceId) {
  if (deviceId == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, __func__, "deviceId");
  if (const aclError error = CheckCurrentContext(__func__)) return error;
  *deviceId = 0;
  return ACL_SUCCESS;
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  if (count == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, __func__, "count");
  *count = 1;
  return ACL_SUCCESS;
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  if (runMode == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, __func__, "runMode");
  *runMode = ACL_HOST;
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeDevice() { return ACL_SUCCESS; }

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  if (context == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, __func__, "context");
  if (const aclError error = CheckDevice(__func__, deviceId)) return error;
  *context = current_context = Live<ContextKind>().Create();
  return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context) {
  if (context == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, __func__, "context");
  const LibraryLock lock;
  if (context == default_context) {
    return Refuse(ACL_ERROR_RT_PARAM_INVALID, __func__, "context is the default one, which aclrtResetDevice frees");
  }
  return Live<ContextKind>().Erase(context) ? ACL_SUCCESS : RefuseStaleContext(__func__);
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  if (context == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, __func__, "context");
  if (!Live<ContextKind>().Contains(context)) return RefuseStaleContext(__func__);
  current_context = context;
  return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  if (context == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, __func__, "context");
  if (const aclError error = CheckCurrentContext(__func__)) return error;
  *context = current_context;
  return ACL_SUCCESS;
}

aclError aclrtCreateStream(aclrtStream* stream) {
  if (stream == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, __func__, "stream");
  *stream = Live<StreamKind>().Create();
  return ACL_SUCCESS;
}

aclError aclrtDestroyStream(aclrtStream stream) {
  if (stream == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, __func__, "stream");
  return Live<StreamKind>().Erase(stream) ? ACL_SUCCESS : RefuseStaleStream(__func__);
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return stream == nullptr || Live<StreamKind>().Contains(stream) ? ACL_SUCCESS : RefuseStaleStream(__func__);
}
