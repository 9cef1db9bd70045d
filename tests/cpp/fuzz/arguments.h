// Turns a fuzzer's bytes into arguments. Most bytes keep to what the operator expects, so that calls get past the
// checks.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <bit>
#include <cstdint>
#include <vector>

#include "support/tensor.h"

namespace laneops::test {

class Arguments {
 public:
  Arguments(const uint8_t* data, size_t size) : bytes_(data, size) {}

  bool Flag() { return bytes_.ConsumeBool(); }
  // True for one byte in 16, and never once the bytes have run out.
  bool Rarely() { return bytes_.ConsumeIntegral<uint8_t>() >= 240; }
  int64_t Below(int64_t limit) { return bytes_.ConsumeIntegralInRange<int64_t>(0, limit - 1); }
  // Below `limit`, or rarely anything at all.
  int64_t Integer(int64_t limit);
  double AnyDouble() { return std::bit_cast<double>(bytes_.ConsumeIntegral<uint64_t>()); }

  // Each of these rarely ignores what it is asked for.
  aclDataType DType(const DTypes& dtypes);
  Shape AnyShape(int min_rank);
  Tensor AnyTensor(const DTypes& dtypes, Shape shape);

 private:
  Layout AnyLayout(const Shape& shape);
  Tensor Storage(int64_t size);
  Tensor Codes(aclDataType dtype, int64_t per_byte, const Shape& shape);

  FuzzedDataProvider bytes_;
  std::vector<Tensor> storages_;
};

}  // namespace laneops::test
