#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "linalg/judge.h"
#include "support/operators.h"

namespace laneops::test {
namespace {

// Shapes (count, m, n) that between them take every path on every SIMD target.
const std::vector<Shape> kPaths = {
    {35, 3, 3},    // unrolled lanes if real, with a group that is not full
    {35, 6, 5},    // lanes
    {33, 7, 10},   // lanes, wide
    {1, 41, 37},   // strips
    {2, 19, 70},   // strips, wide
    {1, 1100, 3},  // row blocks in lanes
    {1, 3300, 21}  // row blocks in strips
};

Tensor Batch(aclDataType dtype, const Shape& shape, const std::function<Matrix(int64_t m, int64_t n)>& make) {
  std::vector<Matrix> matrices;
  for (int64_t i = 0; i < shape[0]; ++i) matrices.push_back(make(shape[1], shape[2]));
  return Stacked(dtype, matrices);
}

Tensor Noise(Random& random, aclDataType dtype, const Shape& shape) {
  return Batch(dtype, shape, [&](int64_t m, int64_t n) { return Matrix::Noise(random, dtype, m, n); });
}

class QrOf : public testing::TestWithParam<aclDataType> {
 protected:
  const aclDataType dtype_ = GetParam();
  Random random_{7};
};

INSTANTIATE_TEST_SUITE_P(, QrOf, testing::ValuesIn(kComputeDTypes),
                         [](const auto& info) { return NameOf(info.param); });

// Strips are 8, 16 or 32 columns wide, tiles 4 or 8 rows tall, and products are cut every 64 rows.
TEST_P(QrOf, SizesAroundEveryBlockBoundary) {
  const Shape sizes = {1, 2, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65};
  int turn = 0;
  for (const int64_t m : sizes) {
    for (const int64_t n : sizes) {
      const QrOptions options = {
          .mode = static_cast<Mode>(turn % 3), .positive = turn % 5 == 0, .pivoting = turn % 7 < 2};
      ASSERT_TRUE(IsQr({Noise(random_, dtype_, {1, m, n}), options}));
      ++turn;
    }
  }
  EXPECT_TRUE(IsQr({Noise(random_, dtype_, {1, 165, 163}), {.mode = kComplete}}));
}

TEST_P(QrOf, BatchesAroundEveryGroupSize) {
  int turn = 0;
  for (const int64_t count : {1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33}) {
    for (const Shape& sides :
         {Shape{1, 1}, {1, 3}, {3, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 3}, {3, 6}, {9, 8}, {17, 16}, {18, 17}, {40, 41}}) {
      const QrOptions options = {
          .mode = static_cast<Mode>(turn % 3), .positive = turn % 4 == 0, .pivoting = turn % 7 < 2};
      ASSERT_TRUE(IsQr({Noise(random_, dtype_, {count, sides[0], sides[1]}), options}));
      ++turn;
    }
  }
}

TEST_P(QrOf, BatchesWhoseRowsArePaddedInLanes) {
  for (const Shape& shape : {Shape{35, 32, 32}, {19, 5, 64}, {19, 32, 5}}) {
    const Tensor a = Noise(random_, dtype_, shape);
    for (const Mode mode : {kReduced, kComplete}) {
      for (const bool pivoting : {false, true}) ASSERT_TRUE(IsQr({a, {.mode = mode, .pivoting = pivoting}}));
    }
  }
}

TEST_P(QrOf, TallMatricesAtEveryDepthOfRowBlocks) {
  for (const Shape& sides :
       {Shape{255, 2}, {257, 2}, {40001, 1}, {20011, 3}, {3001, 8}, {5201, 20}, {3000, 21}, {3300, 33}}) {
    ASSERT_TRUE(IsQr({Noise(random_, dtype_, {1, sides[0], sides[1]}), {}}));
  }
  // The first two columns are zero and equal: the seeds of the blocks must be triangular even if R is singular.
  const auto singular = [&](int64_t m, int64_t n) {
    const Matrix noise = Matrix::Noise(random_, dtype_, m, n);
    return Matrix(m, n, [&](int64_t i, int64_t j) { return j == 0 ? 0 : noise(i, std::max<int64_t>(j, 2)); });
  };
  EXPECT_TRUE(IsQr({Batch(dtype_, {1, 30011, 5}, singular), {}}));
}

TEST_P(QrOf, EveryOptionOnEveryPath) {
  for (const Shape& shape : kPaths) {
    const Tensor a = Noise(random_, dtype_, shape);
    for (const Mode mode : {kReduced, kComplete, kOnlyR}) {
      if (mode == kComplete && shape[1] > 100) continue;
      for (const int flags : {0, 1, 2, 3}) ASSERT_TRUE(IsQr({a, {mode, (flags & 1) != 0, (flags & 2) != 0}}));
    }
  }
}

TEST_P(QrOf, SignsAreLapacks) {
  for (const Shape& shape : kPaths) {
    // A strong diagonal keeps each sign clear of rounding. Some matrices have columns with nothing to eliminate.
    for (const int64_t untouched : {0, 2, 1000}) {
      const Tensor a = Batch(dtype_, shape, [&](int64_t m, int64_t n) {
        const Matrix noise = Matrix::Noise(random_, dtype_, m, n);
        return Matrix(m, n, [&](int64_t i, int64_t j) -> Complex {
          if (i == j) return (random_.OneIn(2) ? 9.0 : -9.0) + (j % 3 == 0 ? 0 : noise(i, j));
          return i > j && j < untouched ? 0 : noise(i, j);
        });
      });
      ASSERT_TRUE(HasR({a, {}}, [&](int64_t index) { return ReferenceR({a, index, shape[1], shape[2]}); }));
    }
  }
}

TEST_P(QrOf, AnEntryTooSmallToSquareIsStillEliminated) {
  for (const Shape& shape : kPaths) {
    const Tensor a = Batch(dtype_, shape, [&](int64_t m, int64_t n) {
      const auto tiny = static_cast<double>(SmallestNormal(dtype_));
      return Matrix(m, n, [&](int64_t i, int64_t j) { return i == j ? 1 : (i == m - 1 && j == 0 ? tiny : 0); });
    });
    EXPECT_EQ(Factored(a, {}).r.Get(0), Value(-1)) << a;
  }
}

TEST_P(QrOf, HardMatrices) {
  const auto largest = static_cast<double>(LargestFinite(dtype_));
  const auto smallest = static_cast<double>(SmallestNormal(dtype_) / UnitRoundoff(dtype_));
  for (const Shape& shape : kPaths) {
    const int64_t m = shape[1];
    const int64_t n = shape[2];
    const Matrix noise = Matrix::Noise(random_, dtype_, m, n);
    const double huge = largest / 4 / std::sqrt(2.0 * static_cast<double>(m));
    const auto falling = [&](int64_t i, int64_t count) {
      return std::pow(smallest, static_cast<double>(i) / static_cast<double>(count - 1));
    };
    const std::vector<std::function<Complex(int64_t, int64_t)>> kinds = {
        [&](int64_t, int64_t) { return 0; },
        [&](int64_t, int64_t) { return 1; },
        [&](int64_t, int64_t) { return huge; },
        [&](int64_t i, int64_t j) { return noise(i, j) * huge; },
        [&](int64_t i, int64_t j) { return noise(i, j) * smallest * 2.0; },
        [&](int64_t i, int64_t j) { return noise(i, 0) * noise(0, j) * smallest * 8.0; },
        [&](int64_t i, int64_t j) { return noise(i, j / 2); },
        [&](int64_t i, int64_t j) { return j % 3 == 1 ? 0 : noise(i, j); },
        [&](int64_t i, int64_t j) { return noise(i, j) * falling(j, n); },
        [&](int64_t i, int64_t j) { return noise(i, j) * falling(n - 1 - j, n); },
        [&](int64_t i, int64_t j) { return noise(i, j) * falling(i, m); },
        [&](int64_t i, int64_t j) { return noise(i, j) * (j % 2 == 0 ? 1e-6 : huge); },
        [&](int64_t i, int64_t j) { return noise(i, j) * (j % 2 == 0 ? 1e6 : huge); },
        [&](int64_t i, int64_t j) { return 1.0 / static_cast<double>(i + j + 1); },
    };
    // One batch, so that lanes that need scaling sit beside lanes that do not.
    std::vector<Matrix> matrices;
    while (std::ssize(matrices) < shape[0]) {
      for (const auto& kind : kinds) matrices.emplace_back(m, n, kind);
    }
    const Tensor a = Stacked(dtype_, matrices);
    ASSERT_TRUE(IsQr({a, {}}));
    ASSERT_TRUE(IsQr({a, {.positive = true, .pivoting = true}}));
  }
}

TEST_P(QrOf, PivotsAreOrderedFarBelowTheRoundoffOfTheFirst) {
  const int64_t n = 12;
  const double step = std::pow(static_cast<double>(SmallestNormal(dtype_)) * 1e4, 1.0 / n);
  const Matrix noise = Matrix::Noise(random_, dtype_, 100, n);
  const Matrix graded(100, n, [&](int64_t i, int64_t j) { return noise(i, j) * std::pow(step, n - 1 - j); });
  for (const int64_t count : {1, 32}) {
    const Factored factored(Stacked(dtype_, std::vector(count, graded)), {.mode = kOnlyR, .pivoting = true});
    for (int64_t j = 0; j < n; ++j) EXPECT_EQ(factored.permutation.Get(j), Value(n - 1 - j));
  }
}

TEST_P(QrOf, ANonFiniteEntrySpoilsOnlyItsOwnMatrix) {
  for (Shape shape : kPaths) {
    shape[0] = std::max<int64_t>(shape[0], 3);
    const int64_t size = shape[1] * shape[2];
    const Tensor clean = Noise(random_, dtype_, shape);
    for (const bool pivoting : {false, true}) {
      const Factored expected(clean, {.pivoting = pivoting});
      for (const Real poison : {std::numeric_limits<Real>::quiet_NaN(), std::numeric_limits<Real>::infinity()}) {
        const Tensor a = clean.Clone();
        a.Set(size + random_.Between(0, size - 1), poison);
        const Factored actual(a, {.pivoting = pivoting});
        ASSERT_TRUE(actual.ran);
        EXPECT_FALSE(std::isfinite(actual.R(1).Norm1())) << a;
        for (const int64_t index : {0, 2}) EXPECT_EQ(actual.R(index).entries, expected.R(index).entries) << a;
      }
    }
  }
}

TEST_P(QrOf, BitsDoNotDependOnThreadsOrLayout) {
  for (const Shape& shape :
       {Shape{3001, 4, 4}, {70, 30, 30}, {1, 210, 200}, {3, 150, 260}, {1, 30000, 4}, {1, 4000, 24}}) {
    const Tensor a = Noise(random_, dtype_, shape);
    const ScopedThreads one(1);
    const Factored expected(a, {});
    const ScopedThreads several(static_cast<int>(random_.Between(2, 5)));
    const Factored actual(a.CloneAs(random_.OutputLayout(shape), random_.AnyPlacement()), {});
    ASSERT_TRUE(actual.ran);
    EXPECT_TRUE(SameBits(actual.q, expected.q)) << a;
    EXPECT_TRUE(SameBits(actual.r, expected.r)) << a;
  }
}

TEST(Qr, AnyLayoutAndDTypes) {
  ForEachSeed(400, [](Random& random) {
    Shape shape;
    for (int64_t axes = random.Between(0, 3); axes > 0; --axes)
      shape.push_back(random.Between(random.OneIn(20) ? 0 : 1, 5));
    const bool tall = shape.size() < 2 && random.OneIn(8);
    const int64_t side = shape.size() < 2 ? 40 : 7;
    shape.push_back(tall ? random.Between(300, 3600) : random.Between(0, side));
    shape.push_back(random.Between(0, tall ? 24 : side));
    const Tensor a = random.Input(random.Pick(kFloats + kComplexes), shape);
    const QrOptions options = {tall ? kReduced : static_cast<Mode>(random.Between(0, 2)), random.OneIn(3),
                               random.OneIn(3)};
    const auto make = [&](aclDataType dtype, const Shape& output) {
      if (dtype != ACL_INT32 && random.OneIn(2))
        dtype = random.Pick(IsComplex(dtype) ? kComplexes : kFloats + kComplexes);
      return random.Output(dtype, output);
    };
    // The promise starts at a norm of 1 / 8 for float16, which a few random entries may lack.
    if (a.count() > 0 && a.count() < 400 && std::min(shape.back(), shape[shape.size() - 2]) < 4) {
      a.Fill([&](int64_t) { return random.Uniform(0.5, 1) * (random.OneIn(2) ? 1 : -1); });
    }
    EXPECT_TRUE(IsQr({a, options, make}));
  });
}

TEST(Qr, InPlace) {
  Random random(1);
  const Tensor original = Noise(random, ACL_DOUBLE, {2, 40, 40});
  const Tensor a = original.Clone();
  const Factored expected(original, {});
  ASSERT_TRUE(Succeeds(LinalgQr(a, kReduced, a, Tensor::Of(ACL_DOUBLE, a.shape()))));
  EXPECT_TRUE(SameBits(a, expected.q));
}

uint64_t WorkspaceFor(const Shape& shape) {
  const auto tensor = [&](int64_t m, int64_t n) { return Tensor::Unallocated(ACL_DOUBLE, Dense({shape[0], m, n})); };
  const int64_t k = std::min(shape[1], shape[2]);
  const Verdict verdict =
      PlanOnly(LinalgQr(tensor(shape[1], shape[2]), kReduced, tensor(shape[1], k), tensor(k, shape[2])));
  EXPECT_EQ(verdict.status, ACLNN_SUCCESS) << verdict.message;
  return verdict.workspace_size;
}

TEST(Qr, WorkspaceIsAboutOneMatrixWhateverTheBatch) {
  const ScopedThreads one(1);
  for (const Shape& shape : {Shape{1, 1000, 1000},
                             {1000, 600, 500},
                             {1, 1000000, 3},
                             {1, 100000, 64},
                             {1, 8, 1000000},
                             {int64_t{1} << 40, 4, 4}}) {
    EXPECT_LE(WorkspaceFor(shape), shape[1] * shape[2] * 8 * 5 / 4 + (1 << 18)) << testing::PrintToString(shape);
  }
  EXPECT_EQ(WorkspaceFor({int64_t{1} << 50, 0, 0}), 0);
}

TEST(Qr, RefusesAWorkspaceBeyondTheAddressSpace) {
  const int64_t side = int64_t{1} << 30;
  const Tensor a = Tensor::Unallocated(ACL_FLOAT16, {.shape = {2 * side, side}, .strides = {0, 0}, .storage = 1});
  const Tensor r = Tensor::Unallocated(ACL_FLOAT16, Dense({side, side}));
  EXPECT_EQ(PlanOnly(LinalgQr(a, kOnlyR, Tensor::Of(ACL_FLOAT, {0}), r)).status, ACL_ERROR_RT_MEMORY_ALLOCATION);
}

TEST(Qr, PivotsFewRowsOfManyColumns) {
  Random random(9);
  for (const aclDataType dtype : kComputeDTypes) {
    for (const auto& [m, n] : {std::pair<int64_t, int64_t>{0, 70}, {1, 65}, {4, 2100}, {15, 130}}) {
      const auto make = [&](aclDataType output, const Shape& shape) { return random.Output(output, shape); };
      const Tensor a = random.Input(dtype, {2, m, n});
      ASSERT_TRUE(IsQr({a, {.mode = n < 100 ? kOnlyR : kReduced, .positive = m > 1, .pivoting = true}, make}));
    }
  }
}

}  // namespace
}  // namespace laneops::test
