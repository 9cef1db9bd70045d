#include "graph/graph.h"

#include <cstdlib>

#include "graph/fusion.h"
#include "graph/graph_plan.h"
#include "runtime/check.h"

namespace laneops {
namespace {

struct Request {
  Graph& graph;
  const Executor* whole;
};

// Brings the intermediates to the size of the piece that the call's own tensors are.
void ShrinkToPiece(Graph& graph, const Executor& whole, const Operand& result) {
  const std::span<const int8_t> axes = static_cast<const GraphPlan*>(whole.plan())->streamed_axes();
  const int64_t units = whole.cut().shape()[0];
  const int axis = -whole.cut().FirstAxis(graph.inputs, result.rank());
  const int64_t length = result.shape[axis] / (whole.operands()[graph.inputs].shape[axis] / units);
  for (size_t i = 0; i < axes.size(); ++i) {
    Use& use = graph.uses[i];
    if (use.storage < graph.slots()) continue;
    use.axis = axes[i];
    use = use.Piece(length, units, /*repack=*/true);
    use.axis = -1;
  }
}

Planned PlanNodes(Check& check, const Call& call) {
  const auto& [graph, whole] = call.data<Request>();
  for (int slot = 0; slot < graph.slots(); ++slot) {
    slot < graph.inputs ? check.Input() : check.Output(check.NextShape({}), kFloat32);
  }
  if (!check.ok()) return check.Finish({}, [] { return PlanPtr(); });
  for (Use& use : graph.uses) {
    if (!use.present() || use.storage >= graph.slots()) continue;
    const Operand& operand = check.operands()[use.storage];
    use = {.storage = use.storage, .view = operand, .weakness = operand.weakness};
  }
  if (whole != nullptr) ShrinkToPiece(graph, *whole, check.operands()[graph.inputs]);

  // Each node met its chip's limits when it was recorded.
  const Context context = {.threads = check.threads(), .infer_outputs = true, .is_piece = whole != nullptr};
  for (Node& node : graph.nodes) {
    Planned planned = node.Plan(context, node.uses);
    if (!planned.executor) return planned;
    node.executor = std::move(planned.executor);
    for (size_t slot = 0; slot < node.uses.size(); ++slot) {
      node.uses[slot].is_output = node.executor->operands()[slot].is_output;
    }
  }
  if (!Fuse(graph)) return OutOfMemory();
  const Cut cut = StreamingCut(graph);
  return check.Finish(cut, [&]() -> PlanPtr {
    std::unique_ptr<GraphPlan> plan(new (std::nothrow) GraphPlan);
    return plan && plan->Build(context, graph) ? std::move(plan) : nullptr;
  });
}

}  // namespace

Use Use::Piece(int64_t length, int64_t units, bool repack) const {
  Use piece = *this;
  if (axis < 0) return piece;
  piece.view.shape[axis] = view.shape[axis] / units * length;
  if (!repack) return piece;
  const int64_t period = view.strides[axis] * view.shape[axis];
  for (int64_t& stride : piece.view.strides) {
    if (std::abs(stride) >= period) stride = stride / units * length;
  }
  piece.offset = (offset / period * (period / units * length)) + (offset % period);
  return piece;
}

Planned Node::Plan(const Context& context, std::span<const Use> views) const {
  HeapArray<Arg> tensors;
  if (!tensors.Allocate(views.size())) return OutOfMemory();
  for (size_t slot = 0; slot < views.size(); ++slot) {
    const auto& [dtype, shape, strides] = views[slot].view;
    if (!views[slot].present()) continue;
    tensors[slot].spec = {.dtype = dtype, .shape = shape, .strides = strides.data(), .weakness = views[slot].weakness};
  }
  return PlanCall(context, {*op, tensors.span(), attrs});
}

Planned PlanGraph(const Context& context, Graph& graph, const Executor* whole) {
  static constexpr TensorParam kTensors[] = {In("a tensor", kAllDTypes).AnyPackedAxis().List()};
  const Request request = {graph, whole};
  const OpDef op = {"compile", kTensors, {}, PlanNodes, &request};
  return PlanCall(context, {op, graph.tensors, {}});
}

}  // namespace laneops
