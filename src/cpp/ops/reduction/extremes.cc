// max, min, argmax and argmin.
#include <cstdint>
#include <cstdlib>

#include "loops/reduce/reduction.h"
#include "ops/reduction/extreme_kernels.h"
#include "ops/reduction/family.h"
#include "ops/reduction/reduced_axes.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kAxis, kKeepDims };

class ExtremePlan final : public Reduction {
 public:
  ExtremePlan(const Nest& nest, const Steps& reading, const Steps& writing, bool prefers_largest, int threads)
      : Reduction(nest, reading, {.repeat = Repeat::kIgnored, .planes = 2, .widest_output = writing.widest()}, threads),
        kernels_(SizeOf(reading.output()) == 1 ? ExtremeKernels::Get().bytes : ExtremeKernels::Of(reading.output())),
        order_(KeyOrder::Of(reading.output(), prefers_largest)),
        output_(ResultPipeline(1, writing)) {}

 private:
  void Reduce(const Group& group) const override {
    group.Fold(kernels_.keys, group.state(0), [&](const Block& block, const FoldState& state) {
      kernels_.top_keys(block.data, block.shape, order_, state[0]);
    });
    kernels_.keys_to_values(group.plane(0), group.count(), order_);
    group.Write(output_, 1, group.plane(0));
  }

  const ExtremeKernels::OfValues& kernels_;
  KeyOrder order_;
  Pipeline output_;
};

// Finds each block's extremes, and then, while it is in the cache, where they are.
class ExtremeIndexPlan final : public Reduction {
 public:
  // An operand whose offsets are the indices. The elements of a tile have consecutive ones.
  static constexpr int kIndices = 2;

  ExtremeIndexPlan(const Nest& nest, const Steps& reading, const Steps& writing, bool prefers_largest, int threads)
      : Reduction(
            nest, reading,
            {.repeat = Repeat::kVisited, .passes = Passes::kSeveral, .planes = 2, .widest_output = writing.widest()},
            threads),
        kernels_(ExtremeKernels::Of(reading.output())),
        order_(KeyOrder::Of(reading.output(), prefers_largest)),
        output_(ResultPipeline(1, writing)) {}

 private:
  void Reduce(const Group& group) const override {
    group.Fold(kernels_.ranks_and_indices, group.state(0), [&](const Block& block, const FoldState& state) {
      kernels_.top_keys(block.data, block.shape, order_, state[0]);
      kernels_.keys_to_ranks(state[0], group.count(), order_);
      kernels_.locate(block.data, block.shape, order_, state[0], block.tile.offsets[kIndices], state[1]);
    });
    group.Write(output_, 1, group.plane(1));
  }

  const ExtremeKernels::OfWidth& kernels_;
  KeyOrder order_;
  Pipeline output_;
};

void CheckNotOfNothing(Check& check, const Operand& x, const ReducedAxes& axes) {
  if (axes.length() != 0) return;
  check.Fail("{} has shape {}; expected at least one element along each reduced axis", {x.name, x.shape});
}

// Bytes are their own keys, unless their rows would not fill the narrowest vector.
DType FoldedDTypeOf(DType dtype, const Nest& nest) {
  const bool has_short_rows = Contains(nest.BroadcastAxes(1), 0) && nest.axes[0].extent < int64_t{kMoveVectorBytes};
  if (SizeOf(dtype) > 1 || KindOf(dtype) == Kind::kFloat || has_short_rows) return KeyDTypeOf(dtype);
  return dtype == kBool ? kUint8 : dtype;
}

Planned PlanExtreme(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const ReducedAxes axes(check, x, call.attr(kAxis).integers(), call.attr(kKeepDims).flag());
  CheckNotOfNothing(check, x, axes);
  const Operand& out = axes.Output(check, x.dtype, check.on_chip() ? DTypeSet{x.dtype} : AtLeastOfKind(x.dtype));
  return check.Finish(axes.ExactCut(), [&] {
    const Nest nest = NestOf(x, axes.Spread(out));
    const DType keyed = FoldedDTypeOf(x.dtype, nest);
    return MakePlan<ExtremePlan>(nest, Steps(x.dtype).CastTo(keyed), Steps(keyed).CastTo(out.dtype), call.data<bool>(),
                                 check.threads());
  });
}

// The first of equals is the first that is visited, so no axis is reversed, and several reduced ones keep their order.
Nest NestInIndexOrder(const View& x, const View& results, AxisSet reduced) {
  View indices = View::Dense(kUint8, x.shape);
  View order = indices;
  if (reduced != kAllAxes) {
    for (int axis = 0; axis < x.rank(); ++axis) {
      indices.strides[axis] = Contains(reduced, axis) ? 1 : 0;
      order.strides[axis] = x.shape[axis] == 1 ? 0 : std::abs(x.strides[axis]);
    }
  }
  return {{&x, &results, &indices, &order}, 3};
}

Planned PlanExtremeIndex(Check& check, const Call& call) {
  const Operand& x = check.Input();
  const int64_t axis = call.attr(kAxis).integer();
  const ReducedAxes axes(check, x, DimSpan(&axis, call.attr(kAxis).present() ? 1 : 0), call.attr(kKeepDims).flag());
  CheckNotOfNothing(check, x, axes);
  const bool is_long = axes.length() > INT32_MAX;
  const Operand& out = axes.Output(check, kInt32, is_long ? DTypeSet{kInt64} : kAllDTypes);
  return check.Finish(axes.ExactCut(), [&] {
    const DType keyed = KeyDTypeOf(x.dtype, is_long);
    return MakePlan<ExtremeIndexPlan>(NestInIndexOrder(x, axes.Spread(out), axes.set()), Steps(x.dtype).CastTo(keyed),
                                      Steps(SizeOf(keyed) == sizeof(int64_t) ? kInt64 : kInt32).CastTo(out.dtype),
                                      call.data<bool>(), check.threads());
  });
}

constexpr bool kLargest = true;
constexpr bool kSmallest = false;

constexpr ChipDTypes kValues = ChipDTypes(kRealDTypes, cann::kReals | DTypeSet{kBool}).PlusBFloat16();
constexpr TensorParam kTensors[] = {In("x", kValues), Out("out", kValues)};
constexpr AttrParam kAttrs[] = {attr::Integers("axis"), attr::Flag("keepDims"), attr::ResultDType()};

constexpr ChipDTypes kSearched = ChipDTypes(kRealDTypes, cann::kReals).PlusBFloat16();
constexpr TensorParam kIndex = Out("out", DTypeSet{kInt32, kInt64});
constexpr TensorParam kArgMaxTensors[] = {In("x", kSearched.Since(kDav3510, {kUint16})), kIndex};
constexpr TensorParam kArgMinTensors[] = {In("x", kSearched), kIndex};
constexpr AttrParam kIndexAttrs[] = {attr::Integer("axis"), attr::Flag("keepDims")};

}  // namespace

constinit const OpDef kMax = {"max", kTensors, kAttrs, PlanExtreme, &kLargest};
constinit const OpDef kMin = {"min", kTensors, kAttrs, PlanExtreme, &kSmallest};
constinit const OpDef kArgMax = {"argmax", kArgMaxTensors, kIndexAttrs, PlanExtremeIndex, &kLargest};
constinit const OpDef kArgMin = {"argmin", kArgMinTensors, kIndexAttrs, PlanExtremeIndex, &kSmallest};

}  // namespace laneops
