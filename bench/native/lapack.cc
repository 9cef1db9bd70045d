// Any BLAS and LAPACK, called as a C programmer would: no wrapper, and workspace that is kept.
#include <algorithm>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <vector>

#include "matrices.h"
#include "routines.h"

namespace {

// LAPACK overwrites its input, so this is the copy that it needs in any case.
template <class T>
void CopyToColumnMajor(const T* from, ptrdiff_t m, ptrdiff_t n, T* to) {
  constexpr ptrdiff_t kRows = 8;
  for (ptrdiff_t top = 0; top < m; top += kRows) {
    for (ptrdiff_t j = 0; j < n; ++j) {
      for (ptrdiff_t i = top; i < std::min(top + kRows, m); ++i) to[(j * m) + i] = from[(i * n) + j];
    }
  }
}

template <class T>
T* Kept(std::vector<T>& array, size_t size) {
  array.resize(std::max(array.size(), size));
  return array.data();
}

template <class T>
class Caller {
 public:
  Caller(void* library, const Matrices& problem, int64_t calls) : library_(library), problem_(problem), calls_(calls) {
    static std::vector<T> matrix, vector, work;
    static std::vector<int> integers;
    a_ = Kept(matrix, size_t{1} * m_ * n_);
    vector_ = Kept(vector, std::max(m_, n_));
    work_ = Kept(work, work_size_);
    integers_ = Kept(integers, integers_size_);
  }

  bool Run() {
    const std::string_view op = problem_.op;
    if (op == "qr") return Qr();
    if constexpr (std::is_floating_point_v<T>) {
      if (op == "matmul") return Multiply();
      if (op == "cholesky") return Cholesky();
      if (op == "eigh") return Eigh();
      if (op == "svd") return Svd();
      if (problem_.p == 1) return op == "solve" ? Solve() : LeastSquares();
    }
    return false;
  }

 private:
  Routine<T> Find(const char* name) const { return {library_, name}; }
  bool ForEach(auto body) const {
    return ForEachMember(problem_, calls_, [&](ptrdiff_t i) { body(i, problem_.a.At<T>(i), problem_.out.At<T>(i)); });
  }

  bool Multiply() {
    const auto gemm = Find("cblas_?gemm"), gemv = Find("cblas_?gemv");
    const int p = problem_.p;
    const bool transposes = problem_.transposes_b != 0;
    return ForEach([&](ptrdiff_t i, T* a, T* out) {
      T* b = problem_.b.At<T>(i);
      if (p == 1) return gemv(kRowMajor, kNoTranspose, m_, n_, T{1}, a, n_, b, 1, T{0}, out, 1);
      if (m_ == 1 && transposes) return gemv(kRowMajor, kNoTranspose, p, n_, T{1}, b, n_, a, 1, T{0}, out, 1);
      gemm(kRowMajor, kNoTranspose, transposes ? kTranspose : kNoTranspose, m_, p, n_, T{1}, a, n_, b,
           transposes ? n_ : p, T{0}, out, p);
    });
  }

  bool Qr() {
    const auto geqrf = Find("?geqrf_"), orgqr = Find(std::is_floating_point_v<T> ? "?orgqr_" : "?ungqr_");
    return ForEach([&](ptrdiff_t i, T* input, T* r) {
      T* q = problem_.left.At<T>(i);
      T* a = q && m_ >= n_ ? q : a_;
      CopyToColumnMajor(input, m_, n_, a);
      geqrf(&m_, &n_, a, &m_, vector_, work_, &work_size_, &info_);
      for (ptrdiff_t j = 0; j < n_; ++j) {
        std::fill(std::copy_n(a + (j * m_), std::min<ptrdiff_t>(j + 1, k_), r + (j * k_)), r + ((j + 1) * k_), T{});
      }
      if (!q) return;
      if (a != q) std::copy_n(a, m_ * k_, q);
      orgqr(&m_, &k_, &k_, q, &m_, vector_, work_, &work_size_, &info_);
    });
  }

  bool LeastSquares() {
    const auto gelsy = Find("?gelsy_");
    const int longer = std::max(m_, n_);
    const T rcond = std::numeric_limits<T>::epsilon() * static_cast<T>(longer);
    return ForEach([&](ptrdiff_t i, T* input, T* x) {
      CopyToColumnMajor(input, m_, n_, a_);
      std::copy_n(problem_.b.At<T>(i), m_, vector_);
      std::fill_n(integers_, n_, 0);
      int rank = 0;
      gelsy(&m_, &n_, &problem_.p, a_, &m_, vector_, &longer, integers_, &rcond, &rank, work_, &work_size_, &info_);
      std::copy_n(vector_, n_, x);
    });
  }

  // The rest work on the transpose, which is what LAPACK takes a row-major matrix for.
  bool Solve() {
    const auto getrf = Find("?getrf_"), getrs = Find("?getrs_");
    return ForEach([&](ptrdiff_t i, T* input, T* x) {
      std::copy_n(input, n_ * n_, a_);
      std::copy_n(problem_.b.At<T>(i), n_, x);
      getrf(&n_, &n_, a_, &n_, integers_, &info_);
      getrs("T", &n_, &problem_.p, a_, &n_, integers_, x, &n_, &info_, kOneLetter);
    });
  }

  bool Cholesky() {
    const auto potrf = Find("?potrf_");
    return ForEach([&](ptrdiff_t, T* input, T* factor) {
      std::copy_n(input, n_ * n_, factor);
      potrf("L", &n_, factor, &n_, &info_, kOneLetter);
      for (ptrdiff_t j = 0; j < n_; ++j) std::fill_n(factor + (j * n_), j, T{});
    });
  }

  bool Eigh() {
    const auto syevd = Find("?syevd_");
    return ForEach([&](ptrdiff_t i, T* input, T* values) {
      T* const vectors = problem_.left.At<T>(i);
      T* const a = vectors ? vectors : a_;
      std::copy_n(input, n_ * n_, a);
      syevd(vectors ? "V" : "N", "L", &n_, a, &n_, values, work_, &work_size_, integers_, &integers_size_, &info_,
            kOneLetter, kOneLetter);
    });
  }

  // A tall matrix is quicker than its transpose, and worth the copy.
  bool Svd() {
    const auto gesdd = Find("?gesdd_");
    const int longer = std::max(m_, n_);
    return ForEach([&](ptrdiff_t i, T* input, T* values) {
      T* u = problem_.left.At<T>(i);
      T* vh = problem_.right.At<T>(i);
      if (m_ > n_) {
        CopyToColumnMajor(input, m_, n_, a_);
      } else {
        std::copy_n(input, m_ * n_, a_);
        std::swap(u, vh);
      }
      gesdd(u ? "S" : "N", &longer, &k_, a_, &longer, values, u, &longer, vh, &k_, work_, &work_size_, integers_,
            &info_, kOneLetter);
    });
  }

  // Fortran passes the length of each string last.
  static constexpr size_t kOneLetter = 1;

  void* library_;
  const Matrices& problem_;
  int64_t calls_;
  int m_ = problem_.m;
  int n_ = problem_.n;
  int k_ = std::min(m_, n_);
  // Above what any routine's own query asks for.
  int work_size_ = (5 * k_ * k_) + (m_ * n_) + (1 << 22);
  int integers_size_ = (8 * n_) + 3;
  int info_ = 0;
  T* a_;
  T* vector_;
  T* work_;
  int* integers_;
};

}  // namespace

// Each peer returns false for a call that it cannot do.
extern "C" bool RunLapack(void* library, const Matrices* problem, int64_t calls) {
  return WithElementType(problem->dtype, [&]<class T>(T) { return Caller<T>(library, *problem, calls).Run(); });
}
