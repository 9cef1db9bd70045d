#include "loops/map/map.h"

#include "loops/map/map_loop.h"

namespace laneops {
namespace {

class MapPlan final : public Plan {
 public:
  MapPlan(const View& x, const Steps& steps, const View& out, int threads)
      : nest_({&x, &out}, 1),
        loop_(nest_, 1, steps, {.is_serial = threads == 1}),
        split_(loop_.Split(threads)),
        is_copy_(steps.empty()) {}

  void Run(const Origins& origins, std::byte* workspace) const override {
    if (is_copy_ && origins[0] == origins[1]) return;
    split_.Run([&](int64_t first, int64_t end, int worker) {
      loop_.RunTiles(first, end, origins[0], origins[1], workspace + (worker * loop_.scratch_size()));
    });
  }

  int64_t workspace_size() const override { return split_.workers() * loop_.scratch_size(); }
  const char* path() const override { return loop_.path(); }
  bool works_in_place() const override { return true; }

 private:
  Nest nest_;
  MapLoop loop_;
  WorkSplit split_;
  bool is_copy_;
};

}  // namespace

PlanPtr PlanMap(const View& x, const Steps& steps, const View& out, int threads) {
  return MakePlan<MapPlan>(x, steps, out, threads);
}

}  // namespace laneops
