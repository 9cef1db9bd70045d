#include "spectral/kinds.h"

#include <algorithm>
#include <cmath>

namespace laneops::test {
namespace {

Matrix Reflected(const Matrix& a, const Matrix& v) {
  return a - v * (v.Adjoint() * a) * (2 / (v.Adjoint() * v)(0, 0).real());
}

Matrix FromLowerTriangle(const Matrix& a) {
  return {a.rows, a.columns, [&](int64_t i, int64_t j) { return a(std::max(i, j), std::min(i, j)); }};
}

}  // namespace

Matrix WithSpectrum(Random& random, int64_t rows, int64_t columns, bool symmetric,
                    const std::function<double(int64_t index)>& value) {
  Matrix a(rows, columns, [&](int64_t i, int64_t j) { return i == j ? value(i) : 0; });
  for (int turn = 0; turn < 3; ++turn) {
    const Matrix left = Matrix::Noise(random, ACL_DOUBLE, rows, 1);
    const Matrix right = symmetric ? left : Matrix::Noise(random, ACL_DOUBLE, columns, 1);
    a = Reflected(Reflected(a, left).Adjoint(), right).Adjoint();
  }
  return symmetric ? FromLowerTriangle(a) : a;
}

Kinds EveryKind(Random& random, aclDataType dtype, int64_t rows, int64_t columns, bool symmetric) {
  Kinds kinds;
  const auto add = [&](const char* name, const Matrix& a) {
    kinds.names.emplace_back(name);
    kinds.matrices.push_back(symmetric ? FromLowerTriangle(a) : a);
  };
  const auto entries = [&](const char* name, const std::function<double(double i, double j)>& entry) {
    add(name,
        {rows, columns, [&](int64_t i, int64_t j) { return entry(static_cast<double>(i), static_cast<double>(j)); }});
  };
  const auto spectrum = [&](const char* name, const std::function<double(double i)>& value) {
    add(name, WithSpectrum(random, rows, columns, symmetric, [&](int64_t i) { return value(static_cast<double>(i)); }));
  };
  const auto u = static_cast<double>(UnitRoundoff(dtype));
  const auto least = static_cast<double>(SmallestNormal(dtype));
  const auto most = static_cast<double>(LargestFinite(dtype));
  const auto k = static_cast<double>(std::min(rows, columns));
  const auto longer = static_cast<double>(std::max(rows, columns));
  const auto noise = [&] { return random.Uniform(-1, 1); };

  entries("random", [&](double, double) { return noise(); });
  entries("zero", [](double, double) { return 0; });
  entries("identity", [](double i, double j) { return i == j ? 1 : 0; });
  entries("ones", [](double, double) { return 1; });
  entries("rank one", [](double i, double j) { return std::sin(i + 1) * std::sin(j + 1); });
  entries("rank two", [](double i, double j) { return i + j; });
  entries("sparse", [&](double, double) { return random.Uniform(0, k) < 1.5 ? std::round(2 * noise()) : 0; });
  entries("zero lines", [&](double i, double j) { return std::fmod(i, 3) == 1 || std::fmod(j, 4) == 0 ? 0 : noise(); });
  entries("Hilbert", [](double i, double j) { return 1 / (i + j + 1); });
  entries("Wilkinson", [&](double i, double j) { return i == j ? std::abs(i - (k - 1) / 2) : (i == j + 1 ? 1 : 0); });
  entries("glued Wilkinson", [&](double i, double j) {
    if (i == j) return std::abs(std::fmod(i, 11) - 5);
    return i == j + 1 ? (std::fmod(i, 11) == 0 ? 100 * u : 1) : 0;
  });
  entries("second differences", [](double i, double j) { return i == j ? 2 : (std::abs(i - j) == 1 ? -1 : 0); });
  entries("shift", [](double i, double j) { return i == j + 1 ? 1 : 0; });
  entries("near the identity", [&](double i, double j) { return (i == j ? 1 : 0) + 8 * u * noise(); });
  entries("graded down", [&](double i, double j) { return noise() * std::pow(least, (i + j) / (2 * longer)); });
  entries("graded up", [&](double i, double j) { return noise() * std::pow(least, 1 - (i + j + 2) / (longer + k)); });
  entries("graded columns", [&](double, double j) { return noise() * std::pow(u * u, j / k); });
  entries("wild band",
          [&](double i, double j) { return i == j || i == j + 1 ? noise() * std::pow(u, random.Uniform(0, 2)) : 0; });
  entries("huge", [&](double, double) { return noise() * (most / 1.01 / longer); });
  entries("one huge entry",
          [&](double i, double j) { return i + j == 0 ? most / 1.5 : noise() * (most / 8 / longer); });
  entries("tiny", [&](double, double) { return (noise() + 3) * least; });
  spectrum("geometric", [&](double i) { return std::pow(u, i / k) * (noise() < 0 ? -1 : 1); });
  spectrum("clustered", [&](double i) { return 1 + 10 * u * i; });
  spectrum("loosely clustered", [&](double i) { return std::fmod(i, 3) + std::sqrt(u) * noise(); });
  spectrum("repeated", [](double i) { return std::fmod(i, 3) - 1; });
  spectrum("one large", [&](double i) { return i == 0 ? 1 : u; });
  spectrum("one small", [&](double i) { return i == 1 ? u : 1; });
  return kinds;
}

}  // namespace laneops::test
