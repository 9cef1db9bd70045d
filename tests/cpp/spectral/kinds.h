// Matrices that are hard for eigh and svd.
#pragma once

#include <string>
#include <vector>

#include "linalg/matrix.h"

namespace laneops::test {

struct Kinds {
  std::vector<std::string> names;
  std::vector<Matrix> matrices;
};

// One real matrix of each kind, for the range and precision of `dtype`.
Kinds EveryKind(Random& random, aclDataType dtype, int64_t rows, int64_t columns, bool symmetric);

// Has the given singular values, or eigenvalues if symmetric, and random vectors.
Matrix WithSpectrum(Random& random, int64_t rows, int64_t columns, bool symmetric,
                    const std::function<double(int64_t index)>& value);

}  // namespace laneops::test
