// What holds for every operator in the table, whatever it computes.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "table/trial.h"

namespace laneops::test {
namespace {

// Returns false for a call that only its data shows to be wrong, such as by an index.
bool Completes(const Trial& trial) {
  const testing::AssertionResult result = Succeeds(trial.call());
  if (result) return true;
  EXPECT_TRUE(IsRefusedInPhase2(trial.call(), ACLNN_ERR_PARAM_INVALID)) << result.message() << trial;
  return false;
}

enum class Nans { kSameBits, kAnyPayload };

void ExpectSameOutputs(const Trial& actual, const Trial& expected, Nans nans) {
  for (size_t slot = 0; slot < actual.tensors.size(); ++slot) {
    if (!actual.recipe.IsOutput(slot) || !actual.tensors[slot]) continue;
    testing::AssertionResult result = SameBits(actual.tensors[slot], expected.tensors[slot]);
    if (!result && nans == Nans::kAnyPayload) result = SameValues(actual.tensors[slot], expected.tensors[slot]);
    EXPECT_TRUE(result) << "slot " << slot << actual << expected;
  }
}

size_t PickSlot(Random& random, const Trial& trial, bool is_output) {
  std::vector<size_t> slots;
  for (size_t slot = 0; slot < trial.tensors.size(); ++slot) {
    if (trial.tensors[slot] && trial.recipe.IsOutput(slot) == is_output) slots.push_back(slot);
  }
  return random.Pick(slots);
}

// Moves both tensors into one buffer, at its start or a few elements in.
void ShareStorage(Random& random, Tensor& input, Tensor& output) {
  const Tensor storage = Tensor::Of(ACL_UINT8, {std::max(input.buffer().size(), output.buffer().size()) + 64});
  for (Tensor* tensor : {&output, &input}) {
    const int64_t shift = random.OneIn(3) ? random.Between(1, 3) : 0;
    std::memcpy(storage.At(shift * SizeOf(tensor->dtype())), tensor->data(), tensor->buffer().size());
    Layout layout = tensor->layout();
    layout.offset += shift;
    layout.storage += shift;
    *tensor = storage.View(tensor->dtype(), layout);
  }
}

// Iterations [begin, end) along one axis of the loop, or nothing if the cut does not allow that piece.
std::optional<Trial> PieceOf(Trial trial, const Cut& cut, int axis, int64_t begin, int64_t end) {
  const int64_t length = cut.shape()[axis];
  if (View{.shape = cut.shape()}.count() / length * (end - begin) < cut.least_iterations()) return std::nullopt;
  for (int slot = 0; slot < std::ssize(trial.tensors); ++slot) {
    Tensor& tensor = trial.tensors[slot];
    if (!tensor) continue;
    const Form& form = *trial.recipe.forms[slot];
    const int own = axis - cut.FirstAxis(slot, tensor.rank());
    if (own < 0 || own >= tensor.rank() || form.shape[own] == 1) continue;
    if (IsPacked(form.dtype) && own == tensor.rank() - 1) return std::nullopt;
    Layout layout = tensor.layout();
    const int64_t per_iteration = layout.shape[own] / length;
    layout.offset += begin * per_iteration * layout.strides[own];
    layout.shape[own] = (end - begin) * per_iteration;
    tensor = tensor.View(tensor.dtype(), layout);
  }
  return trial;
}

// Returns false if the cut wants contiguous operands and these are not.
bool RunAsPiece(const Trial& piece, const Cut& cut) {
  const Planned planned = piece.recipe.PlanOn(piece.described(), {.is_piece = true});
  EXPECT_TRUE(planned.status.ok()) << planned.status.message() << piece;
  if (!planned.status.ok()) return false;
  const Executor& executor = *planned.executor;
  if (cut.needs_contiguous() && !std::ranges::all_of(executor.operands(), &View::IsContiguous)) return false;
  std::vector<void*> addresses;
  for (const Tensor& tensor : piece.tensors) addresses.push_back(tensor.data());
  const Buffer workspace(static_cast<int64_t>(executor.workspace_size()));
  EXPECT_TRUE(executor.Run(addresses, workspace.data(), workspace.size()).ok()) << piece;
  return true;
}

class Table : public testing::TestWithParam<const OpDef*> {
 protected:
  static Trial Draw(Random& random) { return DrawTrial(*GetParam(), random, random.OneIn(8) ? 20000 : kFewTiles); }
};

TEST_P(Table, BitsDependOnNeitherThreadsNorAddresses) {
  int completed = 0;
  ForEachSeed(12, [&](Random& random) {
    const Trial first = DrawTrial(*GetParam(), random, random.OneIn(3) ? kSeveralTasks : kFewTiles);
    const ScopedThreads one(1);
    if (!Completes(first)) return;
    const ScopedThreads several(static_cast<int>(random.Between(2, 5)));
    const Trial again = first.Relocated(random);
    ASSERT_TRUE(Runs(again.call())) << again;
    ExpectSameOutputs(again, first, Nans::kSameBits);
    ++completed;
  });
  EXPECT_GT(completed, 0);
}

// Any other operator may add up in the order that suits the layout.
TEST_P(Table, AnyLayoutIsTakenAndNoneChangesAnElementwiseResult) {
  ForEachSeed(80, [](Random& random) {
    const Trial first = Draw(random);
    if (!Completes(first)) return;
    const Trial other = first.Rearranged(random);
    ASSERT_TRUE(Succeeds(other.call())) << other;
    if (!first.recipe.PlanOn(first.described(), {}).executor->cut().is_elementwise()) return;
    ExpectSameOutputs(other, first, Nans::kAnyPayload);
  });
}

TEST_P(Table, AnOverlappedInputIsReadFirst) {
  ForEachSeed(80, [](Random& random) {
    Trial apart = Draw(random);
    const size_t input = PickSlot(random, apart, false);
    const size_t output = PickSlot(random, apart, true);
    const Form& form = *apart.recipe.forms[input];
    if (kPlainDTypes.Has(form.dtype) && form.shape == apart.tensors[output].shape() && !random.OneIn(3)) {
      apart.tensors[input] = apart.tensors[input].CloneAs(apart.tensors[output].layout());
    }
    if (!Completes(apart)) return;
    Trial overlapping = apart.Relocated(random);
    ShareStorage(random, overlapping.tensors[input], overlapping.tensors[output]);
    ASSERT_TRUE(Succeeds(overlapping.call())) << overlapping;
    ExpectSameOutputs(overlapping, apart, Nans::kAnyPayload);
  });
}

TEST_P(Table, PiecesGiveTheBitsOfTheWhole) {
  ForEachSeed(150, [](Random& random) {
    const Trial whole = Draw(random);
    if (!Completes(whole)) return;
    const Planned planned = whole.recipe.PlanOn(whole.described(), {});
    const Cut& cut = planned.executor->cut();
    if (cut.needs_contiguous() && !std::ranges::all_of(planned.executor->operands(), &View::IsContiguous)) return;
    for (int axis = 0; axis < cut.shape().size(); ++axis) {
      const int64_t length = cut.shape()[axis];
      if (length < 2) continue;
      const int64_t begin = random.Between(0, length - 1);
      const int64_t end = random.OneIn(3) ? begin + 1 : random.Between(begin + 1, length);
      const std::optional<Trial> piece = PieceOf(whole.Relocated(random), cut, axis, begin, end);
      if (!piece || !RunAsPiece(*piece, cut)) continue;
      SCOPED_TRACE(testing::Message() << "a piece of" << whole);
      ExpectSameOutputs(*piece, *PieceOf(whole, cut, axis, begin, end), Nans::kAnyPayload);
    }
  });
}

TEST_P(Table, ARefusalWritesNothing) {
  ForEachSeed(10, [](Random& random) {
    const Trial trial = Draw(random);
    const Call call = trial.call();
    if (PlanOnly(call).workspace_size > 0) {
      EXPECT_TRUE(IsRefusedInPhase2(call, ACLNN_ERR_PARAM_INVALID, 1)) << trial;
    }

    std::vector<Tensor> tensors = trial.described();
    Tensor& output = tensors[PickSlot(random, trial, true)];
    output = Tensor::Of(output.dtype(), Shape(kMaxRank + 1, 1));
    EXPECT_TRUE(IsRefused(trial.recipe.CallOn(tensors), ACLNN_ERR_PARAM_INVALID)) << trial;

    tensors = trial.described();
    tensors[0] = {};
    EXPECT_TRUE(IsRefused(trial.recipe.CallOn(tensors), ACLNN_ERR_PARAM_NULLPTR)) << trial;
  });
}

INSTANTIATE_TEST_SUITE_P(, Table, testing::ValuesIn(AllOpDefs()), [](const auto& info) { return info.param->name; });

}  // namespace
}  // namespace laneops::test
