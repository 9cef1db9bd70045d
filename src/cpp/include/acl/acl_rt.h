// Devices, contexts, streams, events and memory. The one device, number 0, is this CPU, and its memory is host memory.
#pragma once

#include "acl/acl_base.h"

typedef enum LANEOPS_ENUM(aclrtMemcpyKind) {
  ACL_MEMCPY_HOST_TO_HOST = 0,
  ACL_MEMCPY_HOST_TO_DEVICE = 1,
  ACL_MEMCPY_DEVICE_TO_HOST = 2,
  ACL_MEMCPY_DEVICE_TO_DEVICE = 3,
  ACL_MEMCPY_DEFAULT = 4,
  ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE = 5,
  ACL_MEMCPY_INNER_DEVICE_TO_DEVICE = 6,
  ACL_MEMCPY_INTER_DEVICE_TO_DEVICE = 7,
} aclrtMemcpyKind;

typedef enum LANEOPS_ENUM(aclrtMemMallocPolicy) {
  ACL_MEM_MALLOC_HUGE_FIRST = 0,
  ACL_MEM_MALLOC_HUGE_ONLY = 1,
  ACL_MEM_MALLOC_NORMAL_ONLY = 2,
  ACL_MEM_MALLOC_HUGE_FIRST_P2P = 3,
  ACL_MEM_MALLOC_HUGE_ONLY_P2P = 4,
  ACL_MEM_MALLOC_NORMAL_ONLY_P2P = 5,
  ACL_MEM_MALLOC_HUGE1G_ONLY = 6,
  ACL_MEM_MALLOC_HUGE1G_ONLY_P2P = 7,
  ACL_MEM_TYPE_LOW_BAND_WIDTH = 0x100,
  ACL_MEM_TYPE_HIGH_BAND_WIDTH = 0x1000,
  ACL_MEM_ACCESS_USER_SPACE_READONLY = 0x100000,
} aclrtMemMallocPolicy;

typedef enum LANEOPS_ENUM(aclrtRunMode) {
  ACL_DEVICE = 0,
  ACL_HOST = 1,
} aclrtRunMode;

typedef enum LANEOPS_ENUM(aclrtMemAttr) {
  ACL_DDR_MEM = 0,
  ACL_HBM_MEM = 1,
  ACL_DDR_MEM_HUGE = 2,
  ACL_DDR_MEM_NORMAL = 3,
  ACL_HBM_MEM_HUGE = 4,
  ACL_HBM_MEM_NORMAL = 5,
  ACL_DDR_MEM_P2P_HUGE = 6,
  ACL_DDR_MEM_P2P_NORMAL = 7,
  ACL_HBM_MEM_P2P_HUGE = 8,
  ACL_HBM_MEM_P2P_NORMAL = 9,
  ACL_HBM_MEM_HUGE1G = 10,
  ACL_HBM_MEM_P2P_HUGE1G = 11,
  ACL_MEM_NORMAL = 12,
  ACL_MEM_HUGE = 13,
  ACL_MEM_HUGE1G = 14,
  ACL_MEM_P2P_NORMAL = 15,
  ACL_MEM_P2P_HUGE = 16,
  ACL_MEM_P2P_HUGE1G = 17,
} aclrtMemAttr;

typedef enum LANEOPS_ENUM(aclrtEventRecordedStatus) {
  ACL_EVENT_RECORDED_STATUS_NOT_READY = 0,
  ACL_EVENT_RECORDED_STATUS_COMPLETE = 1,
} aclrtEventRecordedStatus;

typedef enum LANEOPS_ENUM(aclrtEventStatus) {
  ACL_EVENT_STATUS_COMPLETE = 0,
  ACL_EVENT_STATUS_NOT_READY = 1,
  ACL_EVENT_STATUS_RESERVED = 2,
} aclrtEventStatus;

#define ACL_EVENT_SYNC 0x1u
#define ACL_EVENT_TIME_LINE 0x8u

// Checks the LANEOPS_* environment variables. `configPath` is not read. Operators also work without this call.
LANEOPS_API aclError aclInit(const char* configPath);
LANEOPS_API aclError aclFinalize(void);

// Returns and clears this thread's messages, newest first, or null if there are none. Valid until the next call.
LANEOPS_API const char* aclGetRecentErrMsg(void);

LANEOPS_API aclError aclrtSetDevice(int32_t deviceId);
LANEOPS_API aclError aclrtResetDevice(int32_t deviceId);
LANEOPS_API aclError aclrtGetDevice(int32_t* deviceId);
LANEOPS_API aclError aclrtGetDeviceCount(uint32_t* count);
LANEOPS_API aclError aclrtGetRunMode(aclrtRunMode* runMode);
LANEOPS_API aclError aclrtSynchronizeDevice(void);

LANEOPS_API aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId);
LANEOPS_API aclError aclrtDestroyContext(aclrtContext context);
LANEOPS_API aclError aclrtSetCurrentContext(aclrtContext context);
LANEOPS_API aclError aclrtGetCurrentContext(aclrtContext* context);

// Work has finished when the call that queues it returns, so a stream is always idle.
LANEOPS_API aclError aclrtCreateStream(aclrtStream* stream);
LANEOPS_API aclError aclrtDestroyStream(aclrtStream stream);
LANEOPS_API aclError aclrtSynchronizeStream(aclrtStream stream);

// An event is complete as soon as it is recorded, and every event keeps its time, whatever its flag.
LANEOPS_API aclError aclrtCreateEvent(aclrtEvent* event);
LANEOPS_API aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag);
LANEOPS_API aclError aclrtDestroyEvent(aclrtEvent event);
LANEOPS_API aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
LANEOPS_API aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);
LANEOPS_API aclError aclrtSynchronizeEvent(aclrtEvent event);
LANEOPS_API aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);
LANEOPS_API aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status);
LANEOPS_API aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status);
// Milliseconds between two recorded events.
LANEOPS_API aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent);

// The host's physical memory in bytes, for every `attr`.
LANEOPS_API aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total);

// Uninitialised memory, aligned to 64 bytes. A size of 0 is refused, as is freeing null.
LANEOPS_API aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy);
LANEOPS_API aclError aclrtFree(void* devPtr);
LANEOPS_API aclError aclrtMallocHost(void** hostPtr, size_t size);
LANEOPS_API aclError aclrtFreeHost(void* hostPtr);

LANEOPS_API aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind);
LANEOPS_API aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                                      aclrtStream stream);
LANEOPS_API aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count);
LANEOPS_API aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream);
