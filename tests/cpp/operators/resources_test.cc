// The memory that the two phases use.
#include <gtest/gtest.h>
#include <sanitizer/common_interface_defs.h>  // defines __has_feature for GCC

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>

#include "operators/scenario.h"
#include "support/operators.h"
#include "support/reference.h"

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

int64_t AllocationsInPhase2(const Call& call) {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  const int64_t before_phase1 = allocations;
  EXPECT_EQ(call.phase1(&size, &executor), ACLNN_SUCCESS);
  EXPECT_GT(allocations, before_phase1) << "the counter misses the library's allocations";
  const Buffer workspace(static_cast<int64_t>(size));
  const int64_t before = allocations;
  EXPECT_EQ(call.phase2(workspace.data(), size, executor, nullptr), ACLNN_SUCCESS);
  return allocations - before;
}

TEST(Resources, Phase2AllocatesNothing) {
  if (!kCountsAllocations) GTEST_SKIP() << "this build cannot count allocations";
  const ScopedThreads threads(2);
  const Tensor large = Tensor::Of(ACL_DOUBLE, {1 << 20});
  const Call starts_the_pool = InplaceSqrt(large);
  ASSERT_TRUE(Succeeds(starts_the_pool));
  EXPECT_EQ(AllocationsInPhase2(starts_the_pool), 0);

  ForEachSeed(300, [](Random& random) {
    const Call call = random.Pick(AllOperators()).draw(random, random.OneIn(30) ? kManyElements : kFewElements).call();
    EXPECT_EQ(AllocationsInPhase2(call), 0) << call;
  });

  Random random(1);
  for (const auto& [batch, m, n] : {std::array{500, 4, 3}, {1, 300, 200}, {1, 5000, 9}, {3, 40, 70}}) {
    const int64_t k = std::min(m, n);
    const Tensor a = random.Input(ACL_FLOAT, {batch, m, n});
    const Tensor q = Tensor::Of(ACL_FLOAT, {batch, m, k});
    const Tensor r = Tensor::Of(ACL_FLOAT, {batch, k, n});
    const Tensor b = random.Input(ACL_FLOAT, {batch, m});
    for (const Call& call : {LinalgQr(a, 0, q, r), Qr(a, 0, true, q, r, Tensor::Of(ACL_INT32, {batch, n})),
                             Lstsq(a, b, LANEOPS_DEFAULT_RCOND, Tensor::Of(ACL_FLOAT, {batch, n}), {})}) {
      EXPECT_EQ(AllocationsInPhase2(call), 0) << call;
    }
  }
}

// Terabytes without data. That these finish shows, too, that phase 1 does not visit the elements.
TEST(Resources, WorkspaceDoesNotGrowWithTheTensor) {
  constexpr uint64_t kLimit = 2 << 20;
  const ScopedThreads threads(2);
  const std::vector<Shape> shapes = {
      {1 << 14, 1 << 14, 1 << 14}, {3, int64_t{1} << 40, 2}, {int64_t{1} << 40, 2, 3}, {2, 3, int64_t{1} << 40}};
  for (const Shape& shape : shapes) {
    for (const std::vector<int>& order : std::vector<std::vector<int>>{{0, 1, 2}, {0, 2, 1}, {2, 1, 0}}) {
      const Tensor x = Tensor::Unallocated(ACL_FLOAT16, Permuted(shape, order));
      const auto dense = [](aclDataType dtype, const Shape& of) { return Tensor::Unallocated(dtype, Dense(of)); };
      std::vector<Call> calls = {
          Sqrt(x, dense(ACL_DOUBLE, shape)),
          InplaceSqrt(x),
          Cast(x, dense(ACL_INT64, shape)),
          Copy(dense(ACL_FLOAT, {shape[2]}), x),
          GlobalAveragePool(x, dense(ACL_FLOAT16, {shape[0], shape[1], 1})),
          Mean(x, {}, false, dense(ACL_DOUBLE, {})),
      };
      for (int32_t axis = 0; axis < 3; ++axis) {
        const Tensor scales = dense(ACL_FLOAT, {shape[axis]});
        const Tensor zero_points = dense(ACL_INT32, {shape[axis]});
        calls.push_back(Quantize(x, scales, zero_points, axis, dense(ACL_INT8, shape)));
        calls.push_back(Dequantize(dense(ACL_INT8, shape), scales, zero_points, axis, x));
        calls.push_back(Calibrate(x, ACL_UINT8, axis, false, scales, zero_points));
        calls.push_back(Mean(x, {axis}, false, dense(ACL_FLOAT, ReducedShape(shape, {axis}, false))));
      }
      for (const Call& call : calls) {
        const Verdict verdict = PlanOnly(call);
        EXPECT_EQ(verdict.message, "") << call;
        EXPECT_LE(verdict.workspace_size, kLimit) << call;
      }
    }
  }
}

}  // namespace
}  // namespace laneops::test
