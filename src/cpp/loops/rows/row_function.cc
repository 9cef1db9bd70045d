#include "loops/rows/row_function.h"

#include <algorithm>

namespace laneops {
namespace {

// An operand that stands for no tensor. It moves along every axis but those of a row.
constexpr int kRowsOperand = kMaxOperands - 1;

Nest NestOf(RowFunction::Views views, AxisSet axes) {
  Dims shape = views[0]->shape;
  for (int axis = 0; axis < shape.size(); ++axis) shape[axis] = Contains(axes, axis) ? 1 : shape[axis];
  const View rows = View::Dense(kUint8, shape).BroadcastTo(views[0]->shape);
  views[kRowsOperand] = &rows;
  return {views, 0};
}

}  // namespace

RowFunction::RowFunction(const Rows& rows, int planes, int spare_buffers, size_t widest_other, int threads)
    : Reduction(
          NestOf(rows.views, rows.axes), Steps(rows.views[0]->dtype).CastTo(rows.compute),
          {.repeat = Repeat::kVisited,
           .passes = Passes::kSeveral,
           .results_operand = kRowsOperand,
           .planes = planes,
           .spare_buffers = spare_buffers,
           .widest_output = std::max(widest_other, Steps(rows.compute).CastTo(rows.views[rows.out]->dtype).widest())},
          threads),
      out_(rows.out),
      writes_directly_(rows.views[out_]->dtype == rows.compute && nest().IsDense(out_, SizeOf(rows.compute))),
      output_(nest(), {.from = Pipeline::kBuffer, .to = out_}, Steps(rows.compute).CastTo(rows.views[out_]->dtype)) {}

std::byte* RowFunction::TargetOf(const Group& group, const Block& block) const {
  return writes_directly_ ? group.AddressOf(out_, block.tile) : block.spare(0);
}

void RowFunction::Emit(const Group& group, const Block& block) const {
  if (!writes_directly_) output_.Run(block.tile, block.spare(0), group.AddressOf(out_, block.tile), block.buffers);
}

}  // namespace laneops
