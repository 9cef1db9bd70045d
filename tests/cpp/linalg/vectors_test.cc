#include "support/vectors.h"

#include <gtest/gtest.h>

#include <string>

#include "aclnnop/aclnn_linalg_cholesky.h"
#include "linalg/judge.h"
#include "support/entry.h"

namespace laneops::test {
namespace {

void RunQr(const Json& vector) {
  const Json& options = vector["args"][1];
  const std::string name = options.value("mode", "reduced");
  const Mode mode = name == "r" ? kOnlyR : (name == "complete" ? kComplete : kReduced);
  const Factored factored(TensorFrom(vector["args"][0]),
                          {mode, options.value("positive", false), options.value("pivoting", false)});
  ASSERT_TRUE(IsQr(factored));

  const Json& expect = vector["expect"];
  const Tensor r = TensorFrom(expect["r"]);
  ASSERT_EQ(factored.r.shape(), r.shape());
  if (expect["r"].contains("base64")) {
    EXPECT_TRUE(
        HasR(factored, [&](int64_t index) { return Matrix(r, index, r.shape()[r.rank() - 2], r.shape().back()); }));
  }
  if (expect.contains("permutation") && expect["permutation"].contains("base64")) {
    EXPECT_TRUE(SameValues(factored.permutation, TensorFrom(expect["permutation"])));
  }
}

TEST(Vectors, Qr) { ForEachVector("qr", RunQr); }
TEST(Vectors, QrOptions) { ForEachVector("qr_options", RunQr); }

TEST(Vectors, Lstsq) {
  ForEachVector("lstsq", [](const Json& vector) {
    const Tensor x = TensorFrom(vector["expect"]["x"]);
    const Solved solved(TensorFrom(vector["args"][0]), TensorFrom(vector["args"][1]), x.dtype(),
                        vector["args"][2].value("rcond", LANEOPS_DEFAULT_RCOND));
    ASSERT_TRUE(solved.ran);
    EXPECT_TRUE(SameValues(solved.x, x, {vector.value("ulp", 0.0), vector.value("abs", 0.0)}));
    EXPECT_TRUE(SameValues(solved.rank, TensorFrom(vector["expect"]["rank"])));
  });
}

TEST(Vectors, SolveAndCholesky) {
  ForEachVector("solve", [](const Json& vector) {
    const Tensor a = TensorFrom(vector["args"][0]);
    const Tensor expected = TensorFrom(vector["expect"]);
    const Tensor out = Tensor::Of(expected.dtype(), expected.shape());
    ASSERT_TRUE(Succeeds(vector["op"] == "solve" ? CALL(laneopsSolve, a, TensorFrom(vector["args"][1]), Out(out))
                                                 : CALL(aclnnLinalgCholesky, a, false, Out(out))));
    EXPECT_TRUE(SameValues(out, expected, {vector.value("ulp", 0.0), vector.value("abs", 0.0)}));
  });
}

}  // namespace
}  // namespace laneops::test
