// Devices, contexts, streams and memory. The one device, number 0, is this CPU, and its memory is host memory.
#ifndef LANEOPS_ACL_ACL_RT_H_
#define LANEOPS_ACL_ACL_RT_H_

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

#endif  // LANEOPS_ACL_ACL_RT_H_
