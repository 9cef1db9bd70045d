// Eigen: with sizes fixed at compile time for the small square matrices that the rows have, and QR of any size.
#include <Eigen/Dense>
#include <algorithm>
#include <type_traits>

#include "matrices.h"

namespace {

template <class T>
bool AnyQr(const Matrices& problem, int64_t calls) {
  using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
  using RowMajor = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Eigen::Index m = problem.m, n = problem.n, k = std::min(m, n);
  static Eigen::HouseholderQR<Matrix> qr;
  static Eigen::Matrix<T, 1, Eigen::Dynamic> workspace;
  return ForEachMember(problem, calls, [&](ptrdiff_t i) {
    qr.compute(Eigen::Map<const RowMajor>(problem.a.At<T>(i), m, n));
    Eigen::Map<Matrix>(problem.out.At<T>(i), k, n) = qr.matrixQR().topRows(k).template triangularView<Eigen::Upper>();
    if (problem.left.data == nullptr) return;
    Eigen::Map<Matrix> q(problem.left.At<T>(i), m, k);
    q.setIdentity();
    qr.householderQ().applyThisOnTheLeft(q, workspace, /*inputIsIdentity=*/m == k);
  });
}

template <class T, int kSide>
bool Fixed(const Matrices& problem, int64_t calls) {
  using Matrix = Eigen::Matrix<T, kSide, kSide>;
  using Vector = Eigen::Matrix<T, kSide, 1>;
  if (problem.m != kSide || problem.n != kSide) return false;
  const std::string_view op = problem.op;
  const auto matrix = [](const Array& array, ptrdiff_t i) { return Eigen::Map<Matrix>(array.At<T>(i)); };
  const auto vector = [](const Array& array, ptrdiff_t i) { return Eigen::Map<Vector>(array.At<T>(i)); };
  const auto each = [&](auto body) { return ForEachMember(problem, calls, body); };

  if (op == "matmul" && problem.p == kSide && !problem.transposes_b) {
    return each([&](ptrdiff_t i) {
      matrix(problem.out, i).noalias() = matrix(problem.b, i).lazyProduct(matrix(problem.a, i));
    });
  }
  if constexpr (kSide == 3 || kSide == 4) {
    if (op == "cholesky") {
      return each([&](ptrdiff_t i) { matrix(problem.out, i) = Eigen::LLT<Matrix>(matrix(problem.a, i)).matrixL(); });
    }
    if (op == "solve" && problem.p == 1) {
      return each([&](ptrdiff_t i) {
        vector(problem.out, i) =
            Eigen::PartialPivLU<Matrix>(matrix(problem.a, i).transpose()).solve(vector(problem.b, i));
      });
    }
    if (problem.left.data == nullptr) return false;
    if (op == "qr") {
      return each([&](ptrdiff_t i) {
        const Eigen::HouseholderQR<Matrix> qr(matrix(problem.a, i).transpose());
        matrix(problem.out, i) = qr.matrixQR().template triangularView<Eigen::Upper>();
        matrix(problem.left, i) = Matrix(qr.householderQ());
      });
    }
    if (op == "eigh") {
      // For 3 x 3 this is a closed form, which is quicker and less accurate than the iteration.
      return each([&](ptrdiff_t i) {
        Eigen::SelfAdjointEigenSolver<Matrix> solver;
        solver.computeDirect(matrix(problem.a, i));
        vector(problem.out, i) = solver.eigenvalues();
        matrix(problem.left, i) = solver.eigenvectors();
      });
    }
    if (op == "svd") {
      return each([&](ptrdiff_t i) {
        const Eigen::JacobiSVD<Matrix, Eigen::ComputeFullU | Eigen::ComputeFullV> svd(Matrix(matrix(problem.a, i)));
        vector(problem.out, i) = svd.singularValues();
        matrix(problem.left, i) = svd.matrixV();
        matrix(problem.right, i) = svd.matrixU();
      });
    }
  }
  return false;
}

}  // namespace

extern "C" bool RunEigen(void* /*library*/, const Matrices* problem, int64_t calls) {
  constexpr int kLargestQr = 1 << 20;
  return WithElementType(problem->dtype, [&]<class T>(T) {
    if constexpr (std::is_floating_point_v<T>) {
      return Fixed<T, 2>(*problem, calls) || Fixed<T, 3>(*problem, calls) || Fixed<T, 4>(*problem, calls) ||
             Fixed<T, 8>(*problem, calls) ||
             (problem->op == std::string_view("qr") && problem->m * problem->n < kLargestQr &&
              AnyQr<T>(*problem, calls));
    }
    return false;
  });
}
