#include "loops/gemm/gemm.h"

#include <gtest/gtest.h>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/random.h"
#include "support/tensor.h"

namespace laneops::test {
namespace {

using Number = std::complex<double>;

// Small whole numbers, whose products and sums are exact in any order.
Tensor WholeNumbers(Random& random, aclDataType dtype, const Layout& layout) {
  const Tensor tensor(dtype, layout, random.AnyPlacement());
  return tensor.Fill([&](int64_t) {
    return Value(random.Between(-4, 4), IsComplex(dtype) ? static_cast<Real>(random.Between(-4, 4)) : 0);
  });
}

std::vector<Number> NumbersOf(const Tensor& tensor, bool conjugate = false) {
  std::vector<Number> numbers;
  for (const Value value : tensor.Values()) numbers.emplace_back(conjugate ? std::conj(value) : value);
  return numbers;
}

GemmInput InputOf(const Tensor& matrix, bool conjugate) {
  return {matrix.count() == 0 ? nullptr : matrix.At(0), matrix.layout().strides[0], matrix.layout().strides[1],
          conjugate};
}

void ExpectExactProduct(Random& random, int64_t m, int64_t n, int64_t k) {
  const aclDataType dtype = random.Pick(DTypes{ACL_FLOAT, ACL_FLOAT, ACL_DOUBLE, ACL_DOUBLE} + kComplexes);
  const auto layout = [&](const Shape& shape) {
    if (random.OneIn(4)) return random.OutputLayout(shape);
    return random.OneIn(2) ? Dense(shape) : Permuted(shape, {1, 0});
  };
  const Tensor a = WholeNumbers(random, dtype, layout({m, k}));
  const Tensor b = WholeNumbers(random, dtype, layout({k, n}));
  const Tensor c = WholeNumbers(random, dtype, layout({m, n}));
  const GemmProblem problem = {.dtype = static_cast<DType>(dtype),
                               .m = static_cast<size_t>(m),
                               .n = static_cast<size_t>(n),
                               .k = static_cast<size_t>(k),
                               .a = InputOf(a, random.OneIn(2)),
                               .b = InputOf(b, random.OneIn(2)),
                               .c = {c.At(0), c.layout().strides[0], c.layout().strides[1]},
                               .update = static_cast<GemmUpdate>(random.Between(0, 2)),
                               .lower_only = random.OneIn(5)};
  SCOPED_TRACE(testing::Message() << a << " times " << b << " into " << c);
  const std::vector<Number> left = NumbersOf(a, problem.a.conjugate);
  const std::vector<Number> right = NumbersOf(b, problem.b.conjugate);
  const std::vector<Number> before = NumbersOf(c);

  const auto threads = static_cast<int>(random.Between(1, 3));
  const Buffer workspace(GemmWorkspaceSize(problem.dtype, m, n, k, threads));
  Gemm(problem, workspace.data(), threads);
  ASSERT_TRUE(workspace.GuardsAreIntact() && c.buffer().GuardsAreIntact());

  const std::vector<Number> after = NumbersOf(c);
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t j = 0; j < (problem.lower_only ? std::min(i + 1, n) : n); ++j) {
      Number sum = 0;
      for (int64_t l = 0; l < k; ++l) sum += left[(i * k) + l] * right[(l * n) + j];
      if (problem.update == GemmUpdate::kSubtract) sum = -sum;
      if (problem.update != GemmUpdate::kAssign) sum += before[(i * n) + j];
      ASSERT_EQ(after[(i * n) + j], sum) << "at " << i << ", " << j;
    }
  }
}

TEST(Gemm, IsExactOnWholeNumbersOfAnyShapeAndLayout) {
  ForEachSeed(400, [](Random& random) {
    const auto length = [&] { return random.Between(1, random.Pick<int64_t>({1, 3, 9, 40, 80})); };
    const int64_t m = length();
    const int64_t n = length();
    ExpectExactProduct(random, m, n, random.OneIn(20) ? 0 : length());
  });
}

TEST(Gemm, CrossesEveryBlockBoundaryOnSeveralThreads) {
  const std::vector<Shape> sizes = {{1, 9, 4133},  {2, 4500, 11},  {4500, 1, 37},
                                    {9, 300, 530}, {101, 70, 300}, {8, 2100, 40}};
  size_t next = 0;
  ForEachSeed(24, [&](Random& random) {
    const Shape& size = sizes[next++ % sizes.size()];
    ExpectExactProduct(random, size[0], size[1], size[2]);
  });
}

}  // namespace
}  // namespace laneops::test
