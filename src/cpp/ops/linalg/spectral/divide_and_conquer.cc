#include "ops/linalg/spectral/divide_and_conquer.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "ops/linalg/tuning.h"
#include "runtime/threads.h"

namespace laneops {
namespace {

using Pair = DivideAndConquer::Pair;

// In the order of the terms, which lets each half's product leave out the vectors that are zero there.
enum Halves : uint32_t { kFirstHalf, kBothHalves, kSecondHalf };

// The weight of a bidiagonal matrix's pole at 0 cannot be dropped. Its root is in proportion to a smaller one.
constexpr double kLeastWeight = 0x1p-100;

// Merges two runs that are ascending, or nearly so. Of equals, those of `a` come first.
void MergeRuns(const Pair* a, const Pair* a_end, const Pair* b, const Pair* b_end, Pair* const out) {
  for (Pair* end = out; a != a_end || b != b_end; ++end) {
    const Pair& next = b == b_end || (a != a_end && a->value <= b->value) ? *a++ : *b++;
    Pair* place = end;
    for (; place != out && place[-1].value > next.value; --place) place[0] = place[-1];
    *place = next;
  }
}

}  // namespace

// Joins [begin, middle) and [middle, end). Weights and poles are scaled so that the largest is about 1.
class DivideAndConquer::Merge {
 public:
  enum Array { kPoles = 0, kRoots = 3, kTerms = 6, kEnds = 9, kProducts = 11, kLeftWeights = 13, kScratch, kArrays };

  Merge(const DivideAndConquer& solver, size_t begin, size_t middle, size_t end, Crew crew)
      : solver_(solver),
        bench_(solver.bench_),
        singular_(!bench_.problem.symmetric),
        begin_(begin),
        middle_(middle),
        end_(end),
        first_(singular_ && begin > 0 ? begin + 1 : begin),
        crew_(crew),
        epsilon_(bench_.size == sizeof(double) ? 0x1p-52 : 0x1p-23),
        kept_(solver.spare_pairs_ + first_) {
    const size_t vector_bytes = bench_.kernels.lanes * bench_.size;
    offset_ = begin * bench_.size & ~(vector_bytes - 1);
    length_ = end - offset_ / bench_.size;
  }

  void Run() {
    Weigh();
    Deflate();
    if (count_ == 1) {
      Pair& only = kept_[0];
      only.value = singular_ ? std::abs(only.z) * unit_ : only.value + only.z * only.z / coupling_ * unit_;
      if (singular_ && solver_.sides_ > 0 && only.z < 0) bench_.Set(solver_.vectors[kLeft][middle_], middle_, -1);
    } else if (count_ > 1) {
      SolveSecularEquation();
    }
    // What was deflated follows what was kept, so that the result can take its place.
    Pair* const pairs = solver_.pairs + first_;
    Pair* const deflated = kept_ + count_;
    const size_t deflated_count = end_ - first_ - count_;
    for (size_t i = 0; i < deflated_count; ++i) deflated[i] = pairs[i];
    MergeRuns(kept_, deflated, deflated, deflated + deflated_count, pairs);
  }

 private:
  double* ArrayAt(size_t index, int worker = 0) const {
    return reinterpret_cast<double*>(solver_.arrays_[(crew_.first + worker) * kArrays + index]);
  }
  Poles PolesAt(size_t index) const { return {ArrayAt(index), ArrayAt(index + 1), ArrayAt(index + 2)}; }

  // Finds the weights, and lists both halves in `kept_`, ascending.
  void Weigh() {
    Pair* const pairs = solver_.pairs;
    const double links[] = {solver_.below[middle_],
                            singular_ ? solver_.diagonal[middle_] : std::abs(solver_.below[middle_])};
    double norm = 0x1p-900;
    for (const double entry : {links[0], links[1], pairs[begin_].value, pairs[middle_ - 1].value, pairs[middle_].value,
                               pairs[end_ - 1].value}) {
      norm = std::max(norm, std::abs(entry));
    }
    unit_ = PowerOfTwoBelow(norm);
    scale_ = 1 / unit_;
    coupling_ = links[1] * scale_;
    for (size_t i = begin_; i < end_; ++i) {
      const size_t half = i < middle_ ? 0 : 1;
      pairs[i].z = links[half] * scale_ * pairs[i].ends[1 - half];
      pairs[i].ends[1 - half] = 0;
      pairs[i].halves = half == 0 ? kFirstHalf : kSecondHalf;
    }
    // Of two null vectors, one stays so.
    if (first_ > begin_) Rotate(pairs[middle_], pairs[begin_], /*sides=*/1);
    MergeRuns(pairs + middle_, pairs + end_, pairs + first_, pairs + middle_, kept_);
  }

  // Moves all the weight of `from` to `to`, and returns the cosine, which is not negative.
  double Rotate(Pair& to, Pair& from, size_t sides) const {
    if (std::abs(from.z) < kLeastWeight) return 1;
    const double length = std::copysign(std::sqrt(to.z * to.z + from.z * from.z), to.z);
    const double c = to.z / length;
    const double s = from.z / length;
    to.z = length;
    if (to.halves != from.halves) to.halves = kBothHalves;
    for (size_t i = 0; i < 2; ++i) {
      const double end = to.ends[i];
      to.ends[i] = c * end + s * from.ends[i];
      from.ends[i] = c * from.ends[i] - s * end;
    }
    for (size_t side = 0; side < std::min(sides, solver_.sides_); ++side) {
      const Rows rows = solver_.vectors[side].From(0, offset_);
      bench_.kernels.rotate(rows[to.row], rows[from.row], c, s, length_);
    }
    return c;
  }

  // Sets aside, in the solver's own list, each pair that has no weight or can pass it to a neighbour.
  void Deflate() {
    const double tolerance = 4 * epsilon_;
    Pair* deflated = solver_.pairs + first_;
    count_ = singular_ ? 1 : 0;
    for (size_t i = count_; i < end_ - first_; ++i) {
      Pair& pair = kept_[i];
      bool is_kept = std::abs(pair.z) > tolerance;
      if (is_kept && count_ > 0) {
        Pair& last = kept_[count_ - 1];
        const double squares = last.z * last.z + pair.z * pair.z;
        const double gap = pair.value - last.value;
        const double lever = gap * scale_ * pair.z;
        if (singular_ && count_ == 1) {
          is_kept = lever * lever > tolerance * tolerance * squares;
          if (!is_kept) pair.value *= Rotate(last, pair, /*sides=*/1);
        } else if (std::abs(lever * last.z) <= tolerance * squares) {
          const double shift = gap * (last.z * last.z / squares);
          last.value += shift;
          pair.value -= shift;
          Rotate(pair, last, /*sides=*/2);
          *deflated++ = last;
          --count_;
        }
      }
      (is_kept ? kept_[count_++] : *deflated++) = pair;
    }
  }

  void Share(FunctionRef<void(size_t begin, size_t end, int worker)> body) const {
    if (crew_.count == 1 || count_ < tuning::kSharedMerge) return body(0, count_, 0);
    constexpr size_t kTask = 32;
    ParallelFor(crew_.count, CeilDiv(count_, kTask), [&](int64_t task, int worker) {
      const size_t begin = static_cast<size_t>(task) * kTask;
      body(begin, std::min(begin + kTask, count_), worker);
    });
  }

  void SolveSecularEquation() {
    const double true_weight = kept_[0].z;
    if (std::abs(true_weight) < kLeastWeight) kept_[0].z = std::copysign(kLeastWeight, true_weight);
    const SecularEquation equation = {count_, epsilon_, PolesAt(kPoles), PolesAt(kRoots), PolesAt(kTerms)};
    ListTerms(equation);

    const SpectralKernels& kernels = SpectralKernels::Get();
    Share([&](size_t begin, size_t end, int) { kernels.find_roots(equation, begin, end); });
    if (solver_.sides_ > 0 || end_ - begin_ < solver_.n_) {
      Share([&](size_t begin, size_t end, int) { kernels.fit_weights(equation, begin, end); });
      if (solver_.sides_ > 0) MakeRoom();
      // The right side comes last, and so leaves its ends.
      if (solver_.sides_ > 1) UpdateVectors(equation, kLeft);
      UpdateVectors(equation, kRight);
    }

    const double share_of_weight = true_weight / kept_[0].z;
    const double* const ends[] = {ArrayAt(kProducts), ArrayAt(kProducts + 1)};
    for (size_t i = 0; i < count_; ++i) {
      const double pole = equation.roots.d[i];
      const double past = equation.roots.z[i];
      const double value = pole + past / (singular_ ? pole + std::sqrt(pole * pole + past) : coupling_);
      kept_[i] = {.value = value * unit_, .ends = {ends[0][i], ends[1][i]}, .row = static_cast<uint32_t>(first_ + i)};
    }
    kept_[0].value *= share_of_weight;
  }

  void ListTerms(const SecularEquation& equation) {
    size_t counts[3] = {};
    for (size_t i = 0; i < count_; ++i) ++counts[kept_[i].halves];
    size_t places[] = {0, counts[0], counts[0] + counts[1]};
    only_first_ = places[1];
    not_only_second_ = places[2];
    double* const ends[] = {ArrayAt(kEnds), ArrayAt(kEnds + 1)};
    // The padding lies beyond every root.
    static constexpr Pair kNoPair = {};
    for (size_t i = 0; i < RoundUp(count_, SecularEquation::kPadding / 2); ++i) {
      const bool is_padding = i >= count_;
      if (!is_padding) kept_[i].spare = static_cast<uint32_t>(places[kept_[i].halves]++);
      const Pair& pair = is_padding ? kNoPair : kept_[i];
      const size_t place = is_padding ? i : pair.spare;
      const double d = is_padding ? 64 : pair.value * scale_;
      equation.terms.d[place] = equation.poles.d[i] = d;
      equation.terms.c[place] = equation.poles.c[i] = singular_ ? d : coupling_ / 2;
      equation.terms.z[place] = equation.poles.z[i] = pair.z;
      ends[0][place] = pair.ends[0];
      ends[1][place] = pair.ends[1];
    }
  }

  // The new vectors will take the first rows. Deflated ones that are there get the rows that the others leave.
  void MakeRoom() const {
    const Pair* leaving = kept_;
    for (Pair* pair = solver_.pairs + first_; pair != solver_.pairs + end_ - count_; ++pair) {
      pair->spare = pair->row;
      while (pair->row < first_ + count_) pair->row = leaving++->row;
    }
  }

  void UpdateVectors(const SecularEquation& equation, Side side) const {
    const Rows mixtures = solver_.sides_ > 0 ? solver_.mixtures_.From(first_) : Rows();
    SecularVectors vectors = {equation.terms.z,
                              count_,
                              mixtures,
                              {ArrayAt(kEnds), ArrayAt(kEnds + 1)},
                              {ArrayAt(kProducts), ArrayAt(kProducts + 1)}};
    if (side == kLeft) {
      double* const weights = ArrayAt(kLeftWeights);
      for (size_t i = 0; i < RoundUp(count_, SecularEquation::kPadding / 2); ++i) {
        weights[i] = equation.terms.d[i] * equation.terms.z[i];
      }
      vectors.weights = weights;
      vectors.negative_one = kept_[0].spare;
    }
    const Rows rows = solver_.vectors[side];
    const auto copy_row = [&](std::byte* to, const std::byte* from) {
      bench_.kernels.mix(to + offset_, 1, from + offset_, 0, from + offset_, length_);
    };
    const Rows gathered = solver_.sides_ > 0 ? solver_.gathered.From(first_) : Rows();
    Share([&](size_t begin, size_t end, int worker) {
      SpectralKernels::Get().form_vectors(equation, vectors, begin, end, bench_.kernels, ArrayAt(kScratch, worker));
      for (size_t i = begin; solver_.sides_ > 0 && i < end; ++i) copy_row(gathered[kept_[i].spare], rows[kept_[i].row]);
    });
    if (solver_.sides_ == 0) return;
    for (const Pair* pair = solver_.pairs + first_; pair != solver_.pairs + end_ - count_; ++pair) {
      if (pair->row != pair->spare) copy_row(rows[pair->row], rows[pair->spare]);
    }

    if (end_ - begin_ <= tuning::kSmallMerge) {
      return bench_.kernels.multiply(rows.From(first_, offset_), mixtures, gathered.From(0, offset_), count_, count_,
                                     length_);
    }
    const auto multiply = [&](size_t column, size_t end_column, size_t term, size_t end_term) {
      bench_.Multiply(rows.From(first_, column * bench_.size), bench_.Input(mixtures.From(0, term * bench_.size)),
                      bench_.Input(gathered.From(term, column * bench_.size)), count_, end_column - column,
                      end_term - term, crew_);
    };
    multiply(begin_, middle_, 0, not_only_second_);
    multiply(middle_, end_, only_first_, count_);
  }

  const DivideAndConquer& solver_;
  const Workbench& bench_;
  const bool singular_;
  const size_t begin_;
  const size_t middle_;
  const size_t end_;
  const size_t first_;  // past the null vector
  const Crew crew_;
  const double epsilon_;
  Pair* const kept_;
  size_t count_ = 0;  // of the pairs kept
  // The terms that are in the first half alone, and those that are in it at all.
  size_t only_first_ = 0;
  size_t not_only_second_ = 0;
  // The whole SIMD vectors that hold these columns. The rows are zero in the others.
  size_t offset_;
  size_t length_;
  double unit_ = 1;
  double scale_ = 1;
  double coupling_ = 0;  // of a tridiagonal matrix's halves
};

DivideAndConquer::DivideAndConquer(Workbench& bench)
    : diagonal(bench.TakeDoubles(bench.problem.columns)),
      below(bench.TakeDoubles(bench.problem.columns)),
      pairs(reinterpret_cast<Pair*>(bench.TakeRows(1, bench.problem.columns, sizeof(Pair)).data)),
      bench_(bench),
      n_(static_cast<size_t>(bench.problem.columns)),
      sides_(bench.problem.has_vectors ? (bench.problem.symmetric ? 1 : 2) : 0),
      spare_pairs_(reinterpret_cast<Pair*>(bench.TakeRows(1, bench.problem.columns, sizeof(Pair)).data)) {
  const int64_t n = bench.problem.columns;
  arrays_ = bench.TakeRows(int64_t{Merge::kArrays} * bench.problem.threads,
                           (Checked(n) + SecularEquation::kPadding).value(), sizeof(double));
  Rows* const squares[] = {&gathered, &mixtures_, &vectors[kRight], &vectors[kLeft]};
  for (size_t i = 0; sides_ > 0 && i < sides_ + 2; ++i)
    *squares[i] = bench.TakeRows(i == 0 ? bench.problem.rows : n, n);
}

void DivideAndConquer::Run() const {
  if (n_ > 0) Solve(0, n_, {0, bench_.problem.threads});
}

void DivideAndConquer::Solve(size_t begin, size_t end, Crew crew) const {
  if (end - begin == 1) {
    double value = begin == 0 ? diagonal[0] : 0;
    if (bench_.problem.symmetric) {
      value = diagonal[begin] - (begin > 0 ? std::abs(below[begin]) : 0) - (end < n_ ? std::abs(below[end]) : 0);
    }
    pairs[begin] = {.value = bench_.problem.symmetric ? value : std::abs(value),
                    .ends = {1, 1},
                    .row = static_cast<uint32_t>(begin)};
    for (size_t side = 0; side < sides_; ++side) {
      bench_.Zero(vectors[side][begin], 0, n_);
      bench_.Set(vectors[side][begin], begin, side == kLeft && value < 0 ? -1 : 1);
    }
    return;
  }
  // Halves that start on a SIMD vector make for quicker products.
  const size_t half = (end - begin) / 2;
  const size_t middle = begin + (half >= 32 ? (half + 8) / 16 * 16 : (half >= 6 ? (half + 4) / 8 * 8 : half));
  if (crew.count % 2 == 0 && end - begin >= tuning::kSharedMerge) {
    ParallelFor(crew.count, 2, [&](int64_t second, int) {
      const Crew part = {crew.first + static_cast<int>(second) * crew.count / 2, crew.count / 2};
      Solve(second != 0 ? middle : begin, second != 0 ? end : middle, part);
    });
  } else {
    Solve(begin, middle, crew);
    Solve(middle, end, crew);
  }
  Merge(*this, begin, middle, end, crew).Run();
}

}  // namespace laneops
