// What the QR algorithms have in common, and the choice between them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <new>
#include <utility>

#include "loops/transfer.h"
#include "ops/linalg/kernels/linalg_kernels.h"
#include "ops/linalg/matrix_copy.h"
#include "runtime/plan.h"

namespace laneops {

// A P = Q R for matrices of one shape, and with it C = Q^H B.
struct QrProblem {
  int64_t reflectors() const { return std::min(rows, columns); }
  double work() const {
    const double all_columns =
        static_cast<double>(columns) + static_cast<double>(b_columns) + static_cast<double>(q_columns);
    return static_cast<double>(rows) * all_columns * static_cast<double>(std::max<int64_t>(reflectors(), 1));
  }
  // Every algorithm's scratch starts with this many bytes for Copy.
  int64_t copy_bytes() const { return converts ? kTransferScratch : 0; }
  // Sets `converts` and `dense`.
  void NoteLayouts(std::initializer_list<Matrices> operands);

  DType dtype = kFloat32;  // one that kernels compute in
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t b_columns = 0;
  int64_t q_columns = 0;  // 0 if Q is not wanted
  Seed seed = Seed::kIdentity;
  bool positive = false;
  bool pivoting = false;
  bool converts = false;  // whether any operand has another dtype, as a permutation does
  bool dense = false;     // whether every operand is row-major without gaps, and none converts
};

struct QrOperands {
  Matrices a = {};
  Matrices b = {};
  Matrices r = {};            // the top rows of R, at least one per reflector
  Matrices c = {};            // the top rows of Q^H B, one per reflector
  Matrices residual = {};     // the other rows of Q^H B in any order, if they are wanted
  Matrices permutation = {};  // one row
  Matrices seed = {};         // a row per reflector; the rows below are zero
  Matrices q = {};            // Q times the seed
};

// Both parts are aligned to kWorkspaceAlignment.
struct QrMemory {
  std::byte* state;  // carries the reflectors from Factor to FormQ
  std::byte* scratch;
};

// Works on matrices [first, first + count) of the operands, `count` being at most `group_size()`.
class Factorization {
 public:
  Factorization(const Factorization&) = delete;
  Factorization& operator=(const Factorization&) = delete;
  virtual ~Factorization() = default;

  // Reads `a` and `b`; writes `r`, `c`, `residual` and `permutation`.
  virtual void Factor(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const = 0;
  // Reads `seed`; writes `q`.
  virtual void FormQ(const QrOperands& operands, int64_t first, int64_t count, QrMemory memory) const = 0;
  virtual const char* path() const = 0;

  const QrProblem& problem() const { return problem_; }
  int64_t group_size() const { return group_size_; }
  int64_t state_bytes() const { return state_.size(); }
  int64_t scratch_bytes() const { return scratch_.size(); }

 protected:
  explicit Factorization(const QrProblem& problem) : problem_(problem) { scratch_.Reserve(problem.copy_bytes()); }

  const QrProblem problem_;
  int64_t group_size_ = 1;
  WorkspaceLayout state_;
  WorkspaceLayout scratch_;
};

using FactorizationPtr = std::unique_ptr<Factorization>;

// Null when memory has run out.
template <class Concrete, class... Args>
FactorizationPtr MakeFactorization(Args&&... args) {
  return FactorizationPtr(new (std::nothrow) Concrete(std::forward<Args>(args)...));
}

// Whether a run of `count` matrices is factored in lanes.
bool SuitsLanes(const QrProblem& problem, int64_t count);

// The fastest algorithm for a run of `count` matrices, using up to `threads` on each. Null when memory has run out.
FactorizationPtr ChooseFactorization(const QrProblem& problem, int64_t count, int threads);

// Reserves a dense matrix, and returns its offset.
int64_t ReserveMatrix(WorkspaceLayout& layout, DType dtype, int64_t rows, int64_t columns);

}  // namespace laneops
