// The workspace that phase 1 asks for.
#include <gtest/gtest.h>

#include "support/operators.h"
#include "support/reference.h"

namespace laneops::test {
namespace {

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
