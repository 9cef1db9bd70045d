// Outputs too large for the caches, which the engine writes in a way of its own.
#include <gtest/gtest.h>

#include <cstring>

#include "support/operators.h"
#include "support/random.h"

namespace laneops::test {
namespace {

constexpr int64_t kOutputBytes = 34 << 20;
constexpr int64_t kPieces = 8;

using MakeCall = std::function<Call(const Tensor& x, const Tensor& out)>;

struct Case {
  aclDataType from;
  aclDataType to;
  int64_t columns;
  Shape x_strides;
  Shape out_strides;
  MakeCall make_call;
};

Tensor Rows(const Tensor& matrix, int64_t first, int64_t count) {
  Layout layout = matrix.layout();
  layout.shape[0] = count;
  layout.offset += first * layout.strides[0];
  return matrix.View(matrix.dtype(), layout);
}

MakeCall DequantizeColumns(int64_t scale_count) {
  const Tensor scales = Tensor::Of(ACL_FLOAT16, {scale_count}).Fill([](int64_t i) { return 1 + i % 97; });
  return [=](const Tensor& q, const Tensor& out) { return Dequantize(q, scales, {}, 1, out); };
}

// The other tests compare smaller calls with the reference, which would be slow here.
TEST(HugeOutput, HasTheBitsThatItsPiecesHave) {
  const MakeCall cast = [](const Tensor& x, const Tensor& out) { return Cast(x, out); };
  const Case cases[] = {
      {ACL_UINT8, ACL_UINT8, 1001, {1001, 1}, {1001, 1}, Copy},
      {ACL_FLOAT, ACL_FLOAT, 1001, {-1003, 1}, {1002, 1}, Copy},
      {ACL_INT16, ACL_INT16, 777, {0, 1}, {777, 1}, Copy},
      {ACL_FLOAT, ACL_FLOAT, 3, {1, 0}, {3, 1}, Copy},
      {ACL_DOUBLE, ACL_DOUBLE, 50, {50, -1}, {-51, 1}, Copy},
      {ACL_FLOAT, ACL_FLOAT, 1024, {1, 8705}, {1024, 1}, Copy},
      {ACL_INT16, ACL_DOUBLE, 1000, {1, 4457}, {1024, 1}, cast},
      {ACL_FLOAT16, ACL_FLOAT, 1001, {1001, 1}, {1001, 1}, cast},
      {ACL_INT8, ACL_COMPLEX128, 9, {20, 2}, {10, 1}, cast},
      {ACL_UINT8, ACL_DOUBLE, 20001, {20002, 1}, {20001, 1}, Sqrt},
      {ACL_INT8, ACL_FLOAT, 1001, {1001, 1}, {1001, 1}, DequantizeColumns(1)},
      {ACL_UINT8, ACL_FLOAT, 3, {3, 1}, {3, 1}, DequantizeColumns(3)},
      {ACL_INT8, ACL_DOUBLE, 9001, {9001, 1}, {9003, 1}, DequantizeColumns(9001)},
  };
  Random random(1);
  std::vector<uint8_t> noise(1009);
  for (uint8_t& byte : noise) byte = random.Between(0, 0x7B);  // never part of a NaN

  for (const Case& test : cases) {
    const int64_t piece = kOutputBytes / SizeOf(test.to) / test.columns / kPieces;
    const Shape shape = {piece * kPieces, test.columns};
    const Tensor x(test.from, Strided(shape, test.x_strides), random.AnyPlacement());
    const Tensor whole(test.to, Strided(shape, test.out_strides), random.AnyPlacement());
    const Tensor pieces(test.to, whole.layout());
    x.buffer().Repeat(noise.data(), std::ssize(noise));

    const ScopedThreads threads(random.OneIn(2) ? 1 : 3);
    const Call call = test.make_call(x, whole);
    ASSERT_TRUE(Runs(call));
    for (int64_t row = 0; row < shape[0]; row += piece) {
      ASSERT_TRUE(Runs(test.make_call(Rows(x, row, piece), Rows(pieces, row, piece))));
    }
    EXPECT_EQ(std::memcmp(whole.data(), pieces.data(), whole.buffer().size()), 0) << call;
    EXPECT_TRUE(whole.buffer().GuardsAreIntact()) << call;
  }
}

}  // namespace
}  // namespace laneops::test
