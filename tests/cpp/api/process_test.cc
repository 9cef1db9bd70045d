// What a process may do around the library: fork, limit its memory, and change the floating-point mode.
#include <sanitizer/common_interface_defs.h>  // defines __has_feature for GCC
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <thread>

#include "support.h"

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace laneops::api_test {
namespace {

// Enough for several threads.
constexpr int64_t kRootCount = 1 << 19;

class RootsOf {
 public:
  explicit RootsOf(float square) : squares_(kRootCount, square), roots_(kRootCount) {}

  bool AreAll(float expected) {
    Phases phases;
    return phases.PlanSqrt(Dense({kRootCount}, squares_.data()), Dense({kRootCount}, roots_.data())) == ACLNN_SUCCESS &&
           phases.Run() == ACLNN_SUCCESS && std::count(roots_.begin(), roots_.end(), expected) == kRootCount;
  }

 private:
  std::vector<float> squares_;
  std::vector<float> roots_;
};

// A child that hangs is ended by its alarm.
bool HoldsInChild(const std::function<bool()>& condition) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    _exit(condition() ? 0 : 1);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

int64_t ThreadsInProcess() { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); }

class ChildThreads : public testing::Test {
  void SetUp() override {
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
    GTEST_SKIP() << "a sanitizer's own locks and mappings survive neither a fork nor a limit";
#endif
    ASSERT_EQ(laneopsSetNumThreads(3), ACL_SUCCESS);
  }
};

TEST_F(ChildThreads, StartAfreshWhateverTheParentWasDoing) {
  std::atomic<bool> is_done = false;
  std::thread computing([&] {
    for (RootsOf roots(9); !is_done;) EXPECT_TRUE(roots.AreAll(3));
  });
  // This one holds the library's lock most of the time.
  std::thread bookkeeping([&] {
    while (!is_done) laneopsSetSoc("generic");
  });
  RootsOf roots(4);
  for (int child = 0; child < 30 && !HasFailure(); ++child) {
    EXPECT_TRUE(HoldsInChild([&] {
      const int64_t before = ThreadsInProcess();
      return roots.AreAll(2) && ThreadsInProcess() == before + 2;
    }));
  }
  is_done = true;
  computing.join();
  bookkeeping.join();
}

TEST_F(ChildThreads, AreDoneWithoutWhenNoStackFits) {
  RootsOf roots(4);
  EXPECT_TRUE(HoldsInChild([&] {
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t bytes = pages * getpagesize() + (1 << 20);
    const rlimit limit = {bytes, bytes};
    return setrlimit(RLIMIT_AS, &limit) == 0 && roots.AreAll(2) && roots.AreAll(2);
  }));
}

TEST(FloatMode, RoundingUpwardChangesNoResultAndIsKept) {
  const float nearest = std::sqrt(2.0f);
  ASSERT_EQ(laneopsSetNumThreads(2), ACL_SUCCESS);
  RootsOf roots(2);
  std::fesetround(FE_UPWARD);
  EXPECT_TRUE(roots.AreAll(nearest));
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
}

#ifdef __x86_64__
TEST(FloatMode, FlushingToZeroChangesNoResultAndIsKept) {
  constexpr unsigned kFlush = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
  RootsOf roots(0x1p-140f);
  // The second thread starts before the mode is set, and the third inherits it.
  for (const int threads : {2, 1, 2, 3}) {
    ASSERT_EQ(laneopsSetNumThreads(threads), ACL_SUCCESS);
    const unsigned flush = _mm_getcsr() & kFlush;
    for (int call = 0; call < 5; ++call) EXPECT_TRUE(roots.AreAll(0x1p-70f));
    EXPECT_EQ(_mm_getcsr() & kFlush, flush);
    _mm_setcsr(_mm_getcsr() | kFlush);
  }
  _mm_setcsr(_mm_getcsr() & ~kFlush);
}
#endif

}  // namespace
}  // namespace laneops::api_test
