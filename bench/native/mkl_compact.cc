// MKL's routines for batches of small matrices, which hold one matrix in each lane. Packing is part of the job, and is
// done a few hundred matrices at a time, so that they stay in cache.
#include <algorithm>
#include <array>
#include <type_traits>
#include <vector>

#include "matrices.h"
#include "routines.h"

namespace {

constexpr int kGroup = 128;
constexpr int kLargestSide = 32;

template <class T>
bool Run(void* mkl, const Matrices& problem, int64_t calls) {
  const std::string_view op = problem.op;
  const int m = problem.m, n = problem.n, p = problem.p;
  const bool is_known = op == "matmul" || op == "cholesky" || (op == "qr" && m == n && problem.left.data != nullptr);
  if (!is_known || problem.transposes_b || problem.batch < kGroup || std::max({m, n, p}) > kLargestSide) return false;

  const int format = Routine<T, int>(mkl, "mkl_get_format_compact")();
  const Routine<T> gepack(mkl, "mkl_?gepack_compact"), geunpack(mkl, "mkl_?geunpack_compact");
  const Routine<T> gemm(mkl, "mkl_?gemm_compact"), potrf(mkl, "mkl_?potrf_compact");
  const Routine<T> geqrf(mkl, "mkl_?geqrf_compact"), trsm(mkl, "mkl_?trsm_compact");
  constexpr int kPacked = kGroup * kLargestSide * kLargestSide;
  alignas(64) static T a[kPacked], b[kPacked], c[kPacked], work[kPacked];
  int info = 0;

  for (int64_t call = 0; call < calls; ++call) {
    for (int first = 0; first < problem.batch; first += kGroup) {
      const int count = std::min(kGroup, problem.batch - first);
      std::array<T*, kGroup> members;
      const auto list = [&](const Array& array) {
        for (int i = 0; i < count; ++i) members[i] = array.At<T>(first + i);
        return members.data();
      };
      const auto pack = [&](const Array& from, int rows, int columns, T* to) {
        gepack(kRowMajor, rows, columns, list(from), columns, to, columns, format, count);
      };
      const auto unpack = [&](const T* from, int rows, int columns, const Array& to) {
        geunpack(kRowMajor, rows, columns, list(to), columns, from, columns, format, count);
      };
      pack(problem.a, m, n, a);
      if (op == "matmul") {
        pack(problem.b, n, p, b);
        gemm(kRowMajor, kNoTranspose, kNoTranspose, m, p, n, T{1}, a, n, b, p, T{0}, c, p, format, count);
        unpack(c, m, p, problem.out);
        continue;
      }
      if (op == "cholesky") {
        potrf(kRowMajor, kLower, n, a, n, &info, format, count);
      } else {
        // It has no routine that forms Q. A R^-1 is the quickest way, though not an accurate one.
        std::copy_n(a, kGroup * n * n, b);
        geqrf(kRowMajor, n, n, a, n, c, work, kPacked, &info, format, count);
        trsm(kRowMajor, kRight, kUpper, kNoTranspose, kNonUnit, n, n, T{1}, a, n, b, n, format, count);
        unpack(b, n, n, problem.left);
      }
      unpack(a, n, n, problem.out);
    }
  }
  return true;
}

}  // namespace

// Its factors are row-major, and it is not charged for clearing their other triangle.
extern "C" bool RunMklCompact(void* mkl, const Matrices* problem, int64_t calls) {
  return WithElementType(problem->dtype, [&]<class T>(T) {
    if constexpr (std::is_floating_point_v<T>) return Run<T>(mkl, *problem, calls);
    return false;
  });
}
