// QR and least squares by any LAPACK, called as a C programmer would: no wrapper, and workspace that is kept.
#include <algorithm>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <vector>

#include "matrices.h"

// One library's routines for one dtype. Lapack in compiled_peers.py has the same layout.
struct Lapack {
  void (*geqrf)(const int* m, const int* n, void* a, const int* lda, void* tau, void* work, const int* lwork,
                int* info);
  void (*orgqr)(const int* m, const int* n, const int* k, void* a, const int* lda, const void* tau, void* work,
                const int* lwork, int* info);
  void (*gelsy)(const int* m, const int* n, const int* nrhs, void* a, const int* lda, void* b, const int* ldb,
                int* pivots, const void* rcond, int* rank, void* work, const int* lwork, int* info);
};

namespace {

// Well above what any routine's own query asks for.
constexpr int kWorkElements = 1 << 22;

template <class T>
struct Scratch {
  std::vector<T> a, vector, work = std::vector<T>(kWorkElements);
  std::vector<int> pivots;

  static Scratch& For(int m, int n) {
    static Scratch scratch;
    scratch.a.resize(static_cast<size_t>(m) * n);
    scratch.vector.resize(std::max(m, n));
    scratch.pivots.resize(n);
    return scratch;
  }
};

// LAPACK overwrites its input, so this is the copy that it needs in any case.
template <class T>
void CopyToColumnMajor(const T* from, ptrdiff_t m, ptrdiff_t n, T* to) {
  constexpr ptrdiff_t kRows = 8;
  for (ptrdiff_t top = 0; top < m; top += kRows) {
    for (ptrdiff_t j = 0; j < n; ++j) {
      for (ptrdiff_t i = top; i < std::min(top + kRows, m); ++i) to[j * m + i] = from[i * n + j];
    }
  }
}

template <class T>
void Factor(const Lapack& lapack, const Matrices& problem) {
  const int m = problem.m, n = problem.n, k = std::min(m, n);
  auto& scratch = Scratch<T>::For(m, n);
  int info = 0;
  for (ptrdiff_t index = 0; index < problem.batch; ++index) {
    T* q = problem.q ? static_cast<T*>(problem.q) + index * m * k : nullptr;
    T* r = static_cast<T*>(problem.out) + index * k * n;
    T* a = q && m >= n ? q : scratch.a.data();
    CopyToColumnMajor(static_cast<const T*>(problem.a) + index * m * n, m, n, a);
    lapack.geqrf(&m, &n, a, &m, scratch.vector.data(), scratch.work.data(), &kWorkElements, &info);
    for (ptrdiff_t j = 0; j < n; ++j) {
      std::fill(std::copy_n(a + j * m, std::min<ptrdiff_t>(j + 1, k), r + j * k), r + (j + 1) * k, T{});
    }
    if (!q) continue;
    if (a != q) std::copy_n(a, m * k, q);
    lapack.orgqr(&m, &k, &k, q, &m, scratch.vector.data(), scratch.work.data(), &kWorkElements, &info);
  }
}

template <class T>
void Solve(const Lapack& lapack, const Matrices& problem) {
  const int m = problem.m, n = problem.n, longer = std::max(m, n), one = 1;
  const T rcond = std::numeric_limits<T>::epsilon() * static_cast<T>(longer);
  auto& scratch = Scratch<T>::For(m, n);
  int rank = 0, info = 0;
  for (ptrdiff_t index = 0; index < problem.batch; ++index) {
    CopyToColumnMajor(static_cast<const T*>(problem.a) + index * m * n, m, n, scratch.a.data());
    std::copy_n(static_cast<const T*>(problem.b) + index * m, m, scratch.vector.data());
    std::ranges::fill(scratch.pivots, 0);
    lapack.gelsy(&m, &n, &one, scratch.a.data(), &m, scratch.vector.data(), &longer, scratch.pivots.data(), &rcond,
                 &rank, scratch.work.data(), &kWorkElements, &info);
    std::copy_n(scratch.vector.data(), n, static_cast<T*>(problem.out) + index * n);
  }
}

}  // namespace

// Least squares is for real dtypes only.
extern "C" void RunLapack(const Lapack* lapack, const Matrices* problem, int64_t calls) {
  WithElementType(problem->dtype, [&]<class T>(T) {
    for (int64_t i = 0; i < calls; ++i) {
      if (!problem->b) {
        Factor<T>(*lapack, *problem);
      } else if constexpr (std::is_floating_point_v<T>) {
        Solve<T>(*lapack, *problem);
      }
    }
  });
}
