// Phase 1 remembers plans. Each test makes a call that differs from the one before in one respect.
#include <array>
#include <thread>

#include "aclnnop/aclnn_copy.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_quantize.h"
#include "support.h"

namespace laneops::api_test {
namespace {

using Four = std::array<float, 4>;

Tensor Square(float* data, const Shape& strides, int64_t offset = 0, int64_t storage = 5) {
  const int64_t shape[] = {2, 2};
  return {aclCreateTensor(shape, 2, ACL_FLOAT, strides.data(), offset, ACL_FORMAT_ND, &storage, 1, data),
          aclDestroyTensor};
}

aclnnStatus Copy(const Tensor& to, const Tensor& from) {
  Phases phases;
  const aclnnStatus status = aclnnInplaceCopyGetWorkspaceSize(to.get(), from.get(), &phases.size, &phases.executor);
  return status != 0 ? status : phases.Run(aclnnInplaceCopy);
}

}  // namespace

TEST(PlanCache, TellsLayoutsApart) {
  float data[] = {1, 2, 3, 4, 5};
  Four result = {};
  const Tensor out = Dense({2, 2}, result.data());
  for (int round = 0; round < 2; ++round) {
    ASSERT_EQ(Copy(out, Square(data, {2, 1})), 0);
    EXPECT_EQ(result, (Four{1, 2, 3, 4}));
    ASSERT_EQ(Copy(out, Square(data, {1, 2})), 0);
    EXPECT_EQ(result, (Four{1, 3, 2, 4}));
    ASSERT_EQ(Copy(out, Square(data, {1, 2}, 1)), 0);
    EXPECT_EQ(result, (Four{2, 4, 3, 5}));
    EXPECT_EQ(Copy(out, Square(data, {1, 2}, 1, 4)), 161002);
  }
}

TEST(PlanCache, TellsOptionsApart) {
  Four data = {2, 4, 6, 8};
  float scales[] = {1, 2};
  const Tensor x = Dense({2, 2}, data.data());
  Phases phases;
  for (const int32_t axis : {0, 1, 0}) {
    std::array<int8_t, 4> codes = {};
    ASSERT_EQ(
        aclnnQuantizeGetWorkspaceSize(x.get(), Dense({2}, scales).get(), nullptr, ACL_INT8, axis,
                                      Dense({2, 2}, codes.data(), ACL_INT8).get(), &phases.size, &phases.executor),
        0);
    ASSERT_EQ(phases.Run(aclnnQuantize), 0);
    EXPECT_THAT(codes, axis == 0 ? ElementsAre(2, 4, 3, 4) : ElementsAre(2, 2, 6, 4));

    std::array<float, 2> means = {};
    ASSERT_EQ(aclnnMeanGetWorkspaceSize(x.get(), Ints({axis}).get(), false, ACL_FLOAT, Dense({2}, means.data()).get(),
                                        &phases.size, &phases.executor),
              0);
    ASSERT_EQ(phases.Run(aclnnMean), 0);
    EXPECT_THAT(means, axis == 0 ? ElementsAre(4, 6) : ElementsAre(3, 7));
  }
}

TEST(PlanCache, AnOverlapNeitherUsesNorLeavesAPlan) {
  Four data = {1, 2, 3, 4};
  Four other = {};
  const Tensor transposed = Square(data.data(), {1, 2});
  const auto workspace_for = [&](float* address) {
    Phases phases;
    EXPECT_EQ(aclnnInplaceCopyGetWorkspaceSize(Dense({2, 2}, address).get(), transposed.get(), &phases.size,
                                               &phases.executor),
              0);
    EXPECT_EQ(phases.Run(aclnnInplaceCopy), 0);
    return phases.size;
  };
  const uint64_t apart = workspace_for(other.data());
  EXPECT_GT(workspace_for(data.data()), apart);
  EXPECT_EQ(data, (Four{1, 3, 2, 4}));
  EXPECT_EQ(workspace_for(other.data()), apart);
}

TEST(PlanCache, APlanOutlivesItsThreadAndItsSlot) {
  float data[] = {9, 0};
  Phases kept;
  std::thread([&] {
    ASSERT_EQ(kept.PlanSqrt(Dense({1}, data), Dense({1}, data + 1)), 0);
    for (int64_t length = 1; length < 500; ++length) {
      Phases evicting;
      ASSERT_EQ(evicting.PlanSqrt(Dense({length}, nullptr), Dense({length}, nullptr)), 0);
      aclDestroyAclOpExecutor(evicting.executor);
    }
  }).join();
  ASSERT_EQ(kept.Run(), 0);
  EXPECT_EQ(data[1], 3);
}

}  // namespace laneops::api_test
