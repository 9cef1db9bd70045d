// Averages the channels of several frames with one repeatable executor. It uses CANN's names alone.
#include <cstdio>
#include <numeric>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_global_average_pool.h"
#include "device.h"

namespace {

constexpr int64_t kChannels = 3;
constexpr int64_t kSide = 4;
constexpr int kFrames = 2;

void PoolFrames(aclrtStream stream) {
  std::vector<float> pixels(kFrames * kChannels * kSide * kSide);
  std::iota(pixels.begin(), pixels.end(), 0.0F);
  const Buffer frames = Upload(pixels);

  float means[kChannels];
  const Buffer pooled = Allocate(sizeof(means));
  const Descriptor self = Describe({1, kChannels, kSide, kSide}, ACL_FLOAT, frames.get());
  const Descriptor out = Describe({1, kChannels, 1, 1}, ACL_FLOAT, pooled.get());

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

int main() { OnDevice(PoolFrames); }
