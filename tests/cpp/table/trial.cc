#include "table/trial.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <string>

#include "core/arithmetic.h"

namespace laneops::test {
namespace {

bool IsCodes(const Form& form) { return !kPlainDTypes.Has(form.dtype); }

Tensor NewTensor(Random& random, const Form& form, bool is_dense) {
  if (IsCodes(form)) {
    Shape bytes = form.shape;
    bytes.back() = CeilDiv(bytes.back(), ElementsPerByte(form.dtype));
    return {ACL_UINT8, Dense(bytes), random.AnyPlacement()};
  }
  const Layout layout = is_dense ? Dense(form.shape) : random.OutputLayout(form.shape);
  return {static_cast<aclDataType>(form.dtype), layout, random.AnyPlacement()};
}

// Repeats a pattern of prime length, which is quick and lines up with no axis.
void Fill(Random& random, const Tensor& tensor) {
  const int64_t length = std::min<int64_t>(tensor.layout().storage, 1009);
  if (tensor.count() == 0) return;
  // Integers of the narrow ranges are valid indices.
  const auto high = random.Pick<double>({0.9, 3, 100});
  const double low = random.OneIn(2) ? 0 : -high;
  const bool has_nans = random.OneIn(8);
  const Tensor pattern = Tensor::Of(tensor.dtype(), {length}).Fill([&](int64_t) -> Value {
    if (has_nans && random.OneIn(200)) return std::numeric_limits<Real>::quiet_NaN();
    return {random.Uniform(low, high), IsComplex(tensor.dtype()) ? random.Uniform(low, high) : 0};
  });
  tensor.buffer().Repeat(pattern.data(), pattern.buffer().size());
}

bool CanHold(const Recipe& recipe, int64_t max_count) {
  return std::ranges::all_of(recipe.forms, [&](const std::optional<Form>& form) {
    return !form || (CountOf(form->shape) <= 4 * max_count && !(IsCodes(*form) && form->shape.empty()));
  });
}

// Plain calls are the likeliest to be valid, so this takes the fullest of a few.
Recipe ValidRecipe(const OpDef& op, Random& random, int64_t max_count) {
  const auto fullness = [](const Recipe& recipe) {
    return std::ranges::count_if(recipe.forms, [](const auto& form) { return form.has_value(); }) +
           std::ranges::count_if(recipe.attrs, &Attr::present);
  };
  const Dice dice = [&](int64_t limit) { return random.Between(0, limit - 1); };
  std::optional<Recipe> best;
  int wanted = 1 << random.Between(0, 4);
  for (int attempt = 0; attempt < 20000 && wanted > 0; ++attempt) {
    Recipe recipe = DrawRecipe(op, random.AnyShape(max_count), dice);
    if (!recipe.InferOutputs() || !CanHold(recipe, max_count)) continue;
    if (!best || fullness(recipe) > fullness(*best)) best = recipe;
    --wanted;
  }
  if (!best) throw std::logic_error(std::string("found no valid call of ") + op.name);
  return *best;
}

}  // namespace

std::vector<Tensor> Trial::described() const {
  std::vector<Tensor> result = tensors;
  for (size_t slot = 0; slot < result.size(); ++slot) {
    const std::optional<Form>& form = recipe.forms[slot];
    if (!form || !IsCodes(*form)) continue;
    const int64_t columns = IsPacked(form->dtype) ? form->shape.back() : -1;
    result[slot] = tensors[slot].AsCodes(static_cast<aclDataType>(form->dtype), columns);
  }
  return result;
}

Trial Trial::Relocated(Random& random) const {
  Trial trial = *this;
  for (size_t slot = 0; slot < tensors.size(); ++slot) {
    const Tensor& old = tensors[slot];
    if (!old) continue;
    trial.tensors[slot] = {old.dtype(), old.layout(), random.AnyPlacement()};
    if (recipe.IsOutput(slot) || old.count() == 0) continue;
    std::memcpy(trial.tensors[slot].data(), old.data(), old.buffer().size());
  }
  return trial;
}

Trial Trial::Rearranged(Random& random) const {
  Trial trial = *this;
  for (size_t slot = 0; slot < tensors.size(); ++slot) {
    if (!tensors[slot]) continue;
    const Tensor fresh = NewTensor(random, *recipe.forms[slot], false);
    trial.tensors[slot] = recipe.IsOutput(slot) ? fresh : tensors[slot].CloneAs(fresh.layout());
  }
  return trial;
}

std::ostream& operator<<(std::ostream& stream, const Trial& trial) {
  const OpDef& op = *trial.recipe.op;
  stream << "\n" << op.name;
  for (const std::optional<Form>& form : trial.recipe.forms) stream << " " << (form ? NameOf(form->dtype) : "-");
  for (size_t index = 0; index < op.attrs.size(); ++index) {
    const Attr& attr = trial.recipe.attrs[index];
    if (!attr.present()) continue;
    stream << ", " << op.attrs[index].name << " ";
    if (const auto& list = trial.recipe.lists[index]) {
      stream << testing::PrintToString(*list);
    } else {
      stream << (attr.scalar().dtype == kFloat64 ? attr.number() : static_cast<double>(attr.integer()));
    }
  }
  return stream << trial.call();
}

Trial DrawTrial(const OpDef& op, Random& random, int64_t max_count) {
  Trial trial = {ValidRecipe(op, random, max_count)};
  const bool is_dense = random.OneIn(2);
  for (size_t slot = 0; slot < trial.recipe.forms.size(); ++slot) {
    const std::optional<Form>& form = trial.recipe.forms[slot];
    trial.tensors.push_back(form ? NewTensor(random, *form, is_dense) : Tensor());
    if (form && !trial.recipe.IsOutput(slot)) Fill(random, trial.tensors.back());
  }
  return trial;
}

}  // namespace laneops::test
