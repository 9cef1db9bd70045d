#include <chrono>
#include <thread>

#include "support.h"

namespace laneops::api_test {

TEST(Events, TimeWhatLiesBetweenThem) {
  aclrtEvent start = nullptr;
  aclrtEvent end = nullptr;
  ASSERT_EQ(aclrtCreateEvent(&start), ::ACL_SUCCESS);
  ASSERT_EQ(aclrtCreateEventWithFlag(&end, ACL_EVENT_TIME_LINE | ACL_EVENT_SYNC), 0);
  const auto before = std::chrono::steady_clock::now();
  ASSERT_EQ(aclrtRecordEvent(start, nullptr), 0);
  float ms = -1;
  EXPECT_EQ(aclrtEventElapsedTime(&ms, start, end), 507000);
  EXPECT_THAT(TakeMessages(), HasSubstr("endEvent is not recorded"));
  EXPECT_EQ(ms, -1);

  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  ASSERT_EQ(aclrtRecordEvent(end, nullptr), 0);
  const std::chrono::duration<float, std::milli> around = std::chrono::steady_clock::now() - before;
  EXPECT_EQ(aclrtStreamWaitEvent(nullptr, end), 0);
  EXPECT_EQ(aclrtSynchronizeEvent(end), 0);
  ASSERT_EQ(aclrtEventElapsedTime(&ms, start, end), 0);
  EXPECT_GE(ms, 2);
  EXPECT_LE(ms, around.count());
  EXPECT_EQ(aclrtDestroyEvent(start), 0);
  EXPECT_EQ(aclrtDestroyEvent(end), 0);
}

TEST(Events, AreCompleteFromRecordToReset) {
  aclrtEvent event = nullptr;
  const auto statuses = [&] {
    aclrtEventStatus status = ACL_EVENT_STATUS_RESERVED;
    aclrtEventRecordedStatus recorded = {};
    EXPECT_EQ(aclrtQueryEvent(event, &status), 0);
    EXPECT_EQ(aclrtQueryEventStatus(event, &recorded), 0);
    return std::vector<int>{status, recorded};
  };
  ASSERT_EQ(aclrtCreateEvent(&event), 0);
  EXPECT_THAT(statuses(), ElementsAre(1, 0));
  ASSERT_EQ(aclrtRecordEvent(event, nullptr), 0);
  EXPECT_THAT(statuses(), ElementsAre(0, 1));
  ASSERT_EQ(aclrtResetEvent(event, nullptr), 0);
  EXPECT_THAT(statuses(), ElementsAre(1, 0));
  EXPECT_EQ(aclrtDestroyEvent(event), 0);
}

TEST(Events, NullAndStaleOnesAreRefused) {
  aclrtEvent event = nullptr;
  EXPECT_EQ(aclrtCreateEvent(nullptr), 100000);
  EXPECT_EQ(aclrtRecordEvent(nullptr, nullptr), 100000);
  EXPECT_EQ(aclrtDestroyEvent(nullptr), 100000);
  ASSERT_EQ(aclrtCreateEvent(&event), 0);
  EXPECT_EQ(aclrtQueryEvent(event, nullptr), 100000);
  EXPECT_EQ(aclrtEventElapsedTime(nullptr, event, event), 100000);
  ASSERT_EQ(aclrtDestroyEvent(event), 0);
  EXPECT_EQ(aclrtDestroyEvent(event), 107000);
  EXPECT_EQ(aclrtSynchronizeEvent(event), 107000);
}

TEST(MemoryInfo, IsTheHostsMemory) {
  size_t free = 0;
  size_t total = 0;
  ASSERT_EQ(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total), 0);
  EXPECT_GT(free, size_t{1} << 20);
  EXPECT_LE(free, total);
  EXPECT_EQ(aclrtGetMemInfo(ACL_DDR_MEM, nullptr, &total), 100000);
  EXPECT_EQ(aclrtGetMemInfo(aclrtMemAttr{18}, &free, &total), 100000);
}

}  // namespace laneops::api_test
