// Events. Streams are always idle, so an event is complete at the moment it is recorded.
#include <atomic>
#include <chrono>
#include <new>

#include "acl/acl_rt.h"
#include "aclnn/device/handle_set.h"
#include "aclnn/errors.h"

using namespace laneops;

namespace {

using Clock = std::chrono::steady_clock;

constexpr Clock::time_point kUnrecorded = Clock::time_point::min();

struct Event {
  std::atomic<Clock::time_point> time = kUnrecorded;
};

std::atomic<Clock::time_point>& TimeOf(aclrtEvent event) { return static_cast<Event*>(event)->time; }

aclError CheckEvent(const char* function, aclrtEvent event, const char* name = "event") {
  if (event == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, function, name);
  if (Live<Event>().Contains(event)) return ACL_SUCCESS;
  return Refuse(ACL_ERROR_RT_PARAM_INVALID, function, "{} was destroyed or never created", {name});
}

aclError Create(const char* function, aclrtEvent* event) {
  if (event == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, function, "event");
  auto* created = new (std::nothrow) Event;
  if (created == nullptr) return RefuseForMemory(function);
  Live<Event>().Insert(created);
  *event = created;
  return ACL_SUCCESS;
}

aclError SetTime(const char* function, aclrtEvent event, Clock::time_point time) {
  if (const aclError error = CheckEvent(function, event)) return error;
  TimeOf(event) = time;
  return ACL_SUCCESS;
}

template <class State>
aclError Query(const char* function, aclrtEvent event, State* status, State complete, State not_ready) {
  if (const aclError error = CheckEvent(function, event)) return error;
  if (status == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, function, "status");
  *status = TimeOf(event).load() == kUnrecorded ? not_ready : complete;
  return ACL_SUCCESS;
}

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event) { return Create(__func__, event); }

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flag*/) { return Create(__func__, event); }

aclError aclrtDestroyEvent(aclrtEvent event) {
  if (!Live<Event>().Erase(event)) return CheckEvent(__func__, event);
  delete static_cast<Event*>(event);
  return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream /*stream*/) { return SetTime(__func__, event, Clock::now()); }

aclError aclrtResetEvent(aclrtEvent event, aclrtStream /*stream*/) { return SetTime(__func__, event, kUnrecorded); }

aclError aclrtSynchronizeEvent(aclrtEvent event) { return CheckEvent(__func__, event); }

aclError aclrtStreamWaitEvent(aclrtStream /*stream*/, aclrtEvent event) { return CheckEvent(__func__, event); }

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status) {
  return Query(__func__, event, status, ACL_EVENT_STATUS_COMPLETE, ACL_EVENT_STATUS_NOT_READY);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return Query(__func__, event, status, ACL_EVENT_RECORDED_STATUS_COMPLETE, ACL_EVENT_RECORDED_STATUS_NOT_READY);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  if (ms == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, __func__, "ms");
  if (const aclError error = CheckEvent(__func__, startEvent, "startEvent")) return error;
  if (const aclError error = CheckEvent(__func__, endEvent, "endEvent")) return error;
  const Clock::time_point start = TimeOf(startEvent);
  const Clock::time_point end = TimeOf(endEvent);
  if (start == kUnrecorded || end == kUnrecorded) {
    return Refuse(ACL_ERROR_RT_INTERNAL_ERROR, __func__, "{} is not recorded; call aclrtRecordEvent first",
                  {start == kUnrecorded ? "startEvent" : "endEvent"});
  }
  *ms = std::chrono::duration<float, std::milli>(end - start).count();
  return ACL_SUCCESS;
}
