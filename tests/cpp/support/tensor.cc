#include "support/tensor.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

namespace laneops::test {
namespace {

Shape RowMajorStrides(const Shape& shape) {
  Shape strides(shape.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) strides[axis] = CountOf({shape.begin() + axis + 1, shape.end()});
  return strides;
}

bool IsClose(aclDataType dtype, Real actual, Real expected, Tolerance tolerance) {
  if (std::isnan(expected)) return std::isnan(actual);
  if (actual == expected) return tolerance.absolute > 0 || std::signbit(actual) == std::signbit(expected);
  if (std::isinf(expected)) return false;
  const Real ulps = tolerance.ulps > 0 ? tolerance.ulps * UlpAt(dtype, expected) : 0;
  return std::abs(actual - expected) <= ulps + tolerance.absolute;
}

bool SameBitsAt(const Tensor& a, const Tensor& b, int64_t index) {
  return std::memcmp(a.At(index), b.At(index), SizeOf(a.dtype())) == 0;
}

testing::AssertionResult Compare(const Tensor& actual, const Tensor& expected,
                                 const std::function<int64_t()>& first_difference) {
  if (actual.dtype() != expected.dtype() || actual.shape() != expected.shape()) {
    return testing::AssertionFailure() << "got " << actual << ", expected " << expected;
  }
  const int64_t i = first_difference();
  if (i == actual.count()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << (testing::Message() << "element " << i << " of " << actual << " is "
                                                            << actual.Get(i) << ", expected " << expected.Get(i));
}

}  // namespace

// Wraps, since tests of refusals describe tensors whose size overflows.
int64_t CountOf(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), uint64_t{1}, std::multiplies<uint64_t>());
}

Layout Dense(const Shape& shape) { return {shape, RowMajorStrides(shape), 0, CountOf(shape)}; }

Layout Strided(const Shape& shape, const Shape& strides) {
  if (CountOf(shape) == 0) return {shape, strides};
  Layout layout = {shape, strides, 0, 1};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t reach = (shape[axis] - 1) * strides[axis];
    layout.offset += std::max<int64_t>(-reach, 0);
    layout.storage += std::abs(reach);
  }
  return layout;
}

Layout Permuted(const Shape& shape, const std::vector<int>& order) {
  Shape strides(shape.size());
  int64_t stride = 1;
  for (auto axis = order.rbegin(); axis != order.rend(); stride *= shape[*axis++]) strides[*axis] = stride;
  return Strided(shape, strides);
}

Shape PositionsOf(const Layout& layout) {
  Shape positions = {layout.offset};
  for (size_t axis = 0; axis < layout.shape.size(); ++axis) {
    Shape inner;
    inner.reserve(positions.size() * layout.shape[axis]);
    for (const int64_t outer : positions) {
      for (int64_t i = 0; i < layout.shape[axis]; ++i) inner.push_back(outer + i * layout.strides[axis]);
    }
    positions = std::move(inner);
  }
  return positions;
}

Tensor::Tensor(aclDataType dtype, const Layout& layout, Placement placement)
    : Tensor(dtype, layout, ACL_FORMAT_ND, std::make_shared<Buffer>(layout.storage * SizeOf(dtype), placement)) {}

Tensor::Tensor(aclDataType dtype, const Layout& layout, aclFormat format, std::shared_ptr<Buffer> buffer)
    : dtype_(dtype),
      layout_(layout),
      description_{dtype, format, layout},
      count_(CountOf(layout.shape)),
      dense_(layout.strides == RowMajorStrides(layout.shape)),
      buffer_(std::move(buffer)),
      handle_(NewHandle(), aclDestroyTensor),
      positions_(std::make_shared<Shape>()) {}

aclTensor* Tensor::NewHandle() const {
  const auto& [dtype, format, layout] = description_;
  return aclCreateTensor(layout.shape.data(), layout.shape.size(), dtype, layout.strides.data(), layout.offset, format,
                         &layout.storage, 1, data());
}

Tensor Tensor::Of(aclDataType dtype, const Shape& shape, const std::vector<Value>& values) {
  Tensor tensor(dtype, Dense(shape));
  if (!values.empty()) tensor.Fill([&](int64_t i) { return values.at(i); });
  return tensor;
}

Tensor Tensor::View(aclDataType dtype, const Layout& layout) const { return {dtype, layout, ACL_FORMAT_ND, buffer_}; }

Tensor Tensor::BroadcastTo(const Shape& shape) const {
  Layout layout = {shape, Shape(shape.size()), layout_.offset, layout_.storage};
  for (int i = 1; i <= rank(); ++i) {
    if (layout_.shape.end()[-i] != 1) layout.strides.end()[-i] = layout_.strides.end()[-i];
  }
  return View(dtype_, layout);
}

Tensor Tensor::WithFormat(aclFormat format) const { return {dtype_, layout_, format, buffer_}; }

Tensor Tensor::AsCodes(aclDataType dtype, int64_t columns) const {
  const int per_byte = dtype == ACL_FLOAT8_E8M0 ? 1 : dtype == ACL_UINT1 ? 8 : 2;
  Tensor codes = *this;
  codes.description_.dtype = dtype;
  Layout& layout = codes.description_.layout = layout_;
  layout.offset *= per_byte;
  layout.storage *= per_byte;
  for (int axis = 0; axis + 1 < rank(); ++axis) layout.strides[axis] *= per_byte;
  if (rank() > 0) layout.shape.back() = columns >= 0 ? columns : layout.shape.back() * per_byte;
  codes.handle_ = {codes.NewHandle(), aclDestroyTensor};
  return codes;
}

Tensor Tensor::CloneAs(const Layout& layout, Placement placement) const {
  Tensor clone(dtype_, layout, placement);
  for (int64_t i = 0; i < count_; ++i) std::memcpy(clone.At(i), At(i), SizeOf(dtype_));
  return clone;
}

std::byte* Tensor::At(int64_t index) const {
  if (!dense_ && positions_->empty()) *positions_ = PositionsOf(layout_);
  return buffer_->data() + (dense_ ? layout_.offset + index : (*positions_)[index]) * SizeOf(dtype_);
}

std::vector<Value> Tensor::Values() const {
  std::vector<Value> values(count_);
  for (int64_t i = 0; i < count_; ++i) values[i] = Get(i);
  return values;
}

const Tensor& Tensor::Fill(const std::function<Value(int64_t index)>& value_at) const {
  for (int64_t i = 0; i < count_; ++i) Set(i, value_at(i));
  return *this;
}

std::ostream& operator<<(std::ostream& stream, const Tensor& tensor) {
  if (!tensor) return stream << "null";
  const Layout& layout = tensor.layout();
  return stream << (Contains(kAllDTypes, tensor.dtype()) ? NameOf(tensor.dtype()) : "unknown dtype") << " "
                << testing::PrintToString(layout.shape) << " strides " << testing::PrintToString(layout.strides)
                << " offset " << layout.offset << " at " << tensor.data();
}

int64_t FirstDifference(const Tensor& actual, const Tensor& expected, Tolerance tolerance) {
  for (int64_t i = 0; i < actual.count(); ++i) {
    if (SameBitsAt(actual, expected, i)) continue;
    if (!IsClose(actual.dtype(), actual.Get(i).real(), expected.Get(i).real(), tolerance)) return i;
    if (!IsClose(actual.dtype(), actual.Get(i).imag(), expected.Get(i).imag(), tolerance)) return i;
  }
  return actual.count();
}

testing::AssertionResult SameValues(const Tensor& actual, const Tensor& expected, Tolerance tolerance) {
  return Compare(actual, expected, [&] { return FirstDifference(actual, expected, tolerance); });
}

testing::AssertionResult SameBits(const Tensor& actual, const Tensor& expected) {
  return Compare(actual, expected, [&] {
    int64_t i = 0;
    while (i < actual.count() && SameBitsAt(actual, expected, i)) ++i;
    return i;
  });
}

}  // namespace laneops::test
