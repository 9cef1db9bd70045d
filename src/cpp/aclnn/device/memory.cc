// Device and host memory, which are the same thing here.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>

#include "acl/acl_rt.h"
#include "aclnn/device/handle_set.h"
#include "aclnn/errors.h"
#include "core/arithmetic.h"

using namespace laneops;

namespace {

struct BufferKind;

constexpr size_t kAlignment = 64;
// CANN adds these bytes to every buffer, and some programs read into them.
constexpr size_t kSpareBytes = 32;
constexpr size_t kHugePage = size_t{2} << 20;

aclError Allocate(const char* function, const char* name, void** pointer, size_t size) {
  if (pointer == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, function, name);
  if (size == 0) return Refuse(ACL_ERROR_INVALID_PARAM, function, "size is 0; expected at least 1");
  if (size > PTRDIFF_MAX) return Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, function, "size exceeds the address space");

  const size_t padded = RoundUp(size + kSpareBytes, kAlignment);
  const bool huge = size >= 2 * kHugePage;
  void* buffer = nullptr;
  if (posix_memalign(&buffer, huge ? kHugePage : kAlignment, padded) != 0) {
    return Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, function, "out of memory for {} bytes", {size});
  }
#ifdef MADV_HUGEPAGE
  // Strided walks over a large tensor otherwise miss the TLB on every row.
  if (huge) madvise(buffer, padded, MADV_HUGEPAGE);
#endif
  Live<BufferKind>().Insert(buffer);
  *pointer = buffer;
  return ACL_SUCCESS;
}

aclError Free(const char* function, const char* name, void* buffer) {
  if (buffer == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, function, name);
  if (!Live<BufferKind>().Erase(buffer)) {
    return Refuse(ACL_ERROR_RT_PARAM_INVALID, function, "{} was freed already or is not the start of a buffer", {name});
  }
  std::free(buffer);
  return ACL_SUCCESS;
}

aclError Copy(const char* function, void* dst, size_t capacity, const void* src, size_t count, aclrtMemcpyKind kind) {
  if (count == 0) return ACL_SUCCESS;
  if (dst == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, function, "dst");
  if (src == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, function, "src");
  if (kind < ACL_MEMCPY_HOST_TO_HOST || kind > ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE) {
    return Refuse(ACL_ERROR_INVALID_PARAM, function, "kind is {}; expected 0 to 5", {static_cast<int>(kind)});
  }
  if (count > capacity) {
    return Refuse(ACL_ERROR_RT_PARAM_INVALID, function, "count is {}; expected at most destMax, {}", {count, capacity});
  }
  std::memmove(dst, src, count);
  return ACL_SUCCESS;
}

aclError Fill(const char* function, void* buffer, size_t capacity, int32_t value, size_t count) {
  if (count == 0) return ACL_SUCCESS;
  if (buffer == nullptr) return RefuseNull(ACL_ERROR_INVALID_PARAM, function, "devPtr");
  if (count > capacity) {
    return Refuse(ACL_ERROR_RT_PARAM_INVALID, function, "count is {}; expected at most maxCount, {}",
                  {count, capacity});
  }
  std::memset(buffer, value, count);
  return ACL_SUCCESS;
}

// Linux's count of free pages leaves out the file cache, which it would give up. Other systems set no limit here.
size_t AvailableBytes() {
  std::ifstream report("/proc/meminfo");
  for (std::string word; report >> word;) {
    if (size_t kibibytes = 0; word == "MemAvailable:" && report >> kibibytes) return kibibytes * 1024;
  }
  return SIZE_MAX;
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return Allocate(__func__, "devPtr", devPtr, size);
}

aclError aclrtFree(void* devPtr) { return Free(__func__, "devPtr", devPtr); }

aclError aclrtMallocHost(void** hostPtr, size_t size) { return Allocate(__func__, "hostPtr", hostPtr, size); }

aclError aclrtFreeHost(void* hostPtr) { return Free(__func__, "hostPtr", hostPtr); }

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  return Copy(__func__, dst, destMax, src, count, kind);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream /*stream*/) {
  return Copy(__func__, dst, destMax, src, count, kind);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return Fill(__func__, devPtr, maxCount, value, count);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream /*stream*/) {
  return Fill(__func__, devPtr, maxCount, value, count);
}

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
  if (free == nullptr || total == nullptr)
    return RefuseNull(ACL_ERROR_INVALID_PARAM, __func__, free ? "total" : "free");
  if (attr < ACL_DDR_MEM || attr > ACL_MEM_P2P_HUGE1G) {
    return Refuse(ACL_ERROR_INVALID_PARAM, __func__, "attr is {}; expected 0 to 17", {static_cast<int>(attr)});
  }
  *total = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  *free = std::min(AvailableBytes(), *total);
  return ACL_SUCCESS;
}
