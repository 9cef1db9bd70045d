// QR by Eigen, with sizes known only at run time, as they are to laneops.
#include <Eigen/QR>
#include <algorithm>

#include "matrices.h"

namespace {

template <class T>
void Factor(const Matrices& problem, int64_t calls) {
  using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
  using RowMajor = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Eigen::Index m = problem.m, n = problem.n, k = std::min(m, n);
  static Eigen::HouseholderQR<Matrix> qr;
  static Eigen::Matrix<T, 1, Eigen::Dynamic> workspace;
  for (int64_t i = 0; i < calls * problem.batch; ++i) {
    const Eigen::Index index = i % problem.batch;
    qr.compute(Eigen::Map<const RowMajor>(static_cast<const T*>(problem.a) + index * m * n, m, n));
    Eigen::Map<Matrix>(static_cast<T*>(problem.out) + index * k * n, k, n) =
        qr.matrixQR().topRows(k).template triangularView<Eigen::Upper>();
    if (!problem.q) continue;
    Eigen::Map<Matrix> q(static_cast<T*>(problem.q) + index * m * k, m, k);
    q.setIdentity();
    qr.householderQ().applyThisOnTheLeft(q, workspace, /*inputIsIdentity=*/m == k);
  }
}

}  // namespace

extern "C" void RunEigen(const Matrices* problem, int64_t calls) {
  WithElementType(problem->dtype, [&]<class T>(T) { Factor<T>(*problem, calls); });
}
