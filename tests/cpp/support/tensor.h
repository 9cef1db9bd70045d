// A tensor for tests: any view of a guarded buffer, with its aclTensor.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <ostream>
#include <vector>

#include "aclnn/acl_meta.h"
#include "support/buffer.h"
#include "support/codec.h"

namespace laneops::test {

using Shape = std::vector<int64_t>;

int64_t CountOf(const Shape& shape);

// In elements. It need not be valid.
struct Layout {
  Shape shape;
  Shape strides;
  int64_t offset = 0;
  int64_t storage = 0;
};

// These use the smallest storage that holds the view.
Layout Dense(const Shape& shape);
Layout Strided(const Shape& shape, const Shape& strides);
// Dense, with the axes stored in `order`, outermost first: {0, 2, 3, 1} is channels-last.
Layout Permuted(const Shape& shape, const std::vector<int>& order);

// Where in the storage each element is, in row-major order.
Shape PositionsOf(const Layout& layout);

// Copies share their storage, as views do.
class Tensor {
 public:
  // The null tensor.
  Tensor() = default;
  // A new tensor holds kFiller bytes.
  Tensor(aclDataType dtype, const Layout& layout, Placement placement = {});
  // `values` are in row-major order. Without them, the tensor holds kFiller bytes.
  static Tensor Of(aclDataType dtype, const Shape& shape, const std::vector<Value>& values = {});
  // Has null data, which is enough for phase 1.
  static Tensor Unallocated(aclDataType dtype, const Layout& layout) { return {dtype, layout, ACL_FORMAT_ND, nullptr}; }

  // Other views of the same storage.
  Tensor View(aclDataType dtype, const Layout& layout) const;
  Tensor BroadcastTo(const Shape& shape) const;
  Tensor WithFormat(aclFormat format) const;
  // For a uint8 tensor with dense rows: the library is told that it holds codes of `dtype` (4-bit, 1-bit or e8m0),
  // `columns` to a row, by default as many as fit. The test still sees bytes.
  Tensor AsCodes(aclDataType dtype, int64_t columns = -1) const;

  // The same elements, bit for bit, in new storage.
  Tensor Clone() const { return CloneAs(Dense(shape())); }
  Tensor CloneAs(const Layout& layout, Placement placement = {}) const;

  explicit operator bool() const { return handle_ != nullptr; }
  aclTensor* handle() const { return handle_.get(); }
  // Another descriptor of this view, which the caller destroys.
  aclTensor* NewHandle() const;
  aclDataType dtype() const { return dtype_; }
  const Layout& layout() const { return layout_; }
  const Shape& shape() const { return layout_.shape; }
  int rank() const { return static_cast<int>(shape().size()); }
  int64_t count() const { return count_; }
  const Buffer& buffer() const { return *buffer_; }
  void* data() const { return buffer_ ? buffer_->data() : nullptr; }

  // Elements are numbered in row-major order.
  std::byte* At(int64_t index) const;
  Value Get(int64_t index) const { return Decode(dtype_, At(index)); }
  void Set(int64_t index, Value value) const { Encode(dtype_, value, At(index)); }
  std::vector<Value> Values() const;
  const Tensor& Fill(const std::function<Value(int64_t index)>& value_at) const;

 private:
  Tensor(aclDataType dtype, const Layout& layout, aclFormat format, std::shared_ptr<Buffer> buffer);

  aclDataType dtype_ = ACL_FLOAT;
  Layout layout_;
  // What the library is told.
  struct Description {
    aclDataType dtype = ACL_FLOAT;
    aclFormat format = ACL_FORMAT_ND;
    Layout layout;
  } description_;
  int64_t count_ = 0;
  bool dense_ = true;
  std::shared_ptr<Buffer> buffer_;
  std::shared_ptr<aclTensor> handle_;
  std::shared_ptr<Shape> positions_;  // listed on first use
};

std::ostream& operator<<(std::ostream& stream, const Tensor& tensor);

// A finite value may be off by `ulps` units in the last place plus `absolute`.
struct Tolerance {
  Real ulps = 0;
  Real absolute = 0;
};

// Compares dtypes, shapes and values, the sign of zero included. Any NaN matches any NaN.
testing::AssertionResult SameValues(const Tensor& actual, const Tensor& expected, Tolerance tolerance = {});
testing::AssertionResult SameBits(const Tensor& actual, const Tensor& expected);
// The first element that SameValues objects to, or the element count.
int64_t FirstDifference(const Tensor& actual, const Tensor& expected, Tolerance tolerance);

}  // namespace laneops::test
