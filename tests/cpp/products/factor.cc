#include "products/factor.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace laneops::test {
namespace {

// Dense operands take the fastest paths, so they come often.
Codes RandomCodes(aclDataType dtype, const Shape& shape, Random& random) {
  const Codes codes(dtype, shape, random.OneIn(2) ? &random : nullptr);
  const bool has_any_bits = IsInteger(codes.storage().dtype()) && SizeOf(codes.storage().dtype()) == 1;
  codes.storage().Fill([&](int64_t) -> Value {
    if (dtype == ACL_FLOAT8_E8M0) return random.Between(120, 130);
    if (has_any_bits) return random.Between(0, 255) - (dtype == ACL_INT8 ? 128 : 0);
    if (IsInteger(dtype)) return random.Between(-100, 200);
    return {random.Uniform(-2, 2), IsComplex(dtype) ? random.Uniform(-2, 2) : 0};
  });
  return codes;
}

// The number of the element of `shape` that element `index` of `target` is broadcast from.
int64_t SourceOf(int64_t index, const Shape& target, const Shape& shape) {
  int64_t source = 0;
  int64_t stride = 1;
  for (size_t back = 1; back <= shape.size(); ++back) {
    const int64_t own = shape[shape.size() - back];
    source += index % target[target.size() - back] % own * stride;
    index /= target[target.size() - back];
    stride *= own;
  }
  return source;
}

Shape BatchOf(const Shape& shape) { return {shape.begin(), shape.end() - std::min<size_t>(shape.size(), 2)}; }

Shape CommonBatch(const Product& p) {
  Shape batch = BatchOf(p.a.shape);
  Shape other = BatchOf(p.b.shape);
  if (batch.size() < other.size()) std::swap(batch, other);
  for (size_t back = 1; back <= other.size(); ++back) {
    if (batch[batch.size() - back] == 1) batch[batch.size() - back] = other[other.size() - back];
  }
  return batch;
}

int64_t RowsOf(const Product& p) { return p.a.shape.size() == 1 ? 1 : p.a.shape.end()[-2]; }
int64_t ColumnsOf(const Product& p) { return p.b.shape.size() == 1 ? 1 : p.b.shape.end()[p.transpose_b ? -2 : -1]; }

}  // namespace

Factor Factor::Of(const Tensor& plain) { return {.shape = plain.shape(), .values = plain.Values(), .tensor = plain}; }

Factor Factor::Plain(aclDataType dtype, const Shape& shape, Random& random) {
  const Codes codes = RandomCodes(dtype, shape, random);
  if (!Contains(kPacked, dtype)) return Of(codes.tensor());
  const std::vector<Real> values = codes.Values();
  return {.shape = shape, .values = {values.begin(), values.end()}, .tensor = codes.tensor()};
}

Factor Factor::Compressed(aclDataType dtype, const Shape& shape, const Shape& block, bool has_zero_points,
                          Random& random) {
  Factor factor = Plain(dtype, shape, random);
  const Blocks blocks(shape, block);
  const Codes scales =
      RandomCodes(random.Pick<aclDataType>({ACL_FLOAT, ACL_BF16, ACL_FLOAT16, ACL_FLOAT8_E8M0}), blocks.counts, random);
  const std::vector<Real> scale_values = scales.Values();
  std::vector<Real> zero_values(scale_values.size());
  if (has_zero_points) {
    const auto type = random.Pick<aclDataType>({ACL_INT8, ACL_UINT8, ACL_INT32, LANEOPS_UINT4, ACL_FLOAT16});
    const bool is_single = type != LANEOPS_UINT4 && random.OneIn(4);
    const Codes zero_points = RandomCodes(type, is_single ? Shape{1} : blocks.counts, random);
    factor.zero_points = zero_points.tensor();
    zero_values = zero_points.Values();
  }
  for (size_t i = 0; i < factor.values.size(); ++i) {
    factor.values[i] =
        (factor.values[i] - zero_values[blocks.index[i] % zero_values.size()]) * scale_values[blocks.index[i]];
  }
  factor.scales = scales.tensor();
  factor.block = block;
  return factor;
}

Shape Product::shape() const {
  Shape shape = CommonBatch(*this);
  if (a.shape.size() > 1) shape.push_back(RowsOf(*this));
  if (b.shape.size() > 1) shape.push_back(ColumnsOf(*this));
  return shape;
}

Call Product::Into(const Tensor& out) const {
  if (!a.block && !b.block) return CALL(laneopsMatmul, a.tensor, b.tensor, transpose_b, bias, Out(out));
  return CALL(laneopsCompressedMatmul, a.tensor, a.scales, a.zero_points, a.block, b.tensor, b.scales, b.zero_points,
              b.block, transpose_b, bias, Out(out));
}

testing::AssertionResult Product::IsIn(const Tensor& out) const {
  const Shape batch = CommonBatch(*this);
  const int64_t m = RowsOf(*this);
  const int64_t n = ColumnsOf(*this);
  const int64_t k = a.shape.back();
  const bool is_exact = IsInteger(out.dtype());
  const bool is_double = PartOf(out.dtype()) == ACL_DOUBLE && !a.block && !b.block;
  const Real bound = (std::sqrt(k) + 6) * (is_double ? 0x1p-52 : 0x1p-23);
  const auto size = [](Value value) { return std::abs(value.real()) + std::abs(value.imag()); };
  for (int64_t index = 0; index < out.count(); ++index) {
    const Value* left =
        a.values.data() + (((SourceOf(index / n / m, batch, BatchOf(a.shape)) * m) + (index / n % m)) * k);
    const Value* right = b.values.data() + (SourceOf(index / n / m, batch, BatchOf(b.shape)) * n * k);
    Value sum = bias ? bias.Get(SourceOf(index, out.shape(), bias.shape())) : 0;
    Real magnitude = size(sum);
    for (int64_t i = 0; i < k; ++i) {
      const Value x = left[i];
      const Value y = right[transpose_b ? (index % n * k) + i : (i * n) + (index % n)];
      sum += Value((x.real() * y.real()) - (x.imag() * y.imag()), (x.real() * y.imag()) + (x.imag() * y.real()));
      magnitude += size(x) * size(y);
    }
    const Real tolerance = is_exact ? 0 : (bound * magnitude) + UlpAt(out.dtype(), size(sum));
    if (size(out.Get(index) - sum) <= tolerance) continue;
    return testing::AssertionFailure() << "element " << index << " is " << out.Get(index) << ", expected " << sum
                                       << " with blocks " << testing::PrintToString(a.block) << " and "
                                       << testing::PrintToString(b.block) << " in " << Into(out);
  }
  return testing::AssertionSuccess();
}

}  // namespace laneops::test
