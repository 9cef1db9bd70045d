#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "aclnnop/aclnn_svd.h"
#include "spectral/judge.h"
#include "spectral/kinds.h"
#include "support/entry.h"
#include "support/vectors.h"

namespace laneops::test {
namespace {

const DTypes kWideFloats = {ACL_FLOAT, ACL_DOUBLE};

struct Size {
  int64_t rows;
  int64_t columns;
};

// One of each algorithm: Jacobi's (alone, and only in batches), divide and conquer, and QR first.
const std::vector<Size> kSamples = {{3, 3}, {7, 7}, {5, 9}, {45, 45}, {50, 43}, {300, 20}, {15, 290}};

std::vector<Task> TasksFor(Size size) {
  if (size.rows != size.columns) return {kSvdReduced, kSvdComplete, kSvdValues};
  return {kSvdReduced, kSvdValues, kEighVectors, kEighValues};
}

std::string Label(aclDataType dtype, Size size, Task task) {
  return testing::PrintToString(std::tuple(NameOf(dtype), size.rows, size.columns, static_cast<int>(task)));
}

// Decomposes every kind, as one batch or each alone. The values alone must have the same bits.
void ExpectEveryKind(Random& random, Size size, Task task, bool as_batch) {
  for (const aclDataType dtype : kWideFloats) {
    const Kinds kinds = EveryKind(random, dtype, size.rows, size.columns, IsEigh(task));
    const int64_t step = as_batch ? std::ssize(kinds.names) : 1;
    for (int64_t first = 0; first < std::ssize(kinds.names); first += step) {
      const Tensor a = Stacked(dtype, {kinds.matrices.begin() + first, kinds.matrices.begin() + first + step});
      const Decomposed result(a, task);
      for (int64_t i = 0; i < step; ++i) {
        EXPECT_TRUE(IsDecomposition(result, i)) << kinds.names[first + i] << " " << Label(dtype, size, task);
      }
      if (task == kSvdComplete) continue;
      EXPECT_TRUE(SameBits(Decomposed(a, IsEigh(task) ? kEighValues : kSvdValues), result)) << Label(dtype, size, task);
    }
  }
}

TEST(Spectral, PassesLapacksRatiosAtEverySmallSize) {
  ForEachSeed(1, [](Random& random) {
    for (int64_t n = 1; n <= 33; ++n) {
      for (const Task task : {kEighVectors, kSvdReduced}) {
        ExpectEveryKind(random, {n, n}, task, /*as_batch=*/true);
        if (n <= 18) ExpectEveryKind(random, {n, n}, task, /*as_batch=*/false);
      }
    }
  });
}

// Reflectors go in blocks of 32 from 65 on, of which the right side has two fewer than columns.
TEST(Spectral, PassesLapacksRatiosAroundBlocks) {
  ForEachSeed(1, [](Random& random) {
    for (const int64_t n : {66, 67, 99}) ExpectEveryKind(random, {n, n}, kEighVectors, /*as_batch=*/true);
    for (const int64_t n : {64, 65, 97}) ExpectEveryKind(random, {n, n}, kSvdReduced, /*as_batch=*/true);
  });
}

TEST(Spectral, PassesLapacksRatiosWhenTallOrWide) {
  ForEachSeed(1, [](Random& random) {
    const std::vector<Size> sizes = {{2, 1},  {1, 5},  {3, 2},  {3, 4},  {12, 4},
                                     {13, 4}, {6, 13}, {32, 3}, {33, 3}, {30, 21}};
    for (const Size size : sizes) {
      for (const Task task : {kSvdReduced, kSvdComplete}) {
        for (const bool as_batch : {false, true}) ExpectEveryKind(random, size, task, as_batch);
      }
    }
    for (const Size size : std::vector<Size>{{89, 50}, {90, 50}, {3, 85}, {3, 86}, {4100, 1}, {1024, 3}, {1025, 3}}) {
      ExpectEveryKind(random, size, kSvdReduced, /*as_batch=*/true);
    }
  });
}

// These sizes have sweeps in parts, shared merges and several panels.
TEST(Spectral, GivesLargeMatricesTheSameBitsOnAnyThreads) {
  Random random(1);
  const std::vector<std::pair<Size, Task>> cases = {{{192, 192}, kEighVectors}, {{193, 193}, kSvdReduced},
                                                    {{450, 450}, kEighVectors}, {{390, 260}, kSvdReduced},
                                                    {{12, 400}, kSvdComplete},  {{3500, 70}, kSvdReduced}};
  for (const auto& [size, task] : cases) {
    for (const aclDataType dtype : kWideFloats) {
      // Half of the values repeat, and so are deflated.
      const Tensor a = Stacked(dtype, {WithSpectrum(random, size.rows, size.columns, IsEigh(task), [&](int64_t i) {
                                 return i % 4 == 0 ? 0.5 : random.Uniform(-1, 1);
                               })});
      const ScopedThreads one(1);
      const Decomposed alone(a, task);
      EXPECT_TRUE(IsDecomposition(alone, 0)) << Label(dtype, size, task);
      for (const int threads : {2, 3, 4}) {
        const ScopedThreads many(threads);
        EXPECT_TRUE(SameBits(Decomposed(a, task), alone)) << Label(dtype, size, task) << " on " << threads;
      }
    }
  }
}

TEST(Spectral, GivesABatchTheSameBitsInAnyLayoutAndOnAnyThreads) {
  Random random(2);
  for (const Size size : kSamples) {
    for (const Task task : TasksFor(size)) {
      const aclDataType dtype = random.Pick(kFloats);
      const Tensor a = random.Input(dtype, {size.rows * size.columns < 100 ? 700 : 3, size.rows, size.columns});
      const ScopedThreads one(1);
      const Decomposed dense(a, task);
      const ScopedThreads three(3);
      const Decomposed strided(a.CloneAs(random.OutputLayout(a.shape()), random.AnyPlacement()), task,
                               [&](aclDataType type, const Shape& shape) { return random.Output(type, shape); });
      EXPECT_TRUE(SameBits(strided, dense)) << Label(dtype, size, task);
    }
  }
}

TEST(Spectral, ComputesHalvesInFloat32AndIntegersInFloat64) {
  Random random(3);
  for (const Size size : kSamples) {
    for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16, ACL_INT16}) {
      const Tensor a = random.Input(dtype, {9, size.rows, size.columns}, -9, 9);
      const aclDataType result = IsInteger(dtype) ? ACL_FLOAT : dtype;
      const Decomposed narrow(a, kSvdReduced,
                              [&](aclDataType, const Shape& shape) { return Tensor::Of(result, shape); });
      const Decomposed wide(Tensor::Of(IsInteger(dtype) ? ACL_DOUBLE : ACL_FLOAT, a.shape(), a.Values()), kSvdReduced);
      for (const auto output : {&Decomposed::u, &Decomposed::values, &Decomposed::vh}) {
        EXPECT_TRUE(SameBits(narrow.*output, Tensor::Of(result, (wide.*output).shape(), (wide.*output).Values())));
      }
    }
  }
}

TEST(Spectral, SpoilsOnlyTheMatrixThatIsNotFinite) {
  Random random(4);
  for (const Size size : kSamples) {
    for (const Task task : TasksFor(size)) {
      const aclDataType dtype = random.Pick(kWideFloats);
      const Tensor a = random.Input(dtype, {9, size.rows, size.columns}).Clone();
      const Decomposed expected(a, task);
      for (const auto& [index, bad] : {std::pair(1, NAN), {4, INFINITY}, {8, -INFINITY}}) {
        const int64_t row = random.Between(0, size.rows - 1);
        a.Set((index * size.rows + row) * size.columns + random.Between(0, IsEigh(task) ? row : size.columns - 1), bad);
        for (const Tensor& output : {expected.u, expected.values, expected.vh}) {
          for (int64_t i = 0; i < output.count() / 9; ++i) output.Set(index * (output.count() / 9) + i, NAN);
        }
      }
      const Decomposed spoiled(a, task);
      for (const auto output : {&Decomposed::u, &Decomposed::values, &Decomposed::vh}) {
        if (expected.*output) EXPECT_TRUE(SameValues(spoiled.*output, expected.*output)) << Label(dtype, size, task);
      }
    }
  }
}

TEST(Spectral, HasNumPysValues) {
  for (const Task task : {kEighValues, kSvdValues}) {
    ForEachVector(IsEigh(task) ? "eigh" : "svd", [&](const Json& vector) {
      const Tensor expected = TensorFrom(vector["expect"][IsEigh(task) ? "values" : "s"]);
      EXPECT_TRUE(SameValues(Decomposed(TensorFrom(vector["args"][0]), task).values, expected,
                             {vector.value("ulp", 0.0), vector.value("abs", 0.0)}));
    });
  }
}

TEST(Eigh, ReadsOnlyTheLowerTriangle) {
  Random random(5);
  for (const int64_t n : {2, 4, 9, 37}) {
    const Tensor a = random.Input(ACL_DOUBLE, {8, n, n}).Clone();
    const Decomposed expected(a, kEighVectors);
    a.Fill([&](int64_t i) { return i % n > i / n % n ? Value(NAN) : a.Get(i); });
    EXPECT_TRUE(SameBits(Decomposed(a, kEighVectors), expected)) << n;
  }
}

TEST(Eigh, FindsTheModesOfAString) {
  constexpr int64_t kN = 700;
  const Tensor a = Tensor::Of(ACL_DOUBLE, {kN, kN}).Fill([](int64_t i) {
    return i / kN == i % kN ? 2 : (i / kN == i % kN + 1 ? -1 : 0);
  });
  const Tensor expected = Tensor::Of(ACL_DOUBLE, {kN}).Fill([](int64_t i) {
    return 2 - 2 * std::cos(std::numbers::pi_v<Real> * (i + 1) / (kN + 1));
  });
  EXPECT_TRUE(SameValues(Decomposed(a, kEighValues).values, expected, {.absolute = 1e-14}));
}

TEST(Svd, KeepsASmallValueBesideALargeOne) {
  Random random(6);
  for (const Size size : kSamples) {
    const int64_t last = std::min(size.rows, size.columns) - 1;
    const Matrix a =
        WithSpectrum(random, size.rows, size.columns, false, [&](int64_t i) { return i == 1 ? 1e-10 : 1; });
    EXPECT_NEAR(Decomposed(Stacked(ACL_DOUBLE, {a}), kSvdValues).values.Get(last).real(), 1e-10, 1e-15);
  }
}

TEST(Spectral, GivesADiagonalExactly) {
  for (const int64_t n : {4, 21}) {
    const auto entry = [](int64_t rank) { return rank == 0 ? 0 : std::pow(0.001, 21 - rank); };
    const Matrix a(n, n, [&](int64_t i, int64_t j) { return i == j ? entry((5 * i + 2) % n) : 0; });
    const Tensor ascending = Tensor::Of(ACL_DOUBLE, {1, n}).Fill(entry);
    const Tensor descending = Tensor::Of(ACL_DOUBLE, {1, n}).Fill([&](int64_t i) { return entry(n - 1 - i); });
    EXPECT_TRUE(SameValues(Decomposed(Stacked(ACL_DOUBLE, {a}), kEighVectors).values, ascending));
    EXPECT_TRUE(SameValues(Decomposed(Stacked(ACL_DOUBLE, {a}), kSvdReduced).values, descending));
  }
}

TEST(Spectral, TakesEmptyMatrices) {
  for (const Shape& shape : {Shape{0, 0}, {0, 3, 3}, {5, 0}, {2, 0, 70}}) {
    const Tensor a = Tensor::Of(ACL_FLOAT, shape);
    for (const Task task : TasksFor({shape[shape.size() - 2], shape.back()})) EXPECT_TRUE(Decomposed(a, task).ran);
  }
  EXPECT_TRUE(IsDecomposition(Decomposed(Tensor::Of(ACL_FLOAT, {5, 0}), kSvdComplete), 0));
  EXPECT_TRUE(IsDecomposition(Decomposed(Tensor::Of(ACL_FLOAT, {2, 0, 70}), kSvdComplete), 1));
}

TEST(Svd, GivesCannVAndNotItsTranspose) {
  Random random(7);
  for (const Size size : kSamples) {
    for (const Task task : {kSvdReduced, kSvdComplete}) {
      const Decomposed expected(random.Input(ACL_FLOAT, {size.rows, size.columns}), task);
      const Tensor sigma = Tensor::Of(ACL_FLOAT, expected.values.shape());
      const Tensor u = Tensor::Of(ACL_FLOAT, expected.u.shape());
      const Tensor v = Tensor::Of(ACL_FLOAT, {size.columns, expected.vh.shape()[0]});
      ASSERT_TRUE(Succeeds(CALL(aclnnSvd, expected.a, task == kSvdComplete, true, Out{sigma}, Out{u}, Out{v})));
      EXPECT_TRUE(SameBits(sigma, expected.values));
      EXPECT_TRUE(SameBits(u, expected.u));
      EXPECT_TRUE(SameBits(v.View(ACL_FLOAT, Permuted(expected.vh.shape(), {1, 0})), expected.vh));
    }
  }
}

TEST(Svd, LeavesCannsVectorsAloneWhenNotComputed) {
  const Tensor a = Tensor::Of(ACL_DOUBLE, {2, 2}, {0, -4, 3, 0});
  const Tensor sigma = Tensor::Of(ACL_DOUBLE, {2});
  const Tensor u = Tensor::Of(ACL_DOUBLE, {7});
  const Tensor v = Tensor::Of(ACL_DOUBLE, {0});
  ASSERT_TRUE(Succeeds(CALL(aclnnSvd, a, true, false, Out{sigma}, u, v)));
  EXPECT_TRUE(SameValues(sigma, Tensor::Of(ACL_DOUBLE, {2}, {4, 3})));
  const Tensor none = Tensor::Of(ACL_DOUBLE, {0, 2});
  EXPECT_TRUE(Succeeds(CALL(aclnnSvd, Tensor::Of(ACL_DOUBLE, {0, 2, 2}), true, false, Out{none}, u, v)));
  EXPECT_TRUE(IsRefused(CALL(aclnnSvd, a, true, false, Out{sigma}, nullptr, v), ACLNN_ERR_PARAM_NULLPTR, {"u"}));
}

TEST(Spectral, Refuses) {
  const auto of = [](const Shape& shape, aclDataType dtype = ACL_FLOAT) { return Tensor::Of(dtype, shape); };
  const auto refused = [](const Call& call, const std::vector<std::string>& phrases) {
    return IsRefused(call, ACLNN_ERR_PARAM_INVALID, phrases);
  };
  EXPECT_TRUE(refused(CALL(laneopsEigh, of({3, 2}), Out{of({3})}, nullptr), {"eigh", "square"}));
  EXPECT_TRUE(refused(CALL(laneopsEigh, of({3}), Out{of({3})}, nullptr), {"rank 1"}));
  EXPECT_TRUE(refused(CALL(laneopsEigh, of({2, 2}, ACL_COMPLEX64), Out{of({2})}, nullptr), {"complex64"}));
  EXPECT_TRUE(refused(CALL(laneopsEigh, of({2, 2}), Out{of({2})}, Out{of({2, 3})}), {"vectors"}));
  EXPECT_TRUE(refused(CALL(laneopsSvd, of({3, 2}), 3, Out{of({3, 2})}, Out{of({2})}, Out{of({2, 2})}), {"mode"}));
  EXPECT_TRUE(refused(CALL(laneopsSvd, of({3, 2}), 2, Out{of({3, 2})}, Out{of({2})}, nullptr), {"u is given"}));
  EXPECT_TRUE(refused(CALL(laneopsSvd, of({3, 2}), 2, nullptr, Out{of({2}, ACL_INT32)}, nullptr), {"int32"}));

  const auto cann = [&](aclDataType input, aclDataType output) {
    return CALL(aclnnSvd, of({2, 2}, input).Fill([](int64_t) { return 1; }), false, true, Out{of({2}, output)},
                Out{of({2, 2}, output)}, Out{of({2, 2}, output)});
  };
  const ScopedSoc recent("Ascend910B2");
  EXPECT_TRUE(Succeeds(cann(ACL_DOUBLE, ACL_DOUBLE)));
  EXPECT_TRUE(refused(cann(ACL_FLOAT16, ACL_FLOAT16), {"input", "float16"}));
  EXPECT_TRUE(refused(cann(ACL_FLOAT, ACL_DOUBLE), {"sigma", "float64"}));
  const ScopedSoc old("Ascend910A");
  EXPECT_TRUE(refused(cann(ACL_FLOAT, ACL_FLOAT), {"no such operator"}));
}

TEST(Spectral, RefusesAMatrixTooLargeToHold) {
  const int64_t n = int64_t{1} << 31;
  const Tensor a = Tensor::Unallocated(ACL_DOUBLE, Strided({n, n}, {0, 0}));
  const Tensor values = Tensor::Unallocated(ACL_DOUBLE, Dense({n}));
  EXPECT_NE(PlanOnly(CALL(laneopsEigh, a, Out{values}, nullptr)).status, ACL_SUCCESS);
}

}  // namespace
}  // namespace laneops::test
