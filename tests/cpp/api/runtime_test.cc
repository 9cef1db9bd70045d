#include <cmath>
#include <cstdint>
#include <thread>

#include "support.h"

namespace laneops::api_test {

TEST(Runtime, InitAndFinalizeReportRepeats) {
  EXPECT_EQ(aclInit(nullptr), 0);
  EXPECT_EQ(aclInit(nullptr), 100002);
  EXPECT_EQ(aclFinalize(), 0);
  EXPECT_EQ(aclFinalize(), 100037);
  EXPECT_EQ(aclInit("acl.json"), 0);
  EXPECT_EQ(aclnnInit(nullptr), 0);
  EXPECT_EQ(aclnnFinalize(), 0);
  EXPECT_EQ(aclFinalize(), 0);
}

TEST(Runtime, TheDeviceIsReferenceCounted) {
  uint32_t count = 0;
  int32_t device = -1;
  ASSERT_EQ(aclrtGetDeviceCount(&count), 0);
  EXPECT_EQ(count, 1U);
  EXPECT_EQ(aclrtSetDevice(1), 107001);
  EXPECT_EQ(aclrtResetDevice(-1), 107001);
  EXPECT_EQ(aclrtGetDevice(&device), 107002);

  ASSERT_EQ(aclrtSetDevice(0), 0);
  ASSERT_EQ(aclrtSetDevice(0), 0);
  ASSERT_EQ(aclrtResetDevice(0), 0);
  EXPECT_EQ(aclrtGetDevice(&device), 0);
  EXPECT_EQ(device, 0);
  ASSERT_EQ(aclrtResetDevice(0), 0);
  EXPECT_EQ(aclrtGetDevice(&device), 107002);
}

TEST(Runtime, EachThreadHasItsOwnCurrentContext) {
  aclrtContext created = nullptr;
  aclrtContext current = nullptr;
  ASSERT_EQ(aclrtCreateContext(&created, 0), 0);
  std::thread([&] {
    EXPECT_EQ(aclrtGetCurrentContext(&current), 107002);
    EXPECT_EQ(aclrtSetCurrentContext(created), 0);
    EXPECT_EQ(aclrtGetCurrentContext(&current), 0);
  }).join();
  EXPECT_EQ(current, created);

  ASSERT_EQ(aclrtDestroyContext(created), 0);
  EXPECT_EQ(aclrtDestroyContext(created), 107002);
  EXPECT_EQ(aclrtSetCurrentContext(created), 107002);
  EXPECT_EQ(aclrtGetCurrentContext(&current), 107002);
}

TEST(Runtime, StreamsAreDistinctAndDieOnce) {
  aclrtStream first = nullptr;
  aclrtStream second = nullptr;
  ASSERT_EQ(aclrtCreateStream(&first), 0);
  ASSERT_EQ(aclrtCreateStream(&second), 0);
  EXPECT_NE(first, second);
  EXPECT_EQ(aclrtSynchronizeStream(first), 0);
  EXPECT_EQ(aclrtSynchronizeStream(nullptr), 0);
  EXPECT_EQ(aclrtDestroyStream(first), 0);
  EXPECT_EQ(aclrtDestroyStream(first), 107003);
  EXPECT_EQ(aclrtSynchronizeStream(first), 107003);
  EXPECT_EQ(aclrtDestroyStream(second), 0);
  EXPECT_EQ(aclrtCreateStream(nullptr), 100000);
  EXPECT_EQ(aclrtDestroyStream(nullptr), 100000);
}

TEST(Memory, IsAlignedAndFreedOnce) {
  for (const size_t size : {1, 100, 5 << 20}) {
    void* buffer = nullptr;
    ASSERT_EQ(aclrtMalloc(&buffer, size, ACL_MEM_MALLOC_HUGE_FIRST), 0);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(buffer) % 64, 0U);
    EXPECT_EQ(aclrtMemset(buffer, size, 0x1AB, size), 0);
    EXPECT_EQ(static_cast<uint8_t*>(buffer)[size - 1], 0xAB);
    EXPECT_EQ(aclrtFree(buffer), 0);
    EXPECT_EQ(aclrtFree(buffer), 107000);
  }
}

TEST(Memory, RefusesImpossibleRequests) {
  void* buffer = nullptr;
  EXPECT_EQ(aclrtMalloc(&buffer, 0, ACL_MEM_MALLOC_HUGE_FIRST), 100000);
  EXPECT_EQ(aclrtMalloc(nullptr, 1, ACL_MEM_MALLOC_HUGE_FIRST), 100000);
  EXPECT_EQ(aclrtMalloc(&buffer, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST), 207001);
  EXPECT_EQ(aclrtMallocHost(&buffer, size_t{1} << 62), 207001);
  EXPECT_EQ(buffer, nullptr);
  EXPECT_EQ(aclrtFree(nullptr), 100000);
}

TEST(Memory, CopiesAreCheckedInOrder) {
  char to[] = "....";
  const auto bad_kind = static_cast<aclrtMemcpyKind>(6);
  EXPECT_EQ(aclrtMemcpy(nullptr, 0, nullptr, 0, bad_kind), 0);
  EXPECT_EQ(aclrtMemcpy(to, 1, nullptr, 2, ACL_MEMCPY_DEFAULT), 100000);
  EXPECT_EQ(aclrtMemcpy(to, 1, "ab", 2, bad_kind), 100000);
  EXPECT_EQ(aclrtMemcpy(to, 1, "ab", 2, ACL_MEMCPY_DEFAULT), 107000);
  EXPECT_EQ(aclrtMemset(to, 1, 'x', 2), 107000);
  EXPECT_STREQ(to, "....");
  EXPECT_EQ(aclrtMemcpyAsync(to, 4, "ab", 2, ACL_MEMCPY_HOST_TO_DEVICE, nullptr), 0);
  EXPECT_EQ(aclrtMemsetAsync(to + 3, 1, 'x', 1, nullptr), 0);
  EXPECT_STREQ(to, "ab.x");
}

TEST(DataTypes, HaveTheirSizes) {
  EXPECT_EQ(aclDataTypeSize(ACL_BF16), 2U);
  EXPECT_EQ(aclDataTypeSize(ACL_COMPLEX32), 4U);
  EXPECT_EQ(aclDataTypeSize(ACL_COMPLEX128), 16U);
  EXPECT_EQ(aclDataTypeSize(ACL_INT4), 1U);
  EXPECT_EQ(aclDataTypeSize(ACL_STRING), 0U);
  EXPECT_EQ(aclDataTypeSize(ACL_DT_UNDEFINED), 0U);
}

TEST(DataTypes, Float16FollowsIeee) {
  EXPECT_EQ(aclFloatToFloat16(1 + 0x1p-11F), 0x3C00);
  EXPECT_EQ(aclFloatToFloat16(1 + 0x3p-11F), 0x3C02);
  EXPECT_EQ(aclFloatToFloat16(65519), 0x7BFF);
  EXPECT_EQ(aclFloatToFloat16(-65520), 0xFC00);
  EXPECT_EQ(aclFloat16ToFloat(0x7C00), INFINITY);
  EXPECT_EQ(aclFloat16ToFloat(0x0001), 0x1p-24F);
  EXPECT_TRUE(std::isnan(aclFloat16ToFloat(aclFloatToFloat16(NAN))));
}

TEST(Messages, ComeNewestFirstAndOnlyOnce) {
  TakeMessages();
  aclrtSetDevice(7);
  aclrtFree(nullptr);
  std::thread([] { EXPECT_EQ(aclGetRecentErrMsg(), nullptr); }).join();
  const char* messages = aclGetRecentErrMsg();
  EXPECT_EQ(aclrtSetDevice(8), 107001);
  EXPECT_STREQ(messages,
               "aclrtFree: devPtr is null; expected a valid pointer\n"
               "aclrtSetDevice: deviceId is 7; expected 0, the only device");
  EXPECT_THAT(TakeMessages(), HasSubstr("deviceId is 8"));
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
}

TEST(Messages, DropTheOldestWholeLines) {
  for (int device = 1; device <= 1000; ++device) aclrtSetDevice(device);
  const std::string messages = TakeMessages();
  EXPECT_THAT(messages, AllOf(StartsWith("aclrtSetDevice: deviceId is 1000;"), testing::EndsWith("the only device")));
  EXPECT_LE(messages.size(), 2048U);
}

TEST(Host, IsWhereProgramsRunAndHasMemoryOfItsOwn) {
  aclrtRunMode mode = ACL_DEVICE;
  EXPECT_EQ(aclrtGetRunMode(&mode), 0);
  EXPECT_EQ(mode, ACL_HOST);
  EXPECT_EQ(aclrtGetRunMode(nullptr), 100000);

  void* memory = nullptr;
  ASSERT_EQ(aclrtMallocHost(&memory, 4), 0);
  ASSERT_EQ(aclrtMemset(memory, 4, 1, 4), 0);
  EXPECT_EQ(aclrtSynchronizeDevice(), 0);
  EXPECT_EQ(*static_cast<uint32_t*>(memory), 0x01010101U);
  EXPECT_EQ(aclrtFreeHost(memory), 0);
  EXPECT_NE(aclrtFreeHost(memory), 0);
}

}  // namespace laneops::api_test
