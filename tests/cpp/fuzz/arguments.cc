#include "fuzz/arguments.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <optional>

#include "core/dtype.h"

namespace laneops::test {
namespace {

constexpr int64_t kMaxStorageBytes = 1 << 20;

// Moves the view to the start of the smallest storage that holds it, if it is sane and small.
std::optional<Layout> Fitted(const Layout& layout, int element_size) {
  if (std::count(layout.shape.begin(), layout.shape.end(), 0) > 0) return Layout{layout.shape, layout.strides};
  Real span = 1;
  for (size_t axis = 0; axis < layout.shape.size(); ++axis) {
    if (layout.shape[axis] < 0) return std::nullopt;
    span += (layout.shape[axis] - 1) * std::abs(static_cast<Real>(layout.strides[axis]));
  }
  if (span * element_size > kMaxStorageBytes) return std::nullopt;
  return Strided(layout.shape, layout.strides);
}

}  // namespace

int64_t Arguments::Integer(int64_t limit) {
  if (!Rarely()) return Below(limit);
  if (Flag()) return bytes_.ConsumeIntegral<int8_t>();
  const uint64_t near_power_of_two = (uint64_t{1} << Below(64)) + Below(3) - 1;
  return static_cast<int64_t>(Flag() ? -near_power_of_two : near_power_of_two);
}

aclDataType Arguments::DType(const DTypes& dtypes) {
  return Rarely() ? static_cast<aclDataType>(Integer(64)) : dtypes[Below(std::ssize(dtypes))];
}

Shape Arguments::AnyShape(int min_rank) {
  Shape shape(Rarely() ? Below(11) : min_rank + Below(3));
  for (int64_t& length : shape) length = Flag() ? Integer(200) : 1 + Below(8);
  return shape;
}

Layout Arguments::AnyLayout(const Shape& shape) {
  Layout layout = Dense(shape);
  if (!Flag()) return layout;
  std::vector<size_t> order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  uint64_t stride = 1 + Below(3);  // wraps
  for (size_t i = 0; i < order.size(); ++i) {
    std::swap(order[i], order[i + Below(order.size() - i)]);
    layout.strides[order[i]] = Rarely() ? Integer(3) : static_cast<int64_t>(Flag() ? -stride : stride);
    stride = stride * shape[order[i]] + Below(2);
  }
  return layout;
}

// New memory that repeats a pattern, or an earlier tensor's.
Tensor Arguments::Storage(int64_t size) {
  if (!storages_.empty() && Rarely()) {
    const Tensor& earlier = storages_[Below(std::ssize(storages_))];
    if (earlier.count() >= size) return earlier;
  }
  const Tensor& storage = storages_.emplace_back(Tensor::Of(ACL_UINT8, {size + (Rarely() ? Below(4096) : 0)}));
  const std::vector<uint8_t> pattern = bytes_.ConsumeBytes<uint8_t>(std::min(Below(64), size));
  if (!pattern.empty()) storage.buffer().Repeat(pattern.data(), std::ssize(pattern));
  return storage;
}

// Dense rows of a dtype that the tests hold as bytes.
Tensor Arguments::Codes(aclDataType dtype, int64_t per_byte, const Shape& shape) {
  const auto is_sane = [](int64_t length) { return length > 0 && length <= kMaxStorageBytes; };
  if (shape.empty() || !std::ranges::all_of(shape, is_sane) ||
      std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>()) > kMaxStorageBytes) {
    return Tensor::Unallocated(dtype, AnyLayout(shape));
  }
  Shape bytes = shape;
  bytes.back() = (bytes.back() + per_byte - 1) / per_byte;
  return Storage(CountOf(bytes)).View(ACL_UINT8, Dense(bytes)).AsCodes(dtype, shape.back());
}

Tensor Arguments::AnyTensor(const DTypes& dtypes, Shape shape) {
  const aclDataType dtype = DType(dtypes);
  if (Rarely()) {
    if (Flag()) return {};
    shape = AnyShape(0);
  }
  const int element_size = Contains(kAllDTypes, dtype) ? SizeOf(dtype) : 1;
  const auto core_dtype = static_cast<laneops::DType>(dtype);
  const bool is_codes = laneops::kAllDTypes.Has(core_dtype) && !kPlainDTypes.Has(core_dtype);
  if (is_codes) return Codes(dtype, ElementsPerByte(core_dtype), shape);
  Layout layout = AnyLayout(shape);
  const std::optional<Layout> fitted = Fitted(layout, element_size);
  if (fitted) layout = *fitted;
  const bool is_shifted = Rarely();
  if (is_shifted) layout.offset = Integer(16);
  const auto format = Rarely() ? static_cast<aclFormat>(Integer(56)) : ACL_FORMAT_ND;

  // Only a tensor without data may lie about its storage: the library cannot know better.
  if (fitted ? Rarely() : Flag()) {
    layout.storage = Flag() ? Integer(256) : INT64_MAX;
    return Tensor::Unallocated(dtype, layout).WithFormat(format);
  }
  const Tensor storage = Storage((fitted && !Rarely() ? layout.storage : Below(256)) * element_size);
  layout.storage = storage.count() / element_size;
  // The library takes it on trust that a contiguous view's storage starts at its offset.
  if (is_shifted) layout.storage -= std::clamp<int64_t>(layout.offset, 0, layout.storage);
  return storage.View(dtype, layout).WithFormat(format);
}

}  // namespace laneops::test
