#include "loops/map/map.h"

#include <algorithm>

#include "loops/map/map_loop.h"

namespace laneops {
namespace {

class MapPlan final : public Plan {
 public:
  MapPlan(std::span<const MapOperand> inputs, const MapKernel& kernel, const MapOperand& out,
          std::unique_ptr<MapLoop::Input[]> input_storage, int threads)
      : input_storage_(std::move(input_storage)),
        loop_(inputs, kernel, out, input_storage_.get(), {.is_serial = threads == 1}),
        split_(loop_.Split(threads)) {}

  void Run(const Origins& origins, std::byte* workspace) const override {
    split_.Run([&](int64_t first, int64_t end, int worker) {
      loop_.RunTiles(first, end, origins.data(), workspace + (worker * loop_.scratch_size()));
    });
  }

  int64_t workspace_size() const override { return split_.workers() * loop_.scratch_size(); }
  const char* path() const override { return loop_.path(); }
  bool works_in_place() const override { return true; }

 private:
  std::unique_ptr<MapLoop::Input[]> input_storage_;
  MapLoop loop_;
  WorkSplit split_;
};

class RefusedPlan final : public Plan {
 public:
  void Run(const Origins& /*origins*/, std::byte* /*workspace*/) const override {}
  int64_t workspace_size() const override { return 0; }
  const char* path() const override { return "refused"; }
  const char* refusal() const override { return "no chain of kernels computes this from these dtypes"; }
};

}  // namespace

MapOperand MapOperand::ReadAs(int slot, const MapView& view, DType dtype) {
  MapOperand operand = {slot, view, Steps(view.dtype)};
  operand.steps.CastTo(dtype);
  return operand;
}

MapOperand MapOperand::WrittenFrom(int slot, const MapView& view, DType dtype) {
  MapOperand operand = {slot, view, Steps(dtype)};
  operand.steps.CastTo(view.dtype);
  return operand;
}

PlanPtr PlanMap(int x_slot, const MapView& x, const Steps& steps, int out_slot, const MapView& out, int threads) {
  if (!steps.is_complete()) return MakePlan<RefusedPlan>();
  const MapOperand input = {x_slot, x, Steps(x.dtype)};
  return MakePlan<MapPlan>(std::span(&input, 1), MapKernel(), MapOperand{out_slot, out, steps}, nullptr, threads);
}

PlanPtr PlanMap(std::span<const MapOperand> inputs, const MapKernel& kernel, const MapOperand& out, int threads) {
  const auto is_complete = [](const MapOperand& operand) { return operand.steps.is_complete(); };
  if (!kernel.exists() || kernel.input_count != inputs.size() || !is_complete(out) ||
      !std::ranges::all_of(inputs, is_complete)) {
    return MakePlan<RefusedPlan>();
  }
  std::unique_ptr<MapLoop::Input[]> storage(new (std::nothrow) MapLoop::Input[inputs.size()]);
  return storage ? MakePlan<MapPlan>(inputs, kernel, out, std::move(storage), threads) : nullptr;
}

}  // namespace laneops
