// Tensors of any dtype of codes or scales, packed ones too, and what quantization must put in them.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "laneops/laneops.h"
#include "support/entry.h"
#include "support/random.h"

namespace laneops::test {

inline const DTypes kPacked = {ACL_INT4, LANEOPS_UINT4, ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2, ACL_UINT1};

class Codes {
 public:
  Codes() = default;
  // Dense, or with any layout that the dtype allows.
  Codes(aclDataType dtype, const Shape& shape, Random* random = nullptr);
  // Of arbitrary bits, padding included.
  static Codes Any(aclDataType dtype, const Shape& shape, Random& random);

  explicit operator bool() const { return static_cast<bool>(storage_); }
  aclDataType dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }
  int64_t count() const { return CountOf(shape_); }
  // Bytes, for a packed dtype and for e8m0.
  const Tensor& storage() const { return storage_; }
  // What the library is given.
  Tensor tensor() const;

  Real Get(int64_t index) const;
  std::vector<Real> Values() const;

 private:
  aclDataType dtype_ = ACL_INT8;
  Shape shape_;
  Tensor storage_;
};

// The value of the code that quantize gives for `y`.
Real Saturated(aclDataType dtype, Real y);

// Compares every value, the sign of zero included, and checks that packed rows are padded with zero bits.
testing::AssertionResult Holds(const Codes& codes, const std::function<Real(int64_t index)>& expected);

// A division of a shape into blocks, with a length for each axis.
struct Blocks {
  Blocks(const Shape& shape, const Shape& size);
  static Blocks Along(const Shape& shape, int axis, int64_t length);
  static Blocks Any(const Shape& shape, Random& random);

  Shape size;
  Shape counts;
  Shape index;  // of each element's block
};

inline float Float32At(const Tensor& tensor, int64_t index) { return static_cast<float>(tensor.Get(index).real()); }

}  // namespace laneops::test
