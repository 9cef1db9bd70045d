#include <cstdint>

#include "support.h"

namespace laneops::api_test {
namespace {

Shape ListOf(decltype(&aclGetViewShape) getter, const Tensor& tensor) {
  int64_t* values = nullptr;
  uint64_t count = 0;
  EXPECT_EQ(getter(tensor.get(), &values, &count), 0);
  const std::unique_ptr<int64_t[]> owner(values);
  return {values, values + count};
}

void* AddressOf(const Tensor& tensor) {
  void* address = nullptr;
  EXPECT_EQ(aclGetRawTensorAddr(tensor.get(), &address), 0);
  return address;
}

}  // namespace

TEST(Descriptor, CopiesItsArguments) {
  float data[24];
  int64_t shape[] = {2, 3};
  int64_t strides[] = {-1, 4};
  int64_t storage[] = {24};
  const Tensor tensor(aclCreateTensor(shape, 2, ACL_FLOAT, strides, 5, ACL_FORMAT_NC, storage, 1, data),
                      aclDestroyTensor);
  shape[0] = strides[0] = storage[0] = 0;

  EXPECT_THAT(ListOf(aclGetViewShape, tensor), ElementsAre(2, 3));
  EXPECT_THAT(ListOf(aclGetViewStrides, tensor), ElementsAre(-1, 4));
  EXPECT_THAT(ListOf(aclGetStorageShape, tensor), ElementsAre(24));
  EXPECT_EQ(AddressOf(tensor), data);
  int64_t offset = 0;
  aclFormat format = ACL_FORMAT_UNDEFINED;
  aclDataType dtype = ACL_DT_UNDEFINED;
  EXPECT_EQ(aclGetViewOffset(tensor.get(), &offset), 0);
  EXPECT_EQ(aclGetFormat(tensor.get(), &format), 0);
  EXPECT_EQ(aclGetDataType(tensor.get(), &dtype), 0);
  EXPECT_EQ(offset, 5);
  EXPECT_EQ(format, ACL_FORMAT_NC);
  EXPECT_EQ(dtype, ACL_FLOAT);
}

TEST(Descriptor, HoldsWhatOperatorsWillRefuse) {
  const Tensor tensor =
      Dense({2, 1, 1, 1, 1, 1, 1, 3, 5}, nullptr, static_cast<aclDataType>(999), static_cast<aclFormat>(999));
  EXPECT_THAT(ListOf(aclGetViewStrides, tensor), ElementsAre(15, 15, 15, 15, 15, 15, 15, 5, 1));
  aclFormat format = ACL_FORMAT_ND;
  aclDataType dtype = ACL_FLOAT;
  EXPECT_EQ(aclGetFormat(tensor.get(), &format), 0);
  EXPECT_EQ(aclGetDataType(tensor.get(), &dtype), 0);
  EXPECT_EQ(format, -1);
  EXPECT_EQ(dtype, -1);
  EXPECT_EQ(Phases().PlanSqrt(tensor, tensor), 161002);
}

TEST(Descriptor, RefusesMissingListsAndNulls) {
  const int64_t one = 1;
  EXPECT_EQ(aclCreateTensor(nullptr, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &one, 1, nullptr), nullptr);
  EXPECT_THAT(TakeMessages(), StartsWith("aclCreateTensor: viewDims is null"));
  EXPECT_EQ(aclCreateTensor(&one, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 1, nullptr), nullptr);
  EXPECT_EQ(aclCreateTensor(&one, UINT64_MAX, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr), nullptr);

  const Tensor scalar = Dense({}, nullptr);
  uint64_t count = 0;
  EXPECT_THAT(ListOf(aclGetViewShape, scalar), ElementsAre());
  EXPECT_EQ(aclGetViewShape(scalar.get(), nullptr, &count), 161001);
  EXPECT_EQ(aclGetViewOffset(scalar.get(), nullptr), 161001);
  EXPECT_EQ(aclSetRawTensorAddr(nullptr, &count), 161001);
  EXPECT_EQ(aclDestroyTensor(nullptr), 0);
}

TEST(Descriptor, InitKeepsWhatIsLeftOut) {
  float data[6];
  const Tensor tensor = Dense({2, 3}, data);
  ASSERT_EQ(aclInitTensor(tensor.get(), nullptr, 0, ACL_INT32, nullptr, 1, ACL_FORMAT_ND, nullptr, 0, nullptr), 0);
  EXPECT_THAT(ListOf(aclGetViewShape, tensor), ElementsAre(2, 3));
  EXPECT_THAT(ListOf(aclGetViewStrides, tensor), ElementsAre(3, 1));
  EXPECT_EQ(AddressOf(tensor), data);

  const int64_t shape[] = {1, 2, 2};
  ASSERT_EQ(aclInitTensor(tensor.get(), shape, 3, ACL_INT32, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, data + 1), 0);
  EXPECT_THAT(ListOf(aclGetViewStrides, tensor), ElementsAre(4, 2, 1));
  EXPECT_THAT(ListOf(aclGetStorageShape, tensor), ElementsAre(2, 3));
  EXPECT_EQ(AddressOf(tensor), data + 1);
  EXPECT_EQ(aclInitTensor(tensor.get(), nullptr, 2, ACL_INT32, shape, 0, ACL_FORMAT_ND, nullptr, 0, nullptr), 161002);
}

TEST(Descriptor, HandsOutListsThatCCanFree) {
  int64_t* shape = nullptr;
  uint64_t rank = 0;
  ASSERT_EQ(aclGetViewShape(Dense({2, 3}, nullptr).get(), &shape, &rank), 0);
  EXPECT_THAT(Shape(shape, shape + rank), ElementsAre(2, 3));
  laneopsFreeDims(shape);
}

TEST(Descriptor, StorageBoundsTheViewWhenGiven) {
  const auto plan = [](const Shape& storage) {
    const int64_t length = 4;
    const Tensor x(
        aclCreateTensor(&length, 1, ACL_FLOAT, nullptr, 1, ACL_FORMAT_ND, storage.data(), storage.size(), nullptr),
        aclDestroyTensor);
    Phases phases;
    const aclnnStatus status = phases.PlanSqrt(x, Dense({4}, nullptr));
    if (status == 0) aclDestroyAclOpExecutor(phases.executor);
    return status;
  };
  EXPECT_EQ(plan({}), 0);
  EXPECT_EQ(plan({5}), 0);
  EXPECT_EQ(plan({2, 2}), 0) << "the offset of a contiguous view does not count";
  EXPECT_EQ(plan({3}), 161002);
  EXPECT_EQ(plan({-1}), 161002);
  EXPECT_EQ(plan({-3, -3}), 161002);
  EXPECT_EQ(plan({INT64_MAX, 2}), 161002);
}

TEST(IntArray, NullGivesAnEmptyOne) {
  uint64_t size = 0;
  EXPECT_EQ(aclGetIntArraySize(Ints(Shape(20, 1)).get(), &size), 0);
  EXPECT_EQ(size, 20U);
  EXPECT_EQ(aclGetIntArraySize(IntArray(aclCreateIntArray(nullptr, 3), aclDestroyIntArray).get(), &size), 0);
  EXPECT_EQ(size, 0U);
  EXPECT_EQ(aclGetIntArraySize(nullptr, &size), 161001);
  EXPECT_EQ(aclDestroyIntArray(nullptr), 0);
}

}  // namespace laneops::api_test
