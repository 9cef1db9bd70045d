#include <algorithm>
#include <cstring>
#include <numeric>

#include "aclnnop/aclnn_cat.h"
#include "aclnnop/aclnn_fill_scalar.h"
#include "aclnnop/aclnn_index_select.h"
#include "aclnnop/aclnn_ones.h"
#include "aclnnop/aclnn_permute.h"
#include "aclnnop/aclnn_zero.h"
#include "support/entry.h"
#include "support/random.h"

namespace laneops::test {
namespace {

constexpr aclnnStatus kInvalid = ACLNN_ERR_PARAM_INVALID;

int64_t CountAfter(const Shape& shape, int64_t axis) { return CountOf({shape.begin() + axis + 1, shape.end()}); }
Shape AnyShape(Random& random) {
  return random.AnyShape(random.OneIn(40) ? 300'000 : (random.OneIn(6) ? 20'000 : 500), 1);
}

// Copies slice `from` along `axis` of `x` to slice `to` of `out`.
void CopySlice(const Tensor& x, int64_t axis, int64_t from, const Tensor& out, int64_t to) {
  const int64_t inner = CountAfter(x.shape(), axis);
  for (int64_t i = 0; i < x.count() / x.shape()[axis]; ++i) {
    const auto at = [&](const Tensor& tensor, int64_t slice) {
      return tensor.At((((i / inner * tensor.shape()[axis]) + slice) * inner) + (i % inner));
    };
    if (x.dtype() == out.dtype()) {
      std::memcpy(at(out, to), at(x, from), SizeOf(x.dtype()));
    } else {
      Convert(x.dtype(), at(x, from), out.dtype(), at(out, to));
    }
  }
}

TEST(IndexSelect, CopiesTheNamedSlices) {
  ForEachSeed(600, [](Random& random) {
    const ScopedThreads threads(static_cast<int>(random.Between(1, 3)));
    const Tensor x = random.WildInput(random.Pick(kAllDTypes), AnyShape(random));
    const int64_t axis = random.Between(0, x.rank() - 1);
    const int64_t length = x.shape()[axis];
    Shape shape = x.shape();
    shape[axis] = random.Between(0, 2 * length);
    const aclDataType dtype = length > 100 ? random.Pick(DTypes{ACL_INT32, ACL_INT64}) : random.Pick(kIntegers);
    const int64_t least = Contains({ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64}, dtype) ? -length : 0;
    const Tensor index =
        random.Output(dtype, {shape[axis]}).Fill([&](int64_t) { return Real(random.Between(least, length - 1)); });
    const Tensor expected = Tensor::Of(x.dtype(), shape);
    for (int64_t i = 0; i < index.count(); ++i) {
      CopySlice(x, axis, (static_cast<int64_t>(index.Get(i).real()) + length) % length, expected, i);
    }
    const Tensor out = random.Output(x.dtype(), shape);
    ASSERT_TRUE(Succeeds(CALL(aclnnIndexSelect, x, axis - (random.OneIn(2) ? x.rank() : 0), index, Out(out))));
    ASSERT_TRUE(SameBits(out, expected));
  });
}

TEST(IndexSelect, RefusesAnIndexOutOfRangeBeforeItWrites) {
  const Tensor x = Tensor::Of(ACL_FLOAT, {5, 3});
  const std::pair<aclDataType, Real> strays[] = {{ACL_INT32, 5},       {ACL_INT32, -6},          {ACL_INT32, -0x1p31},
                                                 {ACL_INT64, 0x1p32},  {ACL_INT64, -0x1p63},     {ACL_UINT8, 255},
                                                 {ACL_UINT32, 0x1p31}, {ACL_UINT64, 0x1p64L - 1}};
  for (const auto& [dtype, stray] : strays) {
    const Tensor index = Tensor::Of(dtype, {99}).Fill([&](int64_t i) { return i == 70 ? stray : Real(i % 5); });
    EXPECT_TRUE(IsRefusedInPhase2(CALL(aclnnIndexSelect, x, 0, index, Out(Tensor::Of(ACL_FLOAT, {99, 3}))), kInvalid));
  }
  const Tensor zero = Tensor::Of(ACL_INT32, {1}, {0});
  EXPECT_TRUE(IsRefusedInPhase2(
      CALL(aclnnIndexSelect, Tensor::Of(ACL_FLOAT, {0, 3}), 0, zero, Out(Tensor::Of(ACL_FLOAT, {1, 3}))), kInvalid));
}

TEST(IndexSelect, TakesRankZeroAsLengthOne) {
  const Tensor index = Tensor::Of(ACL_INT64, {}, {0});
  const Tensor row = Tensor::Of(ACL_INT8, {1, 2});
  ASSERT_TRUE(Succeeds(CALL(aclnnIndexSelect, Tensor::Of(ACL_INT8, {2, 2}, {1, 2, 3, 4}), 0, index, Out(row))));
  EXPECT_EQ(row.Values(), (std::vector<Value>{1, 2}));
  const Tensor one = Tensor::Of(ACL_INT8, {});
  ASSERT_TRUE(Succeeds(CALL(aclnnIndexSelect, Tensor::Of(ACL_INT8, {}, {7}), -1, index, Out(one))));
  EXPECT_EQ(one.Get(0), Value(7));
  EXPECT_TRUE(
      IsRefused(CALL(aclnnIndexSelect, row, 0, Tensor::Of(ACL_INT64, {1, 1}), Out(row)), kInvalid, {"index", "rank"}));
}

TEST(Cat, JoinsAnyNumberOfViews) {
  ForEachSeed(400, [](Random& random) {
    const ScopedThreads threads(static_cast<int>(random.Between(1, 3)));
    Shape shape = AnyShape(random);
    const int64_t axis = random.Between(0, std::ssize(shape) - 1);
    const aclDataType dtype = random.Pick(kAllDTypes);
    const int64_t longest = shape[axis];
    std::vector<Tensor> members(random.Between(1, CountOf(shape) < 500 ? 12 : 3));
    int64_t length = 0;
    for (Tensor& member : members) {
      length += shape[axis] = random.Between(&member == members.data() ? 1 : 0, std::max<int64_t>(longest, 1));
      member = random.WildInput(dtype == ACL_DOUBLE ? random.Pick(kFloats) : dtype, shape);
    }
    shape[axis] = length;
    const Tensor expected = Tensor::Of(dtype, shape);
    int64_t next = 0;
    for (const Tensor& member : members) {
      for (int64_t i = 0; i < member.shape()[axis]; ++i) CopySlice(member, axis, i, expected, next++);
    }
    if (random.OneIn(4)) members.insert(members.begin(), Tensor::Of(ACL_COMPLEX64, {0}));
    const Tensor out = random.Output(dtype, shape);
    ASSERT_TRUE(Succeeds(CALL(aclnnCat, members, axis, Out(out))));
    ASSERT_TRUE(SameValues(out, expected));
  });
}

TEST(Cat, JoinsRowsOfCodes) {
  const std::vector members = {Tensor::Of(ACL_UINT8, {1, 2}, {0x21, 0x03}).AsCodes(ACL_INT4, 3),
                               Tensor::Of(ACL_UINT8, {2, 2}, {0x54, 0x06, 0x87, 0x09}).AsCodes(ACL_INT4, 3)};
  const Tensor out = Tensor::Of(ACL_UINT8, {3, 2});
  ASSERT_TRUE(Succeeds(CALL(aclnnCat, members, 0, Out(out.AsCodes(ACL_INT4, 3)))));
  EXPECT_EQ(out.Values(), (std::vector<Value>{0x21, 0x03, 0x54, 0x06, 0x87, 0x09}));
  const Out row(Tensor::Of(ACL_UINT8, {1, 3}).AsCodes(ACL_INT4));
  EXPECT_TRUE(IsRefused(CALL(aclnnCat, std::vector(2, members[0]), 1, row), kInvalid, {"tensors[1]", "byte"}));
}

TEST(Cat, ChecksItsMembers) {
  const Tensor square = Tensor::Of(ACL_FLOAT, {2, 2});
  const Out out(Tensor::Of(ACL_FLOAT, {4, 2}));
  EXPECT_TRUE(Succeeds(CALL(aclnnCat, std::vector(2, Tensor::Of(ACL_FLOAT, {0})), 0, out)));
  EXPECT_TRUE(
      IsRefused(CALL(aclnnCat, std::vector{square, Tensor::Of(ACL_FLOAT, {2, 3})}, 0, out), kInvalid, {"tensors[1]"}));
  EXPECT_TRUE(IsRefused(CALL(aclnnCat, std::vector{square, Tensor()}, 0, out), ACLNN_ERR_PARAM_NULLPTR));
  EXPECT_TRUE(IsRefused(CALL(aclnnCat, std::vector<Tensor>(), 0, out), kInvalid, {"empty"}));
  EXPECT_TRUE(IsRefused(CALL(aclnnCat, std::vector(2, square), 2, out), kInvalid, {"is 2"}));
  EXPECT_TRUE(
      IsRefused(CALL(aclnnCat, std::vector(2, square), 0, Out(Tensor::Of(ACL_INT32, {4, 2}))), kInvalid, {"out"}));
}

TEST(Permute, ReordersAxes) {
  ForEachSeed(200, [](Random& random) {
    const Tensor x = random.WildInput(random.Pick(kAllDTypes), random.AnyShape(5000));
    Shape dims(x.rank());
    std::iota(dims.begin(), dims.end(), 0);
    std::ranges::shuffle(dims, std::mt19937_64(random.Bits()));
    Layout permuted = x.layout();
    for (int i = 0; i < x.rank(); ++i) {
      permuted.shape[i] = x.shape()[dims[i]];
      permuted.strides[i] = x.layout().strides[dims[i]];
      if (random.OneIn(2)) dims[i] -= x.rank();
    }
    const Tensor out = random.Output(x.dtype(), permuted.shape);
    ASSERT_TRUE(Succeeds(CALL(aclnnPermute, x, dims, Out(out))));
    ASSERT_TRUE(SameBits(out, x.View(x.dtype(), permuted)));
  });
  const Tensor square = Tensor::Of(ACL_FLOAT, {2, 2});
  for (const Shape& dims : {Shape{0}, Shape{0, -2}, Shape{0, 2}}) {
    EXPECT_TRUE(IsRefused(CALL(aclnnPermute, square, dims, Out(square.Clone())), kInvalid, {"dims"}));
  }
}

TEST(Permute, LeavesTheOtherChannelsOfWiderPixelsAlone) {
  ForEachSeed(200, [](Random& random) {
    const Shape shape = {random.Between(1, 2), random.Between(250, 3000), random.Between(1, 4)};
    const Tensor x = random.WildInput(random.OneIn(3) ? ACL_FLOAT16 : ACL_UINT8, shape);
    const int64_t channel = random.Between(1, 2);
    const int64_t pixel = (channel * (shape[2] - 1)) + random.Between(1, 3);
    const Tensor out(x.dtype(), Strided(shape, {(shape[1] * pixel) + 5, random.OneIn(4) ? -pixel : pixel, channel}),
                     random.AnyPlacement());
    ASSERT_TRUE(Succeeds(CALL(aclnnPermute, x, Shape{0, 1, 2}, Out(out))));
    ASSERT_TRUE(SameBits(out, x));
  });
}

TEST(Fill, WritesEveryElementAndNothingElse) {
  ForEachSeed(150, [](Random& random) {
    const Tensor x = random.Output(random.Pick(kAllDTypes), random.AnyShape(3000));
    const auto all = [&](Real value) { return Tensor::Of(x.dtype(), x.shape()).Fill([&](int64_t) { return value; }); };
    ASSERT_TRUE(Succeeds(CALL(aclnnInplaceFillScalar, Out(x), ScalarOf(ACL_DOUBLE, 2.5))));
    EXPECT_TRUE(SameValues(x, all(2.5)));
    ASSERT_TRUE(Succeeds(CALL(aclnnInplaceZero, Out(x))));
    EXPECT_TRUE(SameValues(x, all(0)));
    ASSERT_TRUE(Succeeds(CALL(aclnnInplaceOne, Out(x))));
    EXPECT_TRUE(SameValues(x, all(1)));
  });
}

}  // namespace
}  // namespace laneops::test
