#include "operators/scenario.h"

#include <algorithm>

#include "support/operators.h"
#include "support/reference.h"

namespace laneops::test {
namespace {

// Half the time float32, whose paths are the most varied.
aclDataType Often32(Random& random, const DTypes& dtypes) { return random.OneIn(2) ? ACL_FLOAT : random.Pick(dtypes); }

// A floating or complex dtype that can hold a result of `x`.
aclDataType ResultDType(Random& random, aclDataType x) {
  const DTypes allowed = IsComplex(x) ? kComplexes : kFloats + kComplexes;
  return Contains(allowed, x) && !random.OneIn(3) ? x : random.Pick(allowed);
}

// Half the time from the end.
int32_t AxisName(Random& random, int64_t axis, const Shape& shape) {
  return static_cast<int32_t>(random.OneIn(2) ? axis : axis - std::ssize(shape));
}

Shape BroadcastableTo(Random& random, const Shape& shape) {
  Shape smaller(shape.begin() + (random.OneIn(3) ? random.Between(0, std::ssize(shape)) : 0), shape.end());
  for (int64_t& length : smaller) length = random.OneIn(2) ? 1 : length;
  return smaller;
}

// In a long reduction, wild values would leave nothing but NaNs.
Tensor Summands(Random& random, aclDataType dtype, const Shape& shape) {
  return random.OneIn(5) ? random.WildInput(dtype, shape) : random.Input(dtype, shape, random.OneIn(2) ? -90 : 1, 100);
}

Scenario DrawSqrt(Random& random, int64_t max_count) {
  const Tensor x = random.WildInput(Often32(random, kAllDTypes + kComplexes), random.AnyShape(max_count));
  return {{x},
          {random.Output(ResultDType(random, x.dtype()), x.shape())},
          [](const Tensors& in, const Tensors& out) { return Sqrt(in[0], out[0]); },
          [](const Tensors& in, const Tensors& out) { return IsSqrtOf(out[0], in[0]); }};
}

Scenario DrawCast(Random& random, int64_t max_count) {
  const Tensor x = random.WildInput(random.Pick(kAllDTypes), random.AnyShape(max_count));
  return {{x},
          {random.Output(random.Pick(kAllDTypes), x.shape())},
          [](const Tensors& in, const Tensors& out) { return Cast(in[0], out[0]); },
          [](const Tensors& in, const Tensors& out) { return IsCastOf(out[0], in[0]); }};
}

Scenario DrawCopy(Random& random, int64_t max_count) {
  const Shape shape = random.AnyShape(max_count);
  const Tensor x = random.WildInput(random.Pick(kAllDTypes), random.OneIn(3) ? BroadcastableTo(random, shape) : shape);
  return {{x},
          {random.Output(random.OneIn(4) ? random.Pick(kAllDTypes) : x.dtype(), shape)},
          [](const Tensors& in, const Tensors& out) { return Copy(in[0], out[0]); },
          [](const Tensors& in, const Tensors& out) { return IsCastOf(out[0], in[0]); }};
}

Scenario DrawExpand(Random& random, int64_t max_count) {
  const Shape shape = random.AnyShape(max_count);
  const Tensor x = random.WildInput(random.Pick(kAllDTypes), BroadcastableTo(random, shape));
  Shape size = shape;
  for (int i = 1; i <= x.rank(); ++i) {
    if (x.shape().end()[-i] == shape.end()[-i] && random.OneIn(3)) size.end()[-i] = -1;
  }
  return {{x},
          {random.Output(x.dtype(), shape)},
          [=](const Tensors& in, const Tensors& out) { return Expand(in[0], size, out[0]); },
          [=](const Tensors& in, const Tensors& out) { return SameBits(out[0], in[0].BroadcastTo(shape)); }};
}

QuantizationParameters DrawParameters(Random& random, const Shape& shape) {
  const bool per_tensor = shape.empty() || random.OneIn(4);
  const int64_t axis = per_tensor ? random.Between(-9, 9) : random.Between(0, std::ssize(shape) - 1);
  const Shape length = {per_tensor ? 1 : shape[axis]};
  const auto draw = [&](aclDataType dtype, double low, double high) {
    return random.OneIn(8) ? random.WildInput(dtype, length) : random.Input(dtype, length, low, high);
  };
  return {draw(Often32(random, kFloats), 0.2, 3), random.OneIn(3) ? Tensor() : draw(random.Pick(kRealDTypes), -20, 20),
          AxisName(random, axis, shape)};
}

Scenario DrawQuantize(Random& random, int64_t max_count) {
  const Tensor x = random.WildInput(Often32(random, kFloats), random.AnyShape(max_count));
  const QuantizationParameters parameters = DrawParameters(random, x.shape());
  const int32_t axis = parameters.axis;
  return {{x, parameters.scales, parameters.zero_points},
          {random.Output(random.Pick(kQuantizedDTypes), x.shape())},
          [=](const Tensors& in, const Tensors& out) { return Quantize(in[0], in[1], in[2], axis, out[0]); },
          [=](const Tensors& in, const Tensors& out) { return IsQuantizationOf(out[0], in[0], {in[1], in[2], axis}); }};
}

Scenario DrawDequantize(Random& random, int64_t max_count) {
  const Tensor q = random.WildInput(random.Pick(kQuantizedDTypes), random.AnyShape(max_count));
  const QuantizationParameters parameters = DrawParameters(random, q.shape());
  const int32_t axis = parameters.axis;
  return {
      {q, parameters.scales, parameters.zero_points},
      {random.Output(Often32(random, kFloats), q.shape())},
      [=](const Tensors& in, const Tensors& out) { return Dequantize(in[0], in[1], in[2], axis, out[0]); },
      [=](const Tensors& in, const Tensors& out) { return IsDequantizationOf(out[0], in[0], {in[1], in[2], axis}); }};
}

Scenario DrawCalibrate(Random& random, int64_t max_count) {
  const Tensor x = Summands(random, Often32(random, kFloats), random.AnyShape(max_count));
  const bool per_tensor = x.rank() == 0 || random.OneIn(4);
  const int64_t position = per_tensor ? 0 : random.Between(0, x.rank() - 1);
  const int32_t axis = per_tensor ? LANEOPS_PER_TENSOR : AxisName(random, position, x.shape());
  const Shape length = {per_tensor ? 1 : x.shape()[position]};
  const bool symmetric = random.OneIn(2);
  const aclDataType dtype = random.Pick(symmetric ? kQuantizedDTypes : DTypes{ACL_INT8, ACL_UINT8});
  return {
      {x},
      {random.Output(ACL_FLOAT, length), symmetric ? Tensor() : random.Output(ACL_INT32, length)},
      [=](const Tensors& in, const Tensors& out) { return Calibrate(in[0], dtype, axis, symmetric, out[0], out[1]); },
      [=](const Tensors& in, const Tensors& out) { return IsCalibrationOf({out[0], out[1], axis}, in[0], dtype); }};
}

Scenario DrawMean(Random& random, int64_t max_count) {
  const Tensor x = Summands(random, Often32(random, kAllDTypes), random.AnyShape(max_count));
  Shape axes;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (random.OneIn(2)) axes.insert(random.OneIn(2) ? axes.begin() : axes.end(), AxisName(random, axis, x.shape()));
  }
  const bool keep_dims = random.OneIn(2);
  return {{x},
          {random.Output(ResultDType(random, x.dtype()), ReducedShape(x.shape(), axes, keep_dims))},
          [=](const Tensors& in, const Tensors& out) { return Mean(in[0], axes, keep_dims, out[0]); },
          [=](const Tensors& in, const Tensors& out) { return IsMeanOf(out[0], in[0], axes); }};
}

Scenario DrawPool(Random& random, int64_t max_count) {
  const Tensor x = Summands(random, Often32(random, kFloats), random.AnyShape(max_count, /*min_rank=*/3));
  Shape axes;
  for (int axis = 2; axis < x.rank(); ++axis) axes.push_back(axis);
  return {{x},
          {random.Output(x.dtype(), ReducedShape(x.shape(), axes, /*keep_dims=*/true))},
          [](const Tensors& in, const Tensors& out) { return GlobalAveragePool(in[0], out[0]); },
          [=](const Tensors& in, const Tensors& out) { return IsMeanOf(out[0], in[0], axes); }};
}

}  // namespace

const std::vector<Operator>& AllOperators() {
  static const std::vector<Operator> kOperators = {
      {"sqrt", DrawSqrt},           {"cast", DrawCast},         {"copy", DrawCopy},
      {"expand", DrawExpand},       {"quantize", DrawQuantize}, {"dequantize", DrawDequantize},
      {"calibrate", DrawCalibrate}, {"mean", DrawMean},         {"globalAveragePool", DrawPool},
  };
  return kOperators;
}

}  // namespace laneops::test
