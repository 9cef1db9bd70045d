// Drives both phases of every operator with arbitrary descriptors. Nothing may crash or hang, and a refusal must have
// a documented status and a message, and write nothing.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "acl/acl.h"
#include "fuzz/arguments.h"
#include "support/operators.h"
#include "support/reference.h"

namespace laneops::test {
namespace {

// Beyond these, a valid call is only planned.
constexpr int64_t kMaxElements = 1 << 17;
constexpr uint64_t kMaxWorkspace = 64 << 20;

const DTypes kResults = kFloats + kComplexes;

int64_t LengthAlong(const Shape& shape, int64_t axis) {
  return axis >= 0 && axis < std::ssize(shape) ? shape[axis] : 1;
}

Call Elementwise(Arguments& any) {
  const Shape shape = any.AnyShape(0);
  Shape source = shape;
  for (int64_t& length : source) length = any.Flag() ? 1 : length;
  const DTypes dtype = {any.DType(kAllDTypes)};
  const int64_t op = any.Below(5);
  const Tensor x = any.AnyTensor(dtype, op >= 3 ? source : shape);
  if (op == 0) return InplaceSqrt(x);
  const Tensor out = any.AnyTensor(op == 1 ? kResults : op == 4 ? dtype : kAllDTypes, shape);
  if (op == 1) return Sqrt(x, out);
  if (op == 2) return Cast(x, out, any.DType({out.dtype()}));
  return op == 3 ? Copy(x, out) : Expand(x, any.Rarely() ? any.AnyShape(0) : shape, out);
}

Call Quantization(Arguments& any) {
  const Shape shape = any.AnyShape(0);
  const auto axis = static_cast<int32_t>(any.Integer(4));
  const Shape length = {LengthAlong(shape, axis)};
  const Tensor x = any.AnyTensor(kFloats, shape);
  const int64_t op = any.Below(3);
  const Tensor scales = any.AnyTensor(op == 0 ? DTypes{ACL_FLOAT} : kFloats, length);
  const Tensor zero_points = any.Flag() ? any.AnyTensor(op == 0 ? DTypes{ACL_INT32} : kRealDTypes, length) : Tensor();
  if (op == 0)
    return Calibrate(x, any.DType(kQuantizedDTypes), axis, !zero_points != any.Rarely(), scales, zero_points);
  const Tensor q = any.AnyTensor(kQuantizedDTypes, shape);
  return op == 1 ? Quantize(x, scales, zero_points, axis, q, any.DType({q.dtype()}))
                 : Dequantize(q, scales, zero_points, axis, x, any.DType({x.dtype()}));
}

Call Reduction(Arguments& any) {
  const bool pool = any.Flag();
  const Shape shape = any.AnyShape(pool ? 3 : 1);
  Shape axes;
  for (int axis = pool ? 2 : 0; axis < std::ssize(shape); ++axis) {
    if (pool || any.Flag()) axes.push_back(axis);
  }
  const bool keep_dims = pool || any.Flag();
  const Tensor x = any.AnyTensor(pool ? kFloats : kAllDTypes, shape);
  const Tensor out = any.AnyTensor(pool ? DTypes{x.dtype()} : kResults, ReducedShape(shape, axes, keep_dims));
  if (any.Rarely()) axes.push_back(any.Integer(8));
  return pool ? GlobalAveragePool(x, out) : Mean(x, axes, keep_dims, out, any.DType({out.dtype()}));
}

Call LinearAlgebra(Arguments& any) {
  const Shape batch = any.Flag() ? any.AnyShape(0) : Shape();
  const auto batch_of = [&](const Shape& tail) {
    Shape shape = batch;
    shape.insert(shape.end(), tail.begin(), tail.end());
    return shape;
  };
  const int64_t m = any.Integer(any.Flag() ? 200 : 10);
  const int64_t n = any.Integer(any.Flag() ? 200 : 10);
  const Tensor a = any.AnyTensor(kResults, batch_of({m, n}));
  const DTypes dtypes = any.Flag() ? kResults : DTypes{a.dtype()};
  if (any.Flag()) {
    const bool is_vector = any.Flag();
    const int64_t p = any.Integer(40);
    const Tensor b = any.AnyTensor(dtypes, batch_of(is_vector ? Shape{m} : Shape{m, p}));
    const Tensor x = any.AnyTensor(dtypes, batch_of(is_vector ? Shape{n} : Shape{n, p}));
    const Tensor rank = any.AnyTensor({ACL_INT32}, batch);
    return Lstsq(a, b, any.Flag() ? any.AnyDouble() : LANEOPS_DEFAULT_RCOND, x, rank);
  }
  const int64_t mode = any.Integer(3);
  const int64_t k = mode == 1 ? m : std::min(m, n);
  const Tensor q = any.AnyTensor(dtypes, mode == 2 ? Shape{0} : batch_of({m, k}));
  const Tensor r = any.AnyTensor(dtypes, batch_of({k, n}));
  if (any.Flag()) return LinalgQr(a, mode, q, r);
  const Tensor permutation = any.Flag() ? any.AnyTensor({ACL_INT32}, batch_of({n})) : Tensor();
  return Qr(a, mode, any.Flag(), q, r, permutation);
}

// A broadcast input can hold endless work in a few bytes.
bool IsAffordable(const Tensor& tensor) { return tensor.count() <= kMaxElements; }

void Require(const testing::AssertionResult& result, const Call& call) {
  if (result) return;
  std::cerr << result.message() << call << "\n";
  std::abort();
}

void RequireOrderlyRefusal(aclnnStatus status, const char* message, const Call& call) {
  const bool is_documented = status == ACLNN_ERR_PARAM_NULLPTR || status == ACLNN_ERR_PARAM_INVALID ||
                             status == ACLNN_ERR_INNER_NULLPTR || status == ACL_ERROR_RT_MEMORY_ALLOCATION;
  Require(testing::AssertionResult(is_documented) << "status " << status, call);
  Require(testing::AssertionResult(message != nullptr && *message != '\0') << "no message with " << status, call);
}

bool LacksData(const Tensor& tensor) { return tensor && tensor.count() > 0 && tensor.data() == nullptr; }

void Drive(const Call& call) {
  const Verdict verdict = PlanOnly(call);
  if (verdict.status != ACLNN_SUCCESS) return RequireOrderlyRefusal(verdict.status, verdict.message.c_str(), call);
  if (verdict.workspace_size > kMaxWorkspace) return;

  std::vector<Tensor> tensors = call.inputs;
  tensors.insert(tensors.end(), call.outputs.begin(), call.outputs.end());
  if (std::any_of(tensors.begin(), tensors.end(), LacksData)) {
    Require(IsRefusedInPhase2(call, ACLNN_ERR_PARAM_NULLPTR), call);
  } else if (std::all_of(tensors.begin(), tensors.end(), IsAffordable)) {
    Require(Succeeds(call), call);
  }
}

}  // namespace
}  // namespace laneops::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace laneops::test;
  constexpr const char* kChips[] = {"Ascend910A", "Ascend310P3", "Ascend910B2", "Ascend950PR_9599"};
  constexpr Call (*kFamilies[])(Arguments&) = {Elementwise, Quantization, Reduction, LinearAlgebra};
  Arguments any(data, size);
  laneopsSetSoc(any.Rarely() ? kChips[any.Below(std::size(kChips))] : "generic");
  laneopsSetNumThreads(any.Rarely() ? 3 : 1);
  Drive(kFamilies[any.Below(std::size(kFamilies))](any));
  return 0;
}
