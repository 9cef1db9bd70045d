#include "ops/movement/packed_cast.h"

#include "loops/box_io.h"

namespace laneops {
namespace {

class PackedCastPlan final : public BoxPlan {
 public:
  PackedCastPlan(const View& x, const View& out, const Box& largest, int threads)
      : BoxPlan(x.shape, largest.extent, threads),
        reader_(x, UnpackedOf(x.dtype), largest.count(), scratch()),
        writer_(out, Steps(UnpackedOf(x.dtype)), largest.count(), scratch()) {}

  const char* path() const override { return "packed rows"; }

 private:
  void RunBox(const Origins& origins, const Box& box, std::byte* scratch) const override {
    writer_.Write(reader_.Read(origins[0], box, scratch), origins[1], box, scratch);
  }

  BoxReader reader_;
  BoxWriter writer_;
};

}  // namespace

PlanPtr PlanPackedCast(const View& x, const View& out, int threads) {
  const View rows = WithRow(x);
  const View result = WithRow(out);
  return MakePlan<PackedCastPlan>(rows, result, Box::Whole(FitTile(rows.shape, IsPacked(x.dtype) ? result : rows)),
                                  threads);
}

}  // namespace laneops
