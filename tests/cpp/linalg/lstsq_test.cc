#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "linalg/judge.h"
#include "support/operators.h"

namespace laneops::test {
namespace {

// Has orthonormal columns: the first ones of a product of two reflections.
Matrix Orthonormal(Random& random, aclDataType dtype, int64_t rows, int64_t columns) {
  Matrix basis(rows, columns, [](int64_t i, int64_t j) { return i == j ? 1 : 0; });
  for (int reflection = 0; reflection < 2; ++reflection) {
    const Matrix v = Matrix::Noise(random, dtype, rows, 1);
    basis = basis - v * (v.Adjoint() * basis) * (2 / (v.Adjoint() * v)(0, 0).real());
  }
  return basis;
}

// A = U S V^H, whose singular values are between 1 and 2 or else 0, and the minimum-norm solution V S^-1 U^H b.
struct Problem {
  Problem(Random& random, aclDataType dtype, int64_t m, int64_t n, int64_t p, int64_t rank)
      : a(m, n), b(Matrix::Noise(random, dtype, m, p)), x(n, p), rank(rank) {
    const Matrix u = Orthonormal(random, dtype, m, rank);
    const Matrix v = Orthonormal(random, dtype, n, rank);
    Matrix values(rank, rank);
    Matrix inverses(rank, rank);
    for (int64_t i = 0; i < rank; ++i) inverses(i, i) = 1.0 / (values(i, i) = random.Uniform(1, 2));
    a = u * values * v.Adjoint();
    b = b - u * Matrix(rank, p, [](int64_t, int64_t) { return -4; });  // so that x is not small
    x = v * (inverses * (u.Adjoint() * b));
  }

  Matrix a;
  Matrix b;
  Matrix x;
  int64_t rank;
};

struct Problems {
  // With `deficient`, every other matrix has less than full rank, starting with the first.
  Problems(Random& random, aclDataType dtype, const Shape& sizes, bool deficient) {
    const int64_t full = std::min(sizes[1], sizes[2]);
    std::vector<Matrix> as;
    std::vector<Matrix> bs;
    for (int64_t i = 0; i < sizes[0]; ++i) {
      const int64_t rank = deficient && i % 2 == 0 && full > 0 ? random.Between(0, full - 1) : full;
      each.emplace_back(random, dtype, sizes[1], sizes[2], sizes[3], rank);
      as.push_back(each.back().a);
      bs.push_back(each.back().b);
    }
    a = Stacked(dtype, as);
    b = Stacked(dtype, bs);
  }

  std::vector<Problem> each;
  Tensor a;
  Tensor b;
};

testing::AssertionResult Solves(const Solved& solved, const Problems& problems, double scale = 1) {
  if (!solved.ran) return solved.ran;
  const auto u = static_cast<double>(std::max(UnitRoundoff(problems.a.dtype()), UnitRoundoff(solved.x.dtype())));
  for (int64_t i = 0; i < std::ssize(problems.each); ++i) {
    const Problem& problem = problems.each[i];
    const Matrix x = Matrix(solved.x, i, problem.x.rows, problem.x.columns) * scale;
    testing::AssertionResult result = IsNear(x, problem.x, std::min(200 * u, 0.05));
    if (solved.rank.Get(i) != Value(problem.rank))
      result = testing::AssertionFailure() << "the rank is " << solved.rank.Get(i);
    if (!result) return result << "; matrix " << i << " of " << problems.a << ", of rank " << problem.rank;
  }
  return testing::AssertionSuccess();
}

// (count, m, n, p)
const std::vector<Shape> kPaths = {{35, 6, 3, 1},    {33, 4, 4, 3},   {3, 3, 9, 2},    {3, 50, 37, 1},
                                   {3, 33, 33, 35},  {3, 19, 70, 18}, {3, 1100, 3, 2}, {3, 3300, 21, 1},
                                   {3, 3200, 2, 21}, {19, 36, 32, 32}};

// Between the rounding of the inputs and their smallest singular value.
double ClearRcond(aclDataType dtype) { return std::sqrt(static_cast<double>(UnitRoundoff(dtype))); }

class LstsqOf : public testing::TestWithParam<aclDataType> {
 protected:
  const aclDataType dtype_ = GetParam();
  Random random_{11};
};

INSTANTIATE_TEST_SUITE_P(, LstsqOf, testing::ValuesIn(kComputeDTypes),
                         [](const auto& info) { return NameOf(info.param); });

TEST_P(LstsqOf, FullAndDeficientRankOnEveryPath) {
  for (const Shape& sizes : kPaths) {
    const Problems problems(random_, dtype_, sizes, true);
    ASSERT_TRUE(Solves({problems.a, problems.b, dtype_, ClearRcond(dtype_)}, problems));
  }
}

TEST_P(LstsqOf, SizesAroundEveryBlockBoundary) {
  const Shape sizes = {0, 1, 2, 7, 8, 9, 16, 17, 32, 33};
  for (const int64_t m : sizes) {
    for (const int64_t n : sizes) {
      const Problems problems(random_, dtype_, {2, m, n, random_.Pick(sizes)}, true);
      ASSERT_TRUE(Solves({problems.a, problems.b, dtype_, ClearRcond(dtype_)}, problems));
    }
  }
}

TEST_P(LstsqOf, HugeAndTinyMatrices) {
  const double far = std::pow(static_cast<double>(LargestFinite(dtype_)), 0.75);
  for (const Shape& sizes : kPaths) {
    const Problems problems(random_, dtype_, sizes, true);
    for (const double scale : {far, 1 / far}) {
      const Tensor a = problems.a.Clone().Fill([&](int64_t i) { return problems.a.Get(i) * Real{scale}; });
      ASSERT_TRUE(Solves({a, problems.b, dtype_, ClearRcond(dtype_)}, problems, scale));
    }
  }
}

TEST_P(LstsqOf, RcondDecidesTheRank) {
  for (const int64_t count : {1, 32}) {
    const Matrix a(9, 3, [](int64_t i, int64_t j) { return i == 2 * j ? std::pow(100.0, j - 2) : 0; });
    const Tensor as = Stacked(dtype_, std::vector(count, a));
    const Tensor b = Tensor::Of(dtype_, {count, 9}).Fill([](int64_t) { return 1; });
    for (const auto& [rcond, rank] : {std::pair{0.0, 3}, {0.9e-4, 3}, {1.1e-4, 2}, {0.02, 1}, {1.0, 0}}) {
      const Solved solved(as, b, dtype_, rcond);
      EXPECT_EQ(solved.rank.Get(count - 1), Value(rank)) << rcond;
      EXPECT_NEAR(solved.x.Get(0).real(), rank == 3 ? 1e4 : 0, 0.01) << rcond;
    }
  }
}

TEST_P(LstsqOf, RcondDecidesTheRankOfAWideMatrixByItsColumns) {
  // The second row is as long as 0.02, but no column has more than 0.001 of it.
  const Matrix a(2, 401, [](int64_t i, int64_t j) { return i == 0 ? (j == 0 ? 1 : 0) : (j == 0 ? 0 : 0.001); });
  const Tensor b = Tensor::Of(dtype_, {1, 2}, {1, 1});
  EXPECT_EQ(Solved(Stacked(dtype_, {a}), b, dtype_, 0.0009).rank.Get(0), Value(2));
  EXPECT_EQ(Solved(Stacked(dtype_, {a}), b, dtype_, 0.0011).rank.Get(0), Value(1));
}

// The diagonal of this triangle is all ones, yet its last singular value is about 2^-n.
TEST_P(LstsqOf, FindsADeficiencyThatUnpivotedQrHides) {
  for (const auto& [count, n] : {std::pair{1, 70}, {32, 16}}) {
    const Matrix a(n, n, [](int64_t i, int64_t j) { return i == j ? 1 : (i < j ? -1 : 0); });
    const Tensor b = Tensor::Of(dtype_, {count, n}).Fill([](int64_t) { return 1; });
    EXPECT_EQ(Solved(Stacked(dtype_, std::vector(count, a)), b, dtype_, 1e-3).rank.Get(0), Value(n - 1));
  }
}

TEST_P(LstsqOf, ANonFiniteEntryGivesNaNForItsOwnMatrix) {
  for (const Shape& sizes : kPaths) {
    const Problems problems(random_, dtype_, sizes, false);
    const Solved expected(problems.a, problems.b, dtype_);
    const auto x_of = [&](const Solved& solved, int64_t index) { return Matrix(solved.x, index, sizes[2], sizes[3]); };
    const auto is_nan = [](Complex entry) { return std::isnan(entry.real()); };
    const int64_t size = sizes[1] * sizes[2];
    for (const Real poison : {std::numeric_limits<Real>::quiet_NaN(), std::numeric_limits<Real>::infinity()}) {
      const Tensor a = problems.a.Clone();
      a.Set(size + random_.Between(0, size - 1), poison);
      const Solved solved(a, problems.b, dtype_);
      EXPECT_TRUE(std::ranges::all_of(x_of(solved, 1).entries, is_nan)) << a;
      EXPECT_EQ(solved.rank.Get(1), Value(0)) << a;
      for (const int64_t index : {0, 2}) EXPECT_EQ(x_of(solved, index).entries, x_of(expected, index).entries) << a;
    }
    const Tensor b = problems.b.Clone();
    b.Set((sizes[1] - 1) * sizes[3], std::numeric_limits<Real>::quiet_NaN());
    const Matrix x = x_of({problems.a, b, dtype_}, 0);
    for (int64_t i = 0; i < std::ssize(x.entries); ++i) ASSERT_EQ(is_nan(x.entries[i]), i % x.columns == 0) << b;
  }
}

TEST_P(LstsqOf, BitsDoNotDependOnThreads) {
  for (const Shape& sizes : {Shape{2000, 6, 3, 1}, {1, 220, 170, 20}, {1, 20000, 4, 1}}) {
    const Problems problems(random_, dtype_, sizes, sizes[0] > 1);
    const ScopedThreads one(1);
    const Solved expected(problems.a, problems.b, dtype_);
    const ScopedThreads three(3);
    EXPECT_TRUE(SameBits(Solved(problems.a, problems.b, dtype_).x, expected.x));
  }
}

TEST(Lstsq, AnyLayoutAndDTypes) {
  ForEachSeed(200, [](Random& random) {
    const aclDataType dtype = random.Pick(kFloats + kComplexes);
    const Shape sizes = {random.Pick<int64_t>({1, 2, 19}), random.Between(0, 24), random.Between(0, 12),
                         random.Between(0, 3)};
    const Problems problems(random, dtype, sizes, SizeOf(dtype) > 2);
    const Tensor a = problems.a.CloneAs(random.OutputLayout(problems.a.shape()));
    const aclDataType b_dtype = random.OneIn(2) ? dtype : ACL_COMPLEX128;
    const Shape b_shape = sizes[3] == 1 && random.OneIn(2) ? Shape{sizes[0], sizes[1]} : problems.b.shape();
    const Tensor b = random.Output(b_dtype, b_shape).Fill([&](int64_t i) { return problems.b.Get(i); });
    const auto make = [&](aclDataType output, const Shape& shape) { return random.Output(output, shape); };
    EXPECT_TRUE(Solves({a, b, random.OneIn(2) ? b_dtype : ACL_COMPLEX64, ClearRcond(dtype), make}, problems));
  });
}

TEST(Lstsq, RankIsOptional) {
  const Tensor x = Tensor::Of(ACL_DOUBLE, {1});
  const Tensor a = Tensor::Of(ACL_DOUBLE, {2, 1}, {2, 0});
  ASSERT_TRUE(Succeeds(Lstsq(a, Tensor::Of(ACL_DOUBLE, {2}, {6, 1}), LANEOPS_DEFAULT_RCOND, x, {})));
  EXPECT_EQ(x.Get(0), Value(3));
}

TEST(Lstsq, Refusals) {
  const auto real = [](const Shape& shape) { return Tensor::Of(ACL_FLOAT, shape); };
  const auto refused = [](const Tensor& a, const Tensor& b, const Tensor& x, const std::string& phrase,
                          double rcond = 0) {
    return IsRefused(Lstsq(a, b, rcond, x, {}), ACLNN_ERR_PARAM_INVALID, {"lstsq", phrase});
  };
  EXPECT_TRUE(refused(real({3}), real({3}), real({1}), "rank 1"));
  EXPECT_TRUE(refused(real({3, 2}), real({4}), real({2}), "b has shape"));
  EXPECT_TRUE(refused(real({3, 2}), real({}), real({2}), "b has shape"));
  EXPECT_TRUE(refused(real({5, 3, 2}), real({1, 3, 1}), real({5, 2, 1}), "b has shape"));
  EXPECT_TRUE(refused(real({3, 2}), real({3}), real({2, 1}), "x has shape"));
  EXPECT_TRUE(refused(real({3, 2}), real({3}), Tensor::Of(ACL_INT32, {2}), "int32"));
  EXPECT_TRUE(refused(real({3, 2}), Tensor::Of(ACL_COMPLEX64, {3}), real({2}), "complex64"));
  EXPECT_TRUE(refused(real({3, 2}), real({3}), real({2}), "rcond", std::nan("")));
}

}  // namespace
}  // namespace laneops::test
