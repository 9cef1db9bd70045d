// solve, cholesky, and CANN's inverse and triangular solve, judged by LAPACK's ratios.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "aclnnop/aclnn_inverse.h"
#include "aclnnop/aclnn_linalg_cholesky.h"
#include "aclnnop/aclnn_triangular_solve.h"
#include "linalg/judge.h"
#include "support/entry.h"

namespace laneops::test {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

constexpr double kRatioLimit = 30;
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// (count, n): each side of every boundary of lanes, tiles, strips, bundles and depth blocks.
const std::vector<std::pair<int64_t, int64_t>> kSizes = {
    {1, 1},  {1, 2},  {70, 2}, {1, 3},  {70, 3}, {70, 4},  {1, 5},  {17, 5}, {1, 6},
    {1, 7},  {1, 8},  {1, 9},  {17, 9}, {1, 15}, {17, 16}, {1, 16}, {1, 17}, {17, 40},
    {2, 41}, {1, 31}, {1, 32}, {1, 33}, {1, 64}, {1, 65},  {1, 81}, {1, 131}};

enum Kind : uint8_t { kRandom, kGraded, kClustered, kRepeated, kHuge, kTiny, kKinds };

// U S V^H with singular values of the given kind, where V is U if it is to be positive definite.
Matrix Conditioned(Random& random, aclDataType dtype, int64_t n, Kind kind, bool definite) {
  const double least = 1000 * static_cast<double>(UnitRoundoff(dtype));
  const double far = std::pow(static_cast<double>(LargestFinite(dtype)), kind == kHuge ? 0.9 : -0.75);
  Matrix a(n, n);
  for (int64_t i = 0; i < n; ++i) {
    a(i, i) = kind == kRepeated ? 1 + i % 2 : random.Uniform(0.1, 1);
    if (kind == kGraded) a(i, i) = std::pow(least, static_cast<double>(i) / static_cast<double>(n));
    if (kind == kClustered) a(i, i) = i % 2 == 0 ? 1 + least * a(i, i).real() : least;
  }
  // Moving the rows makes pivoting necessary.
  if (!definite) a = Matrix(n, n, [&](int64_t i, int64_t j) { return a((i + n / 3 + 1) % n, j); });
  for (int reflection = 0; reflection < 3; ++reflection) {
    const Matrix v = Matrix::Noise(random, dtype, n, 1);
    const Matrix w = v.Adjoint() * (2 / (v.Adjoint() * v)(0, 0).real());
    a = a - v * (w * a);
    if (definite || reflection == 0) a = a - (a * v) * w;
  }
  return kind == kHuge || kind == kTiny ? a * far : a;
}

Tensor Batched(Random& random, aclDataType dtype, int64_t count, int64_t n, int first_kind, bool definite) {
  std::vector<Matrix> matrices;
  for (int64_t i = 0; i < count; ++i)
    matrices.push_back(Conditioned(random, dtype, n, Kind((first_kind + i) % kKinds), definite));
  return Stacked(dtype, matrices);
}

AssertionResult Solves(const Matrix& a, const Matrix& b, const Matrix& x, aclDataType dtype) {
  if (x.entries.empty()) return AssertionSuccess();
  const double ratio = (b - a * x).Norm1() / (a.Norm1() * x.Norm1()) / static_cast<double>(UnitRoundoff(dtype));
  return ratio < kRatioLimit ? AssertionSuccess() : AssertionFailure() << "the ratio is " << ratio;
}

AssertionResult Solves(const Tensor& a, const Tensor& b, const Tensor& x) {
  const Call call = CALL(laneopsSolve, a, b, Out(x));
  AssertionResult result = Succeeds(call);
  const int64_t n = a.shape()[1];
  const int64_t p = b.rank() == 3 ? b.shape()[2] : 1;
  for (int64_t i = 0; result && i < a.shape()[0]; ++i) {
    result = Solves({a, i, n, n}, {b, i, n, p}, {x, i, n, p}, x.dtype());
  }
  return result << call;
}

// Spoils the triangle that must not be read.
AssertionResult Factors(const Tensor& a, const Tensor& out, bool upper = false) {
  const int64_t n = a.shape()[1];
  const Tensor half = a.CloneAs(a.layout()).Fill([&](int64_t i) {
    return (upper ? i / n % n > i % n : i / n % n < i % n) ? kNaN : a.Get(i);
  });
  const Call call = CALL(aclnnLinalgCholesky, half, upper, Out(out));
  AssertionResult result = Succeeds(call);
  for (int64_t index = 0; result && index < a.shape()[0]; ++index) {
    const Matrix l = upper ? Matrix(out, index, n, n).Adjoint() : Matrix(out, index, n, n);
    for (int64_t i = 0; i < n; ++i) {
      const bool is_lower =
          std::all_of(&l.entries[i * n] + i + 1, &l.entries[i * n] + n, [](Complex c) { return c == 0.0; });
      if (!is_lower || l(i, i).imag() != 0 || !(l(i, i).real() > 0)) return AssertionFailure() << "row " << i << call;
    }
    result =
        IsNear(l * l.Adjoint(), {a, index, n, n}, kRatioLimit * static_cast<double>(n * UnitRoundoff(out.dtype())));
  }
  return result << call;
}

bool IsAllNaN(const Matrix& matrix) {
  return std::ranges::all_of(matrix.entries, [](Complex entry) { return std::isnan(entry.real()); });
}

class SquareOf : public testing::TestWithParam<aclDataType> {
 protected:
  const aclDataType dtype_ = GetParam();
  Random random_{7};
};

INSTANTIATE_TEST_SUITE_P(, SquareOf, testing::ValuesIn(kComputeDTypes),
                         [](const auto& info) { return NameOf(info.param); });

TEST_P(SquareOf, SolveAndCholeskyPassLapacksRatios) {
  for (const auto& [count, n] : kSizes) {
    for (int kind = 0; kind < (count > 1 ? 1 : kKinds); kind += n > 70 ? 3 : 1) {
      const int64_t p = random_.Pick<int64_t>({1, 1, 3, 9, 16, 17, 33});
      ASSERT_TRUE(Solves(Batched(random_, dtype_, count, n, kind, false), random_.Input(dtype_, {count, n, p}),
                         Tensor::Of(dtype_, {count, n, p})));
      ASSERT_TRUE(Factors(Batched(random_, dtype_, count, n, kind, true), Tensor::Of(dtype_, {count, n, n})));
    }
  }
}

TEST_P(SquareOf, ABadMatrixIsNaNThroughoutAndSpoilsNoOther) {
  for (const auto& [count, n] : {std::pair<int64_t, int64_t>{19, 1}, {19, 3}, {19, 7}, {3, 12}, {3, 50}}) {
    const Tensor good = Batched(random_, dtype_, count, n, kRandom, true);
    const Tensor b = random_.Input(dtype_, {count, n, 2});
    const auto results = [&](const Tensor& a) {
      const std::pair outputs = {Tensor::Of(dtype_, b.shape()), Tensor::Of(dtype_, a.shape())};
      EXPECT_TRUE(Succeeds(CALL(laneopsSolve, a, b, Out(outputs.first))));
      EXPECT_TRUE(Succeeds(CALL(aclnnLinalgCholesky, a, false, Out(outputs.second))));
      return outputs;
    };
    const auto [good_x, good_l] = results(good);
    for (int trial = 0; trial < 12; ++trial) {
      const Tensor a = good.Clone();
      const int64_t row = random_.Between(0, n - 1);
      const int64_t entry = row * n + random_.Between(0, row);
      if (trial % 3 < 2) a.Set(entry, trial % 3 == 0 ? kNaN : HUGE_VAL);
      for (int64_t j = 0; trial % 3 == 2 && j < n; ++j) a.Set(trial % 2 == 0 ? row * n + j : j * n + row, 0);
      const auto [x, l] = results(a);
      EXPECT_TRUE(IsAllNaN({x, 0, n, 2})) << a << trial;
      EXPECT_TRUE(IsAllNaN({l, 0, n, n})) << a << trial;
      EXPECT_EQ(Matrix(x, 1, n, 2).entries, Matrix(good_x, 1, n, 2).entries);
      EXPECT_EQ(Matrix(l, 1, n, n).entries, Matrix(good_l, 1, n, n).entries);
    }
  }
}

TEST_P(SquareOf, ARepeatedRowIsSingular) {
  for (const int64_t n : {2, 3, 4, 11, 16, 17, 40, 70}) {
    const Tensor a = Stacked(dtype_, {Matrix::Noise(random_, dtype_, n, n)});
    for (int64_t j = 0; j < n; ++j) a.Set((n - 1) * n + j, a.Get(j) * Real{-2});
    const Tensor x = Tensor::Of(dtype_, {1, n});
    ASSERT_TRUE(Succeeds(CALL(laneopsSolve, a, random_.Input(dtype_, {1, n}), Out(x))));
    EXPECT_TRUE(IsAllNaN({x, 0, n, 1})) << a;
  }
}

TEST_P(SquareOf, BitsDoNotDependOnThreads) {
  for (const auto& [count, n] : {std::pair<int64_t, int64_t>{3000, 4}, {1, 300}}) {
    const Tensor noise = random_.Input(dtype_, {count, n, n});
    const Tensor a = noise.Clone().Fill([&](int64_t i) { return i / n % n == i % n ? Value(2 * n) : noise.Get(i); });
    const Tensor b = random_.Input(dtype_, {count, n, 40});
    std::vector<Tensor> results;
    for (const int threads : {1, 3}) {
      const ScopedThreads scope(threads);
      ASSERT_TRUE(Runs(CALL(laneopsSolve, noise, b, Out(results.emplace_back(Tensor::Of(dtype_, b.shape()))))));
      ASSERT_TRUE(Runs(CALL(aclnnLinalgCholesky, a, false, Out(results.emplace_back(Tensor::Of(dtype_, a.shape()))))));
    }
    EXPECT_TRUE(SameBits(results[0], results[2]));
    EXPECT_TRUE(SameBits(results[1], results[3]));
  }
}

TEST_P(SquareOf, Inverse) {
  for (const auto& [count, n] : {std::pair<int64_t, int64_t>{1, 1}, {35, 3}, {2, 20}, {2, 45}}) {
    const Tensor a = Batched(random_, dtype_, count, n, kRandom, false);
    const Tensor out = random_.Output(dtype_, a.shape());
    ASSERT_TRUE(Succeeds(CALL(aclnnInverse, a, Out(out))));
    for (int64_t i = 0; i < count; ++i) ASSERT_TRUE(Solves({a, i, n, n}, Matrix::Identity(n), {out, i, n, n}, dtype_));
  }
}

TEST_P(SquareOf, TriangularSolveReadsOneTriangleAndBroadcasts) {
  for (const auto& [count, n] : {std::pair<int64_t, int64_t>{18, 4}, {2, 37}}) {
    for (int flags = 0; flags < 8; ++flags) {
      const auto [upper, transpose, unit] = std::tuple{(flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0};
      const auto is_read = [&](int64_t i, int64_t j) { return i == j ? !unit : (i < j) == upper; };
      const Tensor noise = random_.Input(dtype_, {n, n});
      const Tensor a = noise.Clone().Fill(
          [&](int64_t i) { return is_read(i / n, i % n) ? noise.Get(i) + Value(i / n == i % n ? 3 : 0) : kNaN; });
      const Matrix triangle(n, n, [&](int64_t i, int64_t j) {
        if (transpose) std::swap(i, j);
        return is_read(i, j) ? Complex(a.Get(i * n + j)) : Complex(i == j ? 1 : 0);
      });
      const Tensor b = random_.Input(dtype_, {count, n, 3});
      const Tensor x = random_.Output(dtype_, b.shape());
      const Tensor copy = Tensor::Of(dtype_, {count, n, n});
      ASSERT_TRUE(Succeeds(CALL(aclnnTriangularSolve, b, a, upper, transpose, unit, Out(x), Out(copy))));
      EXPECT_TRUE(SameBits(copy, a.BroadcastTo(copy.shape())));
      for (int64_t i = 0; i < count; ++i) ASSERT_TRUE(Solves(triangle, {b, i, n, 3}, {x, i, n, 3}, dtype_)) << flags;
    }
  }
}

TEST(Square, AnyLayoutAndDTypes) {
  ForEachSeed(150, [](Random& random) {
    const aclDataType dtype = random.Pick(kFloats + kComplexes);
    const auto [count, n] = std::pair{random.Pick<int64_t>({1, 2, 19}), random.Between(0, random.OneIn(4) ? 36 : 9)};
    const Tensor dense = Stacked(dtype, std::vector(count, Conditioned(random, dtype, n, kRepeated, true)));
    const Tensor a = dense.CloneAs(random.OutputLayout(dense.shape()));
    const Shape shape = random.OneIn(2) ? Shape{count, n} : Shape{count, n, random.Between(0, 3)};
    const aclDataType b_dtype = random.Pick<aclDataType>({dtype, ACL_INT16, ACL_COMPLEX128});
    EXPECT_TRUE(
        Solves(a, random.Input(b_dtype, shape, 1, 9), random.Output(b_dtype == ACL_INT16 ? dtype : b_dtype, shape)));
    EXPECT_TRUE(Factors(a, random.Output(dtype, a.shape()), random.OneIn(2)));
  });
}

TEST(Square, SmallIntegersComeOutExact) {
  const Tensor a = Tensor::Of(ACL_INT32, {3, 3}, {4, 12, -16, 12, 37, -43, -16, -43, 98});
  const Tensor l = Tensor::Of(ACL_FLOAT, {3, 3});
  ASSERT_TRUE(Succeeds(CALL(aclnnLinalgCholesky, a, false, Out(l))));
  EXPECT_TRUE(SameValues(l, Tensor::Of(ACL_FLOAT, {3, 3}, {2, 0, 0, 6, 1, 0, -8, 5, 3})));
  const Tensor x = Tensor::Of(ACL_FLOAT, {3});
  ASSERT_TRUE(Succeeds(CALL(laneopsSolve, a, Tensor::Of(ACL_INT32, {3}, {-20, -43, 192}), Out(x))));
  EXPECT_TRUE(SameValues(x, Tensor::Of(ACL_FLOAT, {3}, {1, 2, 3})));
}

TEST(Square, Refusals) {
  const auto real = [](const Shape& shape) { return Tensor::Of(ACL_FLOAT, shape); };
  const auto refused = [](const Call& call, const char* phrase) {
    return IsRefused(call, ACLNN_ERR_PARAM_INVALID, {phrase});
  };
  const Tensor a = real({3, 3});
  EXPECT_TRUE(refused(CALL(laneopsSolve, real({3, 2}), real({3}), Out(real({2}))), "square"));
  EXPECT_TRUE(refused(CALL(laneopsSolve, a, real({4}), Out(real({3}))), "b has shape"));
  EXPECT_TRUE(refused(CALL(laneopsSolve, a, Tensor::Of(ACL_COMPLEX64, {3}), Out(real({3}))), "complex64"));
  EXPECT_TRUE(refused(CALL(aclnnLinalgCholesky, real({3}), false, Out(real({3}))), "rank 1"));
  EXPECT_TRUE(refused(CALL(aclnnInverse, real({2, 3}), Out(real({2, 3}))), "square"));
  const auto triangular = [&](const Tensor& b, const Tensor& triangle) {
    return CALL(aclnnTriangularSolve, b, triangle, true, false, false, Out(real({3, 1})), nullptr);
  };
  EXPECT_TRUE(refused(triangular(real({2, 1}), a), "3 rows"));
  EXPECT_TRUE(refused(triangular(real({2, 3, 1}), real({5, 3, 3})), "the same or 1"));
  EXPECT_TRUE(refused(triangular(real({3, 1}), Tensor::Of(ACL_DOUBLE, {3, 3})), "float64"));
  EXPECT_TRUE(IsRefused(triangular(real({3, 1}), {}), ACLNN_ERR_INNER_NULLPTR));

  const auto cholesky = [](aclDataType dtype) {
    return CALL(aclnnLinalgCholesky, Tensor::Of(dtype, {1, 1}, {4}), false, Out(Tensor::Of(dtype, {1, 1})));
  };
  const ScopedSoc chip("Ascend910B2");
  EXPECT_TRUE(Succeeds(cholesky(ACL_BF16)));
  EXPECT_TRUE(refused(cholesky(ACL_DOUBLE), "float64"));
}

}  // namespace
}  // namespace laneops::test
