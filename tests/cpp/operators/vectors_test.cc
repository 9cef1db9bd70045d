// The conformance vectors, whose arguments are JavaScript's, through the C API. tests/cpp/linalg runs those of QR.
#include "support/vectors.h"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>

#include "support/operators.h"
#include "support/reference.h"

namespace laneops::test {
namespace {

Json OptionsOf(const Json& vector) {
  const Json& last = vector.at("args").back();
  return last.is_object() && !last.contains("base64") ? last : Json::object();
}

Shape AxesOf(const Json& options) { return options.value("axis", Shape()); }

// C callers bring their own output. A refused call has none to copy, so it gets the one that the arguments suggest.
Tensor OutputFor(const Json& vector, const Tensor& x) {
  const Json options = OptionsOf(vector);
  if (options.contains("out")) return TensorFrom(options["out"]);
  if (vector.contains("expect")) {
    const Tensor expected = TensorFrom(vector["expect"]);
    return Tensor::Of(expected.dtype(), expected.shape());
  }
  const std::string op = vector.at("op");
  const aclDataType dtype = DTypeNamed(options.value("dtype", op == "quantize" ? "int8" : NameOf(x.dtype())));
  Shape shape = op == "expand" ? vector["args"][1].get<Shape>() : x.shape();
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (op == "expand" && shape[axis] == -1) shape[axis] = x.shape()[0];
    if (op == "globalAveragePool" && axis >= 2) shape[axis] = 1;
  }
  return Tensor::Unallocated(dtype, Dense(op == "mean" ? ReducedShape(shape, AxesOf(options), false) : shape));
}

Call CallFor(const Json& vector) {
  const std::string op = vector.at("op");
  const Json options = OptionsOf(vector);
  const Tensor x = TensorFrom(vector["args"][0]);
  const Tensor out = OutputFor(vector, x);
  if (op == "sqrt") return Sqrt(x, out);
  if (op == "cast") return Cast(x, out);
  if (op == "copy") return Copy(x, out);
  if (op == "expand") return Expand(x, vector["args"][1].get<Shape>(), out);
  if (op == "globalAveragePool") return GlobalAveragePool(x, out);
  if (op == "mean") return Mean(x, AxesOf(options), options.value("keepDims", false), out);
  if (op == "qr") return LinalgQr(x, options.value("mode", "reduced") == "reduced" ? 0 : 3, out, out);
  const Tensor scales = TensorFrom(options.at("scales"));
  const Tensor zero_points = TensorFrom(options.value("zeroPoints", Json()));
  return (op == "quantize" ? Quantize : Dequantize)(x, scales, zero_points, options.value("axis", 0), out, {});
}

class Vectors : public testing::TestWithParam<const char*> {};

TEST_P(Vectors, GiveTheExpectedTensor) {
  ForEachVector(GetParam(), [](const Json& vector) {
    const Call call = CallFor(vector);
    const Tensor expected = TensorFrom(vector.at("expect"));
    ASSERT_TRUE(Succeeds(call));
    const Tolerance tolerance = {vector.value("ulp", 0.0), vector.value("abs", 0.0)};
    EXPECT_TRUE(vector["op"] == "expand" ? SameBits(call.outputs[0], expected)
                                         : SameValues(call.outputs[0], expected, tolerance));
  });
}

INSTANTIATE_TEST_SUITE_P(, Vectors, testing::Values("cast", "sqrt", "quantize", "expand", "mean"),
                         [](const auto& info) { return std::string(info.param); });

TEST(CalibrationVectors, GiveTheExpectedParameters) {
  ForEachVector("calibrate", [](const Json& vector) {
    const Json options = OptionsOf(vector);
    const Tensor scales = TensorFrom(vector["expect"].at("scales"));
    const Tensor zero_points = TensorFrom(vector["expect"].value("zeroPoints", Json()));
    const Call call = Calibrate(TensorFrom(vector["args"][0]), DTypeNamed(options.value("dtype", "int8")),
                                options.value("axis", LANEOPS_PER_TENSOR), /*symmetric=*/!zero_points,
                                Tensor::Of(ACL_FLOAT, scales.shape()),
                                zero_points ? Tensor::Of(ACL_INT32, scales.shape()) : Tensor());
    ASSERT_TRUE(Succeeds(call));
    EXPECT_TRUE(SameValues(call.outputs[0], scales));
    if (zero_points) EXPECT_TRUE(SameValues(call.outputs[1], zero_points));
  });
}

TEST(RefusalVectors, GiveTheExpectedStatus) {
  ForEachVector("refusals", [](const Json& vector) { EXPECT_TRUE(IsRefused(CallFor(vector), vector.at("status"))); });
}

TEST(Reference, DecodesHiFloat8AsItsTableLists) {
  const Json table = Json::parse(std::ifstream(kVectorDirectory + "/hifloat8.json"));
  ASSERT_EQ(table.size(), 256U);
  for (int code = 0; code < 256; ++code) {
    const Real listed = table[code].is_string() ? std::stod(table[code].get<std::string>()) : table[code].get<double>();
    const auto element = static_cast<std::byte>(code);
    const Real decoded = Decode(ACL_HIFLOAT8, &element).real();
    EXPECT_TRUE(decoded == listed || (std::isnan(decoded) && std::isnan(listed))) << code;
  }
}

TEST(Reference, CastsAsNumPyDoes) {
  ForEachVector("cast", [](const Json& vector) {
    EXPECT_TRUE(IsCastOf(TensorFrom(vector.at("expect")), TensorFrom(vector["args"][0])));
  });
}

}  // namespace
}  // namespace laneops::test
