// These tests change global settings: ctest runs each in a process of its own.
#include <cstdlib>

#include "aclnnop/aclnn_expand.h"
#include "support.h"

namespace laneops::api_test {
namespace {

// Expands a bfloat16 scalar, which Ascend910B2 can and Ascend310P3 cannot.
aclnnStatus PlanExpandBfloat16(Phases& phases) {
  static uint16_t data[3];
  return aclnnExpandGetWorkspaceSize(Dense({1}, data, ACL_BF16).get(), Ints({2}).get(),
                                     Dense({2}, data + 1, ACL_BF16).get(), &phases.size, &phases.executor);
}

aclnnStatus ExpandBfloat16() {
  Phases phases;
  const aclnnStatus status = PlanExpandBfloat16(phases);
  return status != 0 ? status : phases.Run(aclnnExpand);
}

std::string LogOfSqrt(aclFormat format) {
  float data[2] = {};
  Phases phases;
  testing::internal::CaptureStderr();
  EXPECT_EQ(phases.PlanSqrt(Dense({1}, data, ACL_FLOAT, format), Dense({1}, data + 1)), 0);
  EXPECT_EQ(phases.Run(), 0);
  return testing::internal::GetCapturedStderr();
}

}  // namespace

class Settings : public testing::Test {
 protected:
  Settings() {
    for (const char* name : {"LANEOPS_SOC", "LANEOPS_LOG", "LANEOPS_NUM_THREADS"}) unsetenv(name);
  }
};

TEST_F(Settings, AChipIsChosenByName) {
  const char* initial = aclrtGetSocName();
  ASSERT_EQ(laneopsSetSoc("Ascend310P3"), 0);
  EXPECT_EQ(ExpandBfloat16(), 161002);
  ASSERT_EQ(laneopsSetSoc(std::string("Ascend950DT_9581").c_str()), 0);
  EXPECT_EQ(ExpandBfloat16(), 0);

  EXPECT_EQ(laneopsSetSoc(nullptr), 100000);
  EXPECT_EQ(laneopsSetSoc("Ascend310B1"), 100000);
  EXPECT_THAT(TakeMessages(), AllOf(StartsWith("laneopsSetSoc: "), HasSubstr("Ascend310B1"), HasSubstr("Ascend910B2")));
  EXPECT_STREQ(aclrtGetSocName(), "Ascend950DT_9581");
  EXPECT_STREQ(initial, "generic");
}

TEST_F(Settings, APlanKeepsItsProfile) {
  Phases phases;
  ASSERT_EQ(PlanExpandBfloat16(phases), 0);
  ASSERT_EQ(laneopsSetSoc("Ascend310P3"), 0);
  EXPECT_EQ(phases.Run(aclnnExpand), 0);
}

TEST_F(Settings, TheEnvironmentAppliesUntilACallOverridesIt) {
  setenv("LANEOPS_SOC", "Ascend310P3", 1);
  setenv("LANEOPS_NUM_THREADS", "3", 1);
  EXPECT_EQ(ExpandBfloat16(), 161002);
  EXPECT_EQ(laneopsGetNumThreads(), 3);

  ASSERT_EQ(laneopsSetSoc("Ascend910B2"), 0);
  ASSERT_EQ(laneopsSetNumThreads(5), 0);
  EXPECT_EQ(laneopsSetNumThreads(0), 100000);
  ASSERT_EQ(aclInit(nullptr), 0);
  EXPECT_STREQ(aclrtGetSocName(), "Ascend910B2");
  EXPECT_EQ(laneopsGetNumThreads(), 5);
}

TEST_F(Settings, AFaultyVariableStopsInitAndPlanning) {
  for (const char* name : {"LANEOPS_SOC", "LANEOPS_LOG", "LANEOPS_NUM_THREADS"}) {
    setenv(name, "2x", 1);
    EXPECT_EQ(aclInit(nullptr), 100000);
    EXPECT_THAT(TakeMessages(), AllOf(HasSubstr(name), HasSubstr("2x")));
    EXPECT_EQ(ExpandBfloat16(), 161002);
    EXPECT_THAT(TakeMessages(), HasSubstr(name));
    setenv(name, "", 1);
    EXPECT_EQ(ExpandBfloat16(), 0);
  }
  EXPECT_EQ(aclInit(nullptr), 0);
}

TEST_F(Settings, TheLogIsSilentByDefault) { EXPECT_EQ(LogOfSqrt(ACL_FORMAT_FRACTAL_NZ), ""); }

TEST_F(Settings, TheLogWarnsOfBlockedFormats) {
  setenv("LANEOPS_LOG", "warn", 1);
  EXPECT_THAT(LogOfSqrt(ACL_FORMAT_FRACTAL_NZ), HasSubstr("FRACTAL_NZ"));
}

TEST_F(Settings, TheLogReportsEachPlan) {
  setenv("LANEOPS_LOG", "debug", 1);
  const std::string first = LogOfSqrt(ACL_FORMAT_ND);
  EXPECT_EQ(LogOfSqrt(ACL_FORMAT_ND), first);
  EXPECT_THAT(first, AllOf(StartsWith("laneops: "), HasSubstr("sqrt"), HasSubstr("float32"),
                           HasSubstr(laneopsGetTarget()), HasSubstr("workspace")));
}

}  // namespace laneops::api_test
