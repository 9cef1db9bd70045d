// Reads the conformance vectors, whose format is in tests/vectors/README.md.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>

#include "support/tensor.h"

namespace laneops::test {

using Json = nlohmann::json;

inline const std::string kVectorDirectory = LANEOPS_VECTOR_DIRECTORY;

// Runs `test` on each case of `stem`.jsonl, under the case's chip profile.
void ForEachVector(const std::string& stem, const std::function<void(const Json& vector)>& test);

// A description without data gives a dense tensor of kFiller bytes, and null gives the null tensor.
Tensor TensorFrom(const Json& description);

}  // namespace laneops::test
