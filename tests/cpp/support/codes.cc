#include "support/codes.h"

#include <algorithm>
#include <cmath>

namespace laneops::test {
namespace {

int PerByte(aclDataType dtype) { return dtype == ACL_UINT1 ? 8 : Contains(kPacked, dtype) ? 2 : 1; }
bool IsBytes(aclDataType dtype) { return PerByte(dtype) > 1 || dtype == ACL_FLOAT8_E8M0; }

Real Float4Magnitude(aclDataType dtype, int code) {
  constexpr Real kE2M1[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
  return dtype == ACL_FLOAT4_E2M1 ? kE2M1[code] : code / 4.0;
}

int CodeAt(const Codes& codes, int64_t row, int64_t column) {
  const int per_byte = PerByte(codes.dtype());
  const int64_t pitch = codes.storage().shape().back();
  const int byte = std::to_integer<int>(*codes.storage().At((row * pitch) + (column / per_byte)));
  if (per_byte == 8) return (byte >> (7 - (column % 8))) & 1;
  return per_byte == 2 ? (byte >> (4 * (column % 2))) & 15 : byte;
}

}  // namespace

Codes::Codes(aclDataType dtype, const Shape& shape, Random* random) : dtype_(dtype), shape_(shape) {
  Shape stored = shape;
  const int per_byte = PerByte(dtype);
  if (per_byte > 1) stored.back() = (stored.back() + per_byte - 1) / per_byte;
  Layout layout = random != nullptr ? random->OutputLayout(stored) : Dense(stored);
  if (per_byte > 1 && layout.strides.back() != 1) layout = Dense(stored);
  storage_ =
      Tensor(IsBytes(dtype) ? ACL_UINT8 : dtype, layout, random != nullptr ? random->AnyPlacement() : Placement());
}

Codes Codes::Any(aclDataType dtype, const Shape& shape, Random& random) {
  const Codes codes(dtype, shape, &random);
  for (int64_t i = 0; i < codes.storage_.count(); ++i) {
    std::generate_n(codes.storage_.At(i), SizeOf(codes.storage_.dtype()),
                    [&] { return static_cast<std::byte>(random.Bits()); });
  }
  return codes;
}

Tensor Codes::tensor() const { return IsBytes(dtype_) ? storage_.AsCodes(dtype_, shape_.back()) : storage_; }

Real Codes::Get(int64_t index) const {
  if (!IsBytes(dtype_)) return storage_.Get(index).real();
  const int code = CodeAt(*this, index / shape_.back(), index % shape_.back());
  if (dtype_ == ACL_FLOAT8_E8M0) return code == 255 ? NAN : std::ldexp(1.0, code - 127);
  if (dtype_ == ACL_UINT1) return (2 * code) - 1;
  if (dtype_ == LANEOPS_UINT4) return code;
  if (dtype_ == ACL_INT4) return code < 8 ? code : code - 16;
  return code < 8 ? Float4Magnitude(dtype_, code) : -Float4Magnitude(dtype_, code - 8);
}

std::vector<Real> Codes::Values() const {
  std::vector<Real> values(count());
  for (int64_t i = 0; i < count(); ++i) values[i] = Get(i);
  return values;
}

Real Saturated(aclDataType dtype, Real y) {
  if (!Contains(kPacked, dtype)) {
    std::byte element[8];
    EncodeSaturated(dtype, y, element);
    return Decode(dtype, element).real();
  }
  if (dtype == ACL_UINT1) return y > 0 ? 1 : -1;
  if (std::isnan(y)) return 0;
  if (dtype == ACL_INT4) return static_cast<int>(std::clamp<Real>(std::rint(y), -8, 7));
  if (dtype == LANEOPS_UINT4) return static_cast<int>(std::clamp<Real>(std::rint(y), 0, 15));
  int code = 0;
  for (; code < 7; ++code) {
    const Real tie = (Float4Magnitude(dtype, code) + Float4Magnitude(dtype, code + 1)) / 2;
    if (std::abs(y) < tie || (std::abs(y) == tie && code % 2 == 0)) break;
  }
  return std::copysign(Float4Magnitude(dtype, code), y);
}

testing::AssertionResult Holds(const Codes& codes, const std::function<Real(int64_t index)>& expected) {
  for (int64_t i = 0; i < codes.count(); ++i) {
    const Real actual = codes.Get(i);
    const Real right = expected(i);
    if (std::isnan(right) ? std::isnan(actual) : actual == right && std::signbit(actual) == std::signbit(right))
      continue;
    return testing::AssertionFailure() << "element " << i << " of dtype " << codes.dtype() << " in " << codes.storage()
                                       << " is " << actual << ", expected " << right;
  }
  if (!Contains(kPacked, codes.dtype())) return testing::AssertionSuccess();
  const int64_t columns = codes.shape().back();
  for (int64_t row = 0; row * columns < codes.count(); ++row) {
    for (int64_t column = columns; column % PerByte(codes.dtype()) != 0; ++column) {
      if (CodeAt(codes, row, column) != 0) return testing::AssertionFailure() << "row " << row << " has set padding";
    }
  }
  return testing::AssertionSuccess();
}

Blocks::Blocks(const Shape& shape, const Shape& size) : size(size), index{0} {
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    counts.push_back((shape[axis] + size[axis] - 1) / size[axis]);
    Shape inner;
    for (const int64_t outer : index) {
      for (int64_t i = 0; i < shape[axis]; ++i) inner.push_back((outer * counts.back()) + (i / size[axis]));
    }
    index = inner;
  }
}

Blocks Blocks::Along(const Shape& shape, int axis, int64_t length) {
  Shape size(shape.size(), 1);
  size[axis] = length;
  return {shape, size};
}

Blocks Blocks::Any(const Shape& shape, Random& random) {
  const auto length = [&] {
    return random.Pick<int64_t>({1, 2, 3, 8, 16, 32, 32, 48, 128, 100'000, random.Between(1, 70)});
  };
  const int last = static_cast<int>(shape.size()) - 1;
  if (!random.OneIn(3))
    return Along(shape, random.OneIn(3) ? static_cast<int>(random.Between(0, last)) : last, length());
  Shape size(shape.size());
  std::ranges::generate(size, length);
  return {shape, size};
}

}  // namespace laneops::test
