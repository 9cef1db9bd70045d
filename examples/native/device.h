// What the C++ examples share: errors, device memory and descriptors, in CANN's names alone.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

#include "acl/acl.h"
#include "aclnn/acl_meta.h"

using Buffer = std::unique_ptr<void, decltype(&aclrtFree)>;
using Descriptor = std::unique_ptr<aclTensor, decltype(&aclDestroyTensor)>;

inline void Check(int status) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "%s\n", aclGetRecentErrMsg());
  std::exit(EXIT_FAILURE);
}

inline Buffer Allocate(size_t bytes) {
  void* data = nullptr;
  if (bytes > 0) Check(aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  return {data, aclrtFree};
}

template <class T>
Buffer Upload(const std::vector<T>& values) {
  const size_t bytes = values.size() * sizeof(T);
  Buffer buffer = Allocate(bytes);
  Check(aclrtMemcpy(buffer.get(), bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  return buffer;
}

// Without `strides`, the view is row-major.
inline Descriptor Describe(const std::vector<int64_t>& shape, aclDataType dtype, void* data,
                           const int64_t* strides = nullptr) {
  return {
      aclCreateTensor(shape.data(), shape.size(), dtype, strides, 0, ACL_FORMAT_ND, shape.data(), shape.size(), data),
      aclDestroyTensor};
}

inline void OnDevice(void (*work)(aclrtStream stream)) {
  aclrtStream stream = nullptr;
  Check(aclInit(nullptr));
  Check(aclrtSetDevice(0));
  Check(aclrtCreateStream(&stream));
  work(stream);
  Check(aclrtDestroyStream(stream));
  Check(aclrtResetDevice(0));
  Check(aclFinalize());
}
