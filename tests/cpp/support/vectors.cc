#include "support/vectors.h"

#include <gmock/internal/gmock-internal-utils.h>

#include <cstring>
#include <fstream>

#include "support/call.h"

namespace laneops::test {

void ForEachVector(const std::string& stem, const std::function<void(const Json& vector)>& test) {
  std::ifstream file(kVectorDirectory + "/" + stem + ".jsonl");
  int count = 0;
  for (std::string line; std::getline(file, line); ++count) {
    const Json vector = Json::parse(line);
    SCOPED_TRACE(vector.value("op", "") + ": " + vector.value("name", ""));
    const ScopedSoc soc(vector.value("soc", "generic"));
    test(vector);
  }
  EXPECT_GT(count, 0) << "no vectors in " << stem;
}

Tensor TensorFrom(const Json& description) {
  if (description.is_null()) return {};
  const aclDataType dtype = DTypeNamed(description.value("dtype", ""));
  Layout layout = Dense(description.at("shape").get<Shape>());
  if (!description.contains("base64")) return {dtype, layout};

  std::string bytes;
  EXPECT_TRUE(testing::internal::Base64Unescape(description.value("base64", ""), &bytes));
  layout.strides = description.value("strides", layout.strides);
  layout.offset = description.value("offset", 0);
  layout.storage = std::ssize(bytes) / SizeOf(dtype);
  const Tensor tensor(dtype, layout);
  std::memcpy(tensor.buffer().data(), bytes.data(), bytes.size());
  return tensor;
}

}  // namespace laneops::test
