// DynamicMxQuant: compress to floats with e8m0 scales, which CANN keeps in pairs.
#include <cstring>

#include "core/arithmetic.h"
#include "loops/transfer.h"
#include "ops/quantization/cann/cann_kernels.h"
#include "ops/quantization/cann/operators.h"
#include "ops/quantization/compression_plan.h"
#include "ops/quantization/scaling.h"
#include "runtime/check.h"

namespace laneops {
namespace {

enum { kAxis, kRoundMode, kDstType, kBlockSize, kScaleAlgorithm };
constexpr int kScale = 2;

// Compresses with the scales in the workspace, an even number of them along the axis, and then pairs them.
class PairedScalesPlan final : public Plan {
 public:
  PairedScalesPlan(CompressionPlan::Job job, int axis, const View& pairs, int threads)
      : pairs_(pairs), unpaired_(pairs), inner_(WithScalesInWorkspace(job, axis), threads) {
    unpaired_.strides = job.scaling.scales.strides;
    unpaired_.strides.push_back(unpaired_.strides[axis]);
    unpaired_.strides[axis] *= 2;
    layout_.Reserve(pairs.count());
    inner_workspace_ = layout_.Reserve(inner_.workspace_size());
  }

  void Run(const Origins& origins, std::byte* workspace) const override {
    std::memset(workspace, 0, static_cast<size_t>(pairs_.count()));
    std::byte* const operands[kMaxOperands] = {origins[0], origins[1], workspace};
    inner_.Run(operands, workspace + inner_workspace_);
    Transfer(unpaired_, workspace, pairs_, origins[kScale], nullptr);
  }

  int64_t workspace_size() const override { return layout_.size(); }
  const char* path() const override { return inner_.path(); }

 private:
  static const CompressionPlan::Job& WithScalesInWorkspace(CompressionPlan::Job& job, int axis) {
    Dims padded = job.scaling.scales.shape;
    padded[axis] = RoundUp(padded[axis], int64_t{2});
    job.scaling.scales.strides = View::Dense(kFloat8E8M0, padded).strides;
    return job;
  }

  View pairs_;
  View unpaired_;
  CompressionPlan inner_;
  WorkspaceLayout layout_;
  int64_t inner_workspace_;
};

void CheckChip(Check& check, const Operand& x, int axis, int64_t block) {
  constexpr int64_t kUnit = 32;
  constexpr int64_t kLongest = 1024;
  if (block % kUnit != 0 || block > kLongest) {
    check.Fail("blocksize is {}; expected a multiple of 32 up to 1024 on {}", {block, NameOf(check.chip())});
  }
  if (check.ok() && x.dtype == kFloat32 && (block != kUnit || x.shape[axis] < kUnit)) {
    check.Fail("blocksize is {} and the axis has length {}; expected 32 and at least 32 for float32 on {}",
               {block, x.shape[axis], NameOf(check.chip())});
  }
}

Planned PlanDynamicMxQuant(Check& check, const Call& call) {
  if (check.on_chip() && check.chip() != kDav3510) {
    check.Fail("{} has no such operator", {NameOf(check.chip())}, Code::kRuntimeError);
  }
  const Operand& x = check.Input();
  if (x.rank() == kMaxRank) check.Fail("{} has rank {}; expected at most {}", {x.name, x.rank(), kMaxRank - 1});
  const int64_t block[] = {call.attr(kBlockSize).integer()};
  if (block[0] < 1) check.Fail("blocksize is {}; expected a positive length", {block[0]});
  const Blocking blocking = Blocking::Checked(check, x, block, call.attr(kAxis));
  const int axis = check.Axis(call.attr(kAxis).integer(), x.rank());
  if (check.on_chip()) CheckChip(check, x, axis, block[0]);

  const Operand& y = check.Output(x.shape, kFloat8E4M3);
  Dims paired = blocking.counts;
  if (check.ok()) {
    paired[axis] = CeilDiv(paired[axis], int64_t{2});
    paired.push_back(2);
  }
  const Operand& scale = check.Output(paired, kFloat8E8M0);
  const auto rounding = static_cast<Rounding>(call.attr(kRoundMode).integer());
  const int64_t algorithm = call.attr(kScaleAlgorithm).integer();
  const bool is_float4 = IsPacked(y.dtype);
  if (rounding != Rounding::kNearest && !is_float4) {
    check.Fail("roundMode is not \"rint\"; expected that for {}", {y.dtype});
  }
  if (algorithm != 0 && (algorithm != 1 || is_float4)) {
    check.Fail("scaleAlg is {}; expected 0{} for {}", {algorithm, is_float4 ? "" : " or 1", y.dtype});
  }

  return check.Finish(Cut(), [&] {
    const BlockScaling scaling = {View::Dense(kFloat8E8M0, blocking.counts), {}, blocking.block};
    ScaleRule rule = ScaleRule::Compressing({x.dtype, y.dtype, kFloat8E8M0}, /*symmetric=*/true);
    if (algorithm == 1) rule.formula.form = ScaleFormula::Form::kSymmetric;
    rule.formula.huge = LargestOf(kFloat64);
    Formula formula = Formula::Quantizing(y.dtype);
    if (rounding != Rounding::kNearest) formula.kernel = CannKernels::Get().divide_to_float4(y.dtype, rounding);
    const CompressionPlan::Job job = {x, y, scaling, kScale, rule, formula};
    return MakePlan<PairedScalesPlan>(job, axis, scale, check.threads());
  });
}

constexpr TensorParam kTensors[] = {In("x", kHalves | DTypeSet{kFloat32}),
                                    Out("y", DTypeSet{kFloat8E4M3, kFloat8E5M2, kFloat4E2M1, kFloat4E1M2}),
                                    Out("mxscale", DTypeSet{kFloat8E8M0})};
constexpr AttrParam kAttrs[] = {attr::Integer("axis"), attr::Integer("roundMode"), attr::ResultDType("dstType"),
                                attr::Integer("blocksize"), attr::Integer("scaleAlg")};

}  // namespace

constinit const OpDef kDynamicMxQuant = {"dynamicMxQuant", kTensors, kAttrs, PlanDynamicMxQuant};

}  // namespace laneops
