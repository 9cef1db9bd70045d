// lstsq on data as people hold it: columns in different units, many rows, dependent columns, and the statistics of a
// fit.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "linalg/judge.h"
#include "support/entry.h"
#include "support/operators.h"

namespace laneops::test {
namespace {

using Row = std::vector<double>;

struct Fit {
  std::string name;
  aclDataType dtype;
  int64_t rows;
  Row (*row)(double i);  // the entries of a, and then that of b
  Row x;
  int64_t rank;
  double tolerance;  // of each entry of x
};

constexpr double kNow = 1.7e12;
constexpr double kSlope = 1.0 / 60000;
constexpr double kIntercept = 10 - kNow * kSlope;

// clang-format off
const Fit kFits[] = {
    {"timestamps", ACL_DOUBLE, 3, [](double i) { return Row{1, kNow + 60000 * i, 10 + i}; }, {kIntercept, kSlope}, 2, 1e-7},
    {"integer timestamps", ACL_INT64, 3, [](double i) { return Row{1, kNow + 60000 * i, 10 + i}; }, {kIntercept, kSlope}, 2, 1e-7},
    {"cubic in years", ACL_DOUBLE, 21,
     [](double i) { const double t = 2000 + i; return Row{1, t, t * t, t * t * t, (i - 10) * (i - 10) * (i - 10)}; },
     {-8120601000, 12120300, -6030, 1}, 4, 2e-7},
    {"float32 years", ACL_FLOAT, 21, [](double i) { return Row{1, 2000 + i, 10 + i}; }, {-1990, 1}, 2, 1e-7},
    {"many float32 rows", ACL_FLOAT, 100000, [](double i) { i = std::fmod(i, 100); return Row{1, i, 50 + 2 * i}; }, {50, 2}, 2, 1e-7},
    {"dependent", ACL_DOUBLE, 4, [](double i) { return Row{1, i + 1, i + 2, 3 * i + 3}; }, {-1, 2, 1}, 2, 1e-13},
    {"dependent but for float32's rounding", ACL_FLOAT, 40, [](double i) { return Row{1, i / 7, 1 + i / 7, 3 * i / 7}; }, {-1, 2, 1}, 2, 1e-5},
    {"dependent beside a large column", ACL_DOUBLE, 9, [](double i) { return Row{1, 1e5 * i * i, i, 1 + i, 3 * i + 2 * i * i}; }, {-1, 2e-5, 2, 1}, 3, 1e-12},
    {"seconds and milliseconds", ACL_DOUBLE, 6,
     [](double i) { const double t = kNow + 60000 * i; return Row{1, t / 1000, t, 10 + i}; },
     {kIntercept, kSlope * 1000 / 1000001, kSlope * 1000000 / 1000001}, 2, 1e-7},
    {"large dependent float32 columns", ACL_FLOAT, 30, [](double i) { return Row{1, 1e5 * i / 7, 3e5 * i / 7, 5 + i / 7}; }, {5, 1e-6, 3e-6}, 2, 1e-5},
    {"wide timestamps", ACL_DOUBLE, 2,
     [](double i) { return Row{1, 1, kNow + 60000 * i, 10 + i}; }, {kIntercept / 2, kIntercept / 2, kSlope}, 2, 1e-7},
};
// clang-format on

// `count` copies of the problem, each with its rows repeated and with `zeros` more columns.
void ExpectFit(const Fit& fit, bool complex, int64_t count, int64_t repeats, int64_t zeros) {
  SCOPED_TRACE(testing::Message() << fit.name << ": " << count << " x " << repeats << " + " << zeros
                                  << (complex ? ", complex" : ""));
  const bool is_double = fit.dtype != ACL_FLOAT;
  const aclDataType complex_dtype = is_double ? ACL_COMPLEX128 : ACL_COMPLEX64;
  const aclDataType dtype = complex ? complex_dtype : fit.dtype;
  const int64_t m = fit.rows * repeats;
  const int64_t used = std::ssize(fit.x);
  const int64_t n = used + zeros;
  const Tensor a = Tensor::Of(dtype, {count, m, n}).Fill([](int64_t) { return 0; });
  const Tensor b = Tensor::Of(dtype, {count, m});
  for (int64_t i = 0; i < count * m; ++i) {
    const Row row = fit.row(static_cast<double>(i % fit.rows));
    const Value turn = complex && i % 2 == 1 ? Value(0, 1) : Value(1);
    for (int64_t j = 0; j < used; ++j) a.Set(i * n + j, turn * Real{row[j]});
    b.Set(i, turn * Real{row.back()});
  }
  const Solved solved(a, b, complex ? complex_dtype : (is_double ? ACL_DOUBLE : ACL_FLOAT));
  ASSERT_TRUE(solved.ran);
  EXPECT_EQ(solved.rank.Get(count - 1), Value(fit.rank));
  for (int64_t j = 0; j < n; ++j) {
    const Value actual = solved.x.Get((count - 1) * n + j);
    const Real expected = j < used ? fit.x[j] : 0;
    ASSERT_LE(std::abs(actual - expected), fit.tolerance * std::abs(expected)) << "x[" << j << "] is " << actual;
  }
}

TEST(Regression, IsRightOnEveryPath) {
  for (const Fit& fit : kFits) {
    ExpectFit(fit, false, 1, 1, 0);
    if (fit.rows > 100) continue;
    for (const bool complex : {false, true}) {
      ExpectFit(fit, complex, 33, 1, 0);
      ExpectFit(fit, complex, 33, 1, 5);
      ExpectFit(fit, complex, 1, 12, 0);
      ExpectFit(fit, complex, 1, 1, 70);
      if (fit.tolerance < 2e-7) ExpectFit(fit, complex, 1, 1200 / fit.rows, 1);
    }
  }
}

TEST(Regression, RankDoesNotDependOnTheRowCount) {
  const Tensor a = Tensor::Of(ACL_FLOAT, {1, 1}, {1}).BroadcastTo({1 << 23, 1});
  const Tensor x = Tensor::Of(ACL_FLOAT, {1});
  ASSERT_TRUE(Runs(Lstsq(a, Tensor::Of(ACL_FLOAT, {1}, {5}).BroadcastTo({1 << 23}), LANEOPS_DEFAULT_RCOND, x, {})));
  EXPECT_EQ(x.Get(0), Value(5));
}

TEST(Regression, ALongRowOfHalvesHasRankOne) {
  const Tensor a = Tensor::Of(ACL_BF16, {1, 1}, {1}).BroadcastTo({1, 1 << 15});
  const Solved solved(a, Tensor::Of(ACL_BF16, {1}, {1 << 16}), ACL_BF16);
  EXPECT_EQ(solved.rank.Get(0), Value(1));
  EXPECT_EQ(solved.x.Get(77), Value(2));
}

TEST(Regression, FindsEveryExactDependenceInSmallIntegers) {
  Random random(5);
  const Tensor a = Tensor::Of(ACL_INT32, {4000, 3, 3});
  for (int64_t i = 0; i < a.count(); i += 3) {
    a.Set(i, random.Between(-9, 9));
    a.Set(i + 1, random.Between(-9, 9));
    a.Set(i + 2, a.Get(i) * Real(i / 9 % 4) - a.Get(i + 1));
  }
  const std::vector<Value> ranks = Solved(a, random.Input(ACL_DOUBLE, {4000, 3}), ACL_DOUBLE).rank.Values();
  EXPECT_EQ(std::ranges::count(ranks, Value(3)), 0);
}

TEST(Regression, WideSystemsNeedAboutTwiceTheirSize) {
  constexpr int64_t kColumns = 2000000;
  const auto like = [](const Shape& shape, aclDataType dtype = ACL_DOUBLE) {
    return Tensor::Unallocated(dtype, Dense(shape));
  };
  for (const int64_t m : {1, 3, 15, 16, 50}) {
    const Tensor a = like({m, kColumns});
    const double limit = 2.1 * static_cast<double>(m * kColumns * sizeof(double));
    for (const Call& call : {Lstsq(a, like({m}), LANEOPS_DEFAULT_RCOND, like({kColumns}), {}),
                             Qr(a, 0, false, like({m, m}), like({m, kColumns}), like({kColumns}, ACL_INT32))}) {
      const Verdict verdict = PlanOnly(call);
      EXPECT_EQ(verdict.status, ACLNN_SUCCESS);
      EXPECT_LT(static_cast<double>(verdict.workspace_size), limit) << m;
    }
  }
}

// (count, m, n, p): lanes, strips, both kinds of row blocks, and shapes without a covariance.
const Shape kStatisticsPaths[] = {{19, 7, 3, 2},    {2, 5, 2, 1},  {2, 60, 35, 18}, {2, 1100, 3, 2},
                                  {2, 3300, 21, 1}, {19, 3, 3, 1}, {2, 45, 45, 1},  {19, 2, 4, 2},
                                  {2, 20, 50, 2},   {2, 4, 0, 2},  {2, 0, 3, 1}};

TEST(Regression, RssAndCovariance) {
  Random random(3);
  for (const aclDataType dtype : kComputeDTypes) {
    const double tolerance = 2000 * static_cast<double>(UnitRoundoff(dtype));
    const bool is_double = tolerance < 1e-10;
    for (const Shape& sizes : kStatisticsPaths) {
      const auto [count, m, n, p] = std::tuple{sizes[0], sizes[1], sizes[2], sizes[3]};
      // The first matrix has a repeated column.
      const Tensor a = Tensor::Of(dtype, {count, m, n});
      a.Fill([&, noise = random.Input(dtype, a.shape()).Clone()](int64_t i) {
        if (i < m * n && i % n == 1) --i;
        return noise.Get(i) + Value(i / n % m == i % n ? 9 : 0);
      });
      const Tensor b = random.Input(dtype, {count, m, p});
      const Tensor x = Tensor::Of(dtype, {count, n, p});
      const Tensor rss = random.Output(is_double ? ACL_DOUBLE : ACL_FLOAT, {count, p});
      const Tensor covariance = random.Output(dtype, {count, p, n, n});
      const Call call =
          CALL(laneopsLstsqCovariance, a, b, LANEOPS_DEFAULT_RCOND, Out(x), nullptr, Out(rss), Out(covariance));
      ASSERT_TRUE(Succeeds(call));
      for (int64_t index = 0; index < 2; ++index) {
        const Matrix design(a, index, m, n);
        const Matrix residual = Matrix(b, index, m, p) - design * Matrix(x, index, n, p);
        const Matrix squares = residual.Adjoint() * residual;
        const Matrix gram = design.Adjoint() * design;
        for (int64_t k = 0; k < p; ++k) {
          const double expected = squares(k, k).real();
          ASSERT_NEAR(rss.Get(index * p + k).real(), expected, tolerance * (expected + 1)) << call;
          const Matrix actual(covariance, index * p + k, n, n);
          if (index == 0 || m <= n) {
            ASSERT_TRUE(std::ranges::all_of(actual.entries, [](Complex c) { return std::isnan(c.real()); })) << call;
          } else {
            ASSERT_TRUE(IsNear(gram * actual, Matrix::Identity(n) * (expected / static_cast<double>(m - n)), tolerance))
                << call;
          }
        }
      }
    }
  }
}

}  // namespace
}  // namespace laneops::test
