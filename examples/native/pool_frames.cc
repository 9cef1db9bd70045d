// Averages the channels of several frames with one repeatable executor. It uses CANN's names alone.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_global_average_pool.h"

namespace {

using Buffer = std::unique_ptr<void, decltype(&aclrtFree)>;
using Tensor = std::unique_ptr<aclTensor, decltype(&aclDestroyTensor)>;

constexpr int64_t kChannels = 3;
constexpr int64_t kSide = 4;
constexpr int kFrames = 2;

void Check(int status) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "%s\n", aclGetRecentErrMsg());
  std::exit(EXIT_FAILURE);
}

Buffer Allocate(size_t bytes) {
  void* data = nullptr;
  if (bytes > 0) Check(aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  return {data, aclrtFree};
}

Tensor Describe(const std::vector<int64_t>& shape, void* data) {
  return {aclCreateTensor(shape.data(), shape.size(), ACL_FLOAT, nullptr, 0, ACL_FORMAT_NCHW, shape.data(),
                          shape.size(), data),
          aclDestroyTensor};
}

void PoolFrames(aclrtStream stream) {
  std::vector<float> pixels(kFrames * kChannels * kSide * kSide);
  std::iota(pixels.begin(), pixels.end(), 0.0F);
  const size_t pixel_bytes = pixels.size() * sizeof(float);
  const Buffer frames = Allocate(pixel_bytes);
  Check(aclrtMemcpy(frames.get(), pixel_bytes, pixels.data(), pixel_bytes, ACL_MEMCPY_HOST_TO_DEVICE));

  float means[kChannels];
  const Buffer pooled = Allocate(sizeof(means));
  const Tensor self = Describe({1, kChannels, kSide, kSide}, frames.get());
  const Tensor out = Describe({1, kChannels, 1, 1}, pooled.get());

  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  Check(aclnnGlobalAveragePoolGetWorkspaceSize(self.get(), out.get(), &workspace_size, &executor));
  Check(aclSetAclOpExecutorRepeatable(executor));
  const Buffer workspace = Allocate(workspace_size);

  for (int frame = 0; frame < kFrames; ++frame) {
    float* address = static_cast<float*>(frames.get()) + frame * kChannels * kSide * kSide;
    Check(aclSetInputTensorAddr(executor, 0, self.get(), address));
    Check(aclnnGlobalAveragePool(workspace.get(), workspace_size, executor, stream));
    Check(aclrtSynchronizeStream(stream));
    Check(aclrtMemcpy(means, sizeof(means), pooled.get(), sizeof(means), ACL_MEMCPY_DEVICE_TO_HOST));
    std::printf("frame %d: %.1f %.1f %.1f\n", frame, means[0], means[1], means[2]);
  }
  Check(aclDestroyAclOpExecutor(executor));
}

}  // namespace

int main() {
  aclrtStream stream = nullptr;
  Check(aclInit(nullptr));
  Check(aclrtSetDevice(0));
  Check(aclrtCreateStream(&stream));
  PoolFrames(stream);
  Check(aclrtDestroyStream(stream));
  Check(aclrtResetDevice(0));
  Check(aclFinalize());
}
