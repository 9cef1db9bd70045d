#include "ops/reduction/moments.h"

#include <cstring>

namespace laneops {

LANEOPS_ONE_COPY MomentMethod::MomentMethod(DType compute, int64_t length, bool centers, double floor)
    : kernels(MomentKernels::Of(compute)),
      sums(SumKernels::Of(compute)),
      spread(SpreadKernels::Of(compute)),
      element_size(SizeOf(compute)),
      length(static_cast<double>(length)),
      centers(centers && length != 0),
      floor(floor) {}

Moments::Moments(const MomentMethod& method, const Reduction::Group& group)
    : method_(method),
      group_(group),
      rows_{group.count(), group.plane(kScales), group.plane(kShifts), group.plane(kRests), group.plane(kSquares)} {
  Measure();
  is_scaled_ = method_.kernels.choose_scales(rows_, method_.floor);
  if (is_scaled_) Measure();
}

void Moments::Measure() {
  // A mean that was summed with an error of some ulps is within one after a correction, and exact after two.
  constexpr int kMostCorrections = 2;
  const MomentKernels::OfType& kernels = method_.kernels;
  std::memset(rows_.rests, 0, rows_.count * method_.element_size);
  is_shifted_ = is_kept_ = false;
  if (!method_.centers) {
    std::memset(rows_.shifts, 0, rows_.count * method_.element_size);
    return Sum(kernels.sum_squares, kSquares);
  }
  Sum(method_.sums.sum, kSums);
  method_.sums.divide(group_.plane(kSums), rows_.count, method_.length, -1, rows_.shifts);
  is_shifted_ = true;
  for (int corrections = 0;; ++corrections) {
    is_kept_ = false;
    Sum(kernels.sum_squares, kSquares);
    if (corrections == 0 && !kernels.has_large_mean(rows_, method_.length)) return;
    Sum(method_.sums.sum, kSums);
    if (!kernels.correct(rows_, group_.plane(kSums), method_.length, corrections < kMostCorrections)) return;
  }
}

void Moments::Sum(FoldKernel kernel, Plane plane) {
  group_.Fold(method_.sums.sums, group_.state(plane), [&](const Reduction::Block& block, const FoldState& state) {
    const Elements elements = Adjusted(block);
    kernel(elements.data, elements.shape, state[0]);
  });
  is_kept_ = group_.has_one_block();
}

LANEOPS_ONE_COPY Moments::Elements Moments::Adjusted(const Reduction::Block& block) const {
  Elements elements = {block.data, block.shape};
  const auto apply = [&](SpreadKernel kernel, const std::byte* numbers) {
    if (!is_kept_) kernel(elements.data, elements.shape, numbers, nullptr, block.spare(0));
    elements = {block.spare(0), block.shape.Dense()};
  };
  if (is_scaled_) apply(method_.spread.multiply, rows_.scales);
  if (is_shifted_) apply(method_.spread.add, rows_.shifts);
  return elements;
}

}  // namespace laneops
