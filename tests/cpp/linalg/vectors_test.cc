#include "support/vectors.h"

#include <gtest/gtest.h>

#include <string>

#include "linalg/judge.h"

namespace laneops::test {
namespace {

Json OptionsOf(const Json& vector, size_t position) {
  return vector["args"].size() > position ? vector["args"][position] : Json::object();
}

void RunQr(const Json& vector) {
  const Json options = OptionsOf(vector, 1);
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

}  // namespace
}  // namespace laneops::test
