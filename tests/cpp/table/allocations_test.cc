// What the two phases take from the heap.
#include <gtest/gtest.h>
#include <sanitizer/common_interface_defs.h>  // defines __has_feature for GCC

#include <atomic>
#include <cstddef>

#include "ops/movement/family.h"
#include "table/trial.h"

namespace {

std::atomic<int64_t> allocations = 0;

}  // namespace

// These replace glibc's functions for the whole process. Sanitizers have replacements of their own.
#if defined(__GLIBC__) && !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_memalign(size_t alignment, size_t size);

void* malloc(size_t size) noexcept { return ++allocations, __libc_malloc(size); }
void* calloc(size_t count, size_t size) noexcept { return ++allocations, __libc_calloc(count, size); }
void* aligned_alloc(size_t alignment, size_t size) noexcept { return ++allocations, __libc_memalign(alignment, size); }
}
constexpr bool kCountsAllocations = true;
#else
constexpr bool kCountsAllocations = false;
#endif

namespace laneops::test {
namespace {

struct Allocations {
  int64_t phase1;
  int64_t phase2;
};

Allocations AllocationsOf(const Call& call) {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  const int64_t before_phase1 = allocations;
  const aclnnStatus status = call.phase1(&size, &executor);
  const int64_t in_phase1 = allocations - before_phase1;
  EXPECT_EQ(status, ACLNN_SUCCESS);
  EXPECT_GT(in_phase1, 0) << "the counter misses the library's allocations";
  const Buffer workspace(static_cast<int64_t>(size));
  const int64_t before_phase2 = allocations;
  const bool has_run = call.phase2(workspace.data(), size, executor, nullptr) == ACLNN_SUCCESS;
  return {in_phase1, has_run ? allocations - before_phase2 : 0};  // a refusal stores its message
}

Call Widening(const Shape& shape) {
  const Recipe recipe = {&kCast, {Form{kFloat32, shape}, Form{kFloat64, shape}}};
  return recipe.CallOn({Tensor::Of(ACL_FLOAT, shape), Tensor::Of(ACL_DOUBLE, shape)});
}

class Heap : public testing::Test {
  void SetUp() override {
    if (!kCountsAllocations) GTEST_SKIP() << "this build cannot count allocations";
  }
};

TEST_F(Heap, Phase2AllocatesNothingOnceThePoolHasStarted) {
  const ScopedThreads threads(2);
  ASSERT_TRUE(Runs(Widening({1 << 20})));
  for (const OpDef* op : AllOpDefs()) {
    ForEachSeed(20, [&](Random& random) {
      const Trial trial = DrawTrial(*op, random, random.OneIn(10) ? kSeveralTasks : kFewTiles);
      EXPECT_EQ(AllocationsOf(trial.call()).phase2, 0) << trial;
    });
  }
}

TEST_F(Heap, ThePlanCacheLeavesARepeatedCallOnlyItsHandleToAllocate) {
  EXPECT_GT(AllocationsOf(Widening({7, 1, 1013})).phase1, 1);
  EXPECT_EQ(AllocationsOf(Widening({7, 1, 1013})).phase1, 1);
}

}  // namespace
}  // namespace laneops::test
