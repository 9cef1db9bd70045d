// All 2^32 float32 values through sqrt, every narrowing cast and every quantize output.
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "support/operators.h"

namespace laneops::test {
namespace {

// Less than a binade, so that magnitudes rise through each batch.
constexpr int64_t kBatch = 1 << 16;

void ForEachBatch(const Tensor& x, const Call& call, const std::function<void()>& check) {
  auto* bits = static_cast<uint32_t*>(x.data());
  for (int64_t first = 0; first <= UINT32_MAX && !testing::Test::HasFailure(); first += kBatch) {
    std::iota(bits, bits + kBatch, static_cast<uint32_t>(first));
    ASSERT_TRUE(Runs(call));
    check();
  }
}

// Checks a monotonic function by bisection: where the reference is the same at both ends, it is the same in between.
class StepFunction {
 public:
  using Reference = std::function<void(float x, std::byte* result)>;

  StepFunction(const Call& call, Reference reference)
      : call_(call), x_(call.inputs[0]), out_(call.outputs[0]), reference_(std::move(reference)) {}

  void Sweep() const {
    ForEachBatch(x_, call_, [&] { Check(0, Expected(0), kBatch - 1, Expected(kBatch - 1)); });
  }

 private:
  using Element = std::array<std::byte, 8>;

  float Input(int64_t i) const { return static_cast<const float*>(x_.data())[i]; }

  Element Expected(int64_t i) const {
    Element element = {};
    reference_(Input(i), element.data());
    return element;
  }

  void Check(int64_t first, Element at_first, int64_t last, Element at_last) const {
    const int size = SizeOf(out_.dtype());
    const std::byte* results = out_.At(first);
    if (at_first == at_last && std::memcmp(results, at_first.data(), size) == 0 &&
        std::memcmp(results, results + size, (last - first) * size) == 0) {
      return;
    }
    if (first == last) {
      const Real actual = out_.Get(first).real();
      const Real expected = Decode(out_.dtype(), at_first.data()).real();
      if (std::isnan(actual) && std::isnan(expected)) return;
      FAIL() << Input(first) << " gives " << NameOf(out_.dtype()) << " " << actual << ", expected " << expected;
    }
    const int64_t middle = std::midpoint(first, last);
    Check(first, at_first, middle, middle == first ? at_first : Expected(middle));
    if (!testing::Test::HasFailure())
      Check(middle + 1, middle + 1 == last ? at_last : Expected(middle + 1), last, at_last);
  }

  Call call_;
  Tensor x_;
  Tensor out_;
  Reference reference_;
};

Tensor Batch(aclDataType dtype) { return Tensor::Of(dtype, {kBatch}); }

TEST(Sweep, Sqrt) {
  const Tensor x = Batch(ACL_FLOAT);
  const Tensor out = Batch(ACL_FLOAT);
  const auto* inputs = static_cast<const float*>(x.data());
  const auto* roots = static_cast<const float*>(out.data());
  ForEachBatch(x, Sqrt(x, out), [&] {
    for (int64_t i = 0; i < kBatch; ++i) {
      const bool is_right = inputs[i] >= 0
                                ? std::bit_cast<uint32_t>(roots[i]) == std::bit_cast<uint32_t>(std::sqrt(inputs[i]))
                                : std::isnan(roots[i]);
      if (!is_right) FAIL() << inputs[i] << " gives " << roots[i];
    }
  });
}

TEST(Sweep, Cast) {
  for (const aclDataType dtype : kFloat8s + DTypes{ACL_FLOAT16, ACL_BF16, ACL_BOOL, ACL_INT8, ACL_UINT16, ACL_INT32}) {
    const auto reference = [&](float x, std::byte* result) { Encode(dtype, x, result); };
    StepFunction(Cast(Batch(ACL_FLOAT), Batch(dtype)), reference).Sweep();
  }
}

void SweepQuantize(float scale, const Tensor& zero_points) {
  for (const aclDataType dtype : kQuantizedDTypes) {
    const auto reference = [&](float x, std::byte* result) {
      const float y = x / scale;
      EncodeSaturated(dtype, zero_points ? y + static_cast<float>(zero_points.Get(0).real()) : y, result);
    };
    const Call call = Quantize(Batch(ACL_FLOAT), Tensor::Of(ACL_FLOAT, {1}, {scale}), zero_points, 0, Batch(dtype));
    StepFunction(call, reference).Sweep();
  }
}

TEST(Sweep, Quantize) { SweepQuantize(1, {}); }

TEST(Sweep, QuantizeWithScaleAndZeroPoint) { SweepQuantize(0.3F, Tensor::Of(ACL_INT32, {1}, {3})); }

}  // namespace
}  // namespace laneops::test
