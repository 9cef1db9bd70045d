#include <array>
#include <thread>

#include "aclnnop/aclnn_linalg_qr.h"
#include "aclnnop/aclnn_mean.h"
#include "support.h"

namespace laneops::api_test {

class Executor : public testing::Test {
 protected:
  void PlanRepeatable() {
    ASSERT_EQ(phases.PlanSqrt(x, out), 0);
    ASSERT_EQ(aclSetAclOpExecutorRepeatable(phases.executor), 0);
    repeatable.reset(phases.executor);
  }

  std::array<float, 2> squares = {4, 9};
  std::array<float, 2> roots = {};
  Tensor x = Dense({2}, squares.data());
  Tensor out = Dense({2}, roots.data());
  Phases phases;
  std::unique_ptr<aclOpExecutor, decltype(&aclDestroyAclOpExecutor)> repeatable = {nullptr, aclDestroyAclOpExecutor};
};

TEST_F(Executor, OutlivesItsDescriptors) {
  ASSERT_EQ(phases.PlanSqrt(x, out), 0);
  x.reset();
  out.reset();
  ASSERT_EQ(phases.Run(), 0);
  EXPECT_THAT(roots, ElementsAre(2, 3));
}

TEST_F(Executor, KeepsTheLayoutOfPhase1) {
  ASSERT_EQ(phases.PlanSqrt(x, out), 0);
  const int64_t huge = 1 << 30;
  ASSERT_EQ(aclInitTensor(x.get(), &huge, 1, ACL_DOUBLE, nullptr, 7, ACL_FORMAT_ND, &huge, 1, nullptr), 0);
  ASSERT_EQ(phases.Run(), 0);
  EXPECT_THAT(roots, ElementsAre(2, 3));
}

TEST_F(Executor, SeesEveryKindOfRebinding) {
  PlanRepeatable();
  float value = 0;
  for (const auto rebind : {aclSetInputTensorAddr, aclSetOutputTensorAddr, aclSetTensorAddr, AclSetInputTensorAddr,
                            AclSetOutputTensorAddr, AclSetTensorAddr}) {
    ++value;
    std::array<float, 2> input = {value * value, 0};
    std::array<float, 2> output = {};
    ASSERT_EQ(rebind(phases.executor, 0, x.get(), input.data()), 0);
    ASSERT_EQ(aclSetRawTensorAddr(out.get(), output.data()), 0);
    ASSERT_EQ(phases.Run(), 0);
    EXPECT_THAT(output, ElementsAre(value, 0));
    EXPECT_EQ(rebind(nullptr, 0, x.get(), nullptr), 561103);
    EXPECT_EQ(rebind(phases.executor, 0, nullptr, nullptr), 561103);
  }
  EXPECT_THAT(roots, ElementsAre(0, 0));
}

TEST_F(Executor, NeedsAddressesOnlyInPhase2) {
  x = Dense({2}, nullptr);
  PlanRepeatable();
  EXPECT_EQ(phases.Run(), 161001);
  EXPECT_THAT(TakeMessages(), AllOf(StartsWith("aclnnSqrt: "), HasSubstr("self")));
  ASSERT_EQ(aclSetInputTensorAddr(phases.executor, 0, x.get(), squares.data()), 0);
  x.reset();
  ASSERT_EQ(phases.Run(), 0);
  EXPECT_THAT(roots, ElementsAre(2, 3));
}

// The leak checker of the sanitizer build sees whether each of these frees its executor.
TEST_F(Executor, IsFreedByAFailedRunOrByHand) {
  ASSERT_EQ(phases.PlanSqrt(Dense({2}, nullptr), out), 0);
  EXPECT_EQ(phases.Run(), 161001);
  ASSERT_EQ(phases.PlanSqrt(x, out), 0);
  EXPECT_EQ(aclDestroyAclOpExecutor(phases.executor), 0);
  EXPECT_THAT(roots, ElementsAre(0, 0));
}

TEST_F(Executor, NullsHaveCannsStatuses) {
  EXPECT_EQ(aclnnSqrtGetWorkspaceSize(x.get(), out.get(), nullptr, &phases.executor), 161001);
  EXPECT_EQ(aclnnSqrtGetWorkspaceSize(x.get(), out.get(), &phases.size, nullptr), 161001);
  EXPECT_EQ(aclnnSqrtGetWorkspaceSize(x.get(), nullptr, &phases.size, &phases.executor), 161001);
  EXPECT_EQ(aclnnMeanGetWorkspaceSize(x.get(), nullptr, false, ACL_FLOAT, out.get(), &phases.size, &phases.executor),
            161001);
  EXPECT_EQ(aclnnLinalgQrGetWorkspaceSize(x.get(), 2, nullptr, out.get(), &phases.size, &phases.executor), 561103);
  EXPECT_EQ(phases.executor, nullptr);
  EXPECT_EQ(phases.Run(), 161001);
  EXPECT_EQ(aclSetAclOpExecutorRepeatable(nullptr), 561103);
  EXPECT_EQ(aclDestroyAclOpExecutor(nullptr), 561103);
}

TEST_F(Executor, ARefusalNamesTheFunctionAndTheParameter) {
  EXPECT_EQ(phases.PlanSqrt(x, Dense({3}, roots.data())), 161002);
  EXPECT_THAT(TakeMessages(),
              AllOf(StartsWith("aclnnSqrtGetWorkspaceSize: "), HasSubstr("out"), HasSubstr("[3]"), HasSubstr("[2]")));
}

TEST_F(Executor, ThreadsShareAnInputDescriptor) {
  const auto caller = [&] {
    for (int run = 0; run < 200; ++run) {
      std::array<float, 2> result = {};
      Phases own;
      ASSERT_EQ(own.PlanSqrt(x, Dense({2}, result.data())), 0);
      ASSERT_EQ(own.Run(), 0);
      ASSERT_THAT(result, ElementsAre(2, 3));
    }
  };
  std::thread other(caller);
  caller();
  other.join();
}

TEST_F(Executor, MeanV2CanLeaveEmptyAxesAlone) {
  ASSERT_EQ(aclnnMeanV2GetWorkspaceSize(x.get(), Ints({}).get(), true, true, out.get(), &phases.size, &phases.executor),
            0);
  ASSERT_EQ(phases.Run(aclnnMeanV2), 0);
  EXPECT_THAT(roots, ElementsAre(4, 9));

  out = Dense({1}, roots.data());
  ASSERT_EQ(
      aclnnMeanV2GetWorkspaceSize(x.get(), Ints({}).get(), true, false, out.get(), &phases.size, &phases.executor), 0);
  ASSERT_EQ(phases.Run(aclnnMeanV2), 0);
  EXPECT_THAT(roots, ElementsAre(6.5, 9));
}

TEST_F(Executor, QrNeedsNoQInModeR) {
  squares = {3, 4};
  x = Dense({2, 1}, squares.data());
  out = Dense({1, 1}, roots.data());
  ASSERT_EQ(laneopsQrGetWorkspaceSize(x.get(), 2, true, nullptr, out.get(), nullptr, &phases.size, &phases.executor),
            0);
  ASSERT_EQ(phases.Run(laneopsQr), 0);
  EXPECT_FLOAT_EQ(roots[0], 5);
}

}  // namespace laneops::api_test
