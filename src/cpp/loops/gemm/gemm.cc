#include "loops/gemm/gemm.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "core/arithmetic.h"
#include "loops/gemm/gemm_kernels.h"
#include "runtime/threads.h"
#include "simd/move_kernels.h"

namespace laneops {
namespace {

constexpr size_t kCacheLine = 64;
// A block of b is packed into half of a second-level cache, and a tile's rows of a take a third of a first-level one.
constexpr size_t kPackedBytes = size_t{512} * 1024;
constexpr size_t kTileDepthBytes = 2048;
// Dot products and sums of rows take lines of this length.
constexpr size_t kLineBytes = 8192;
// Rows of a that are copied at once: a multiple of every tile's.
constexpr size_t kStagedRows = 48;
constexpr size_t kStageBytes = kStagedRows * kTileDepthBytes;
// What is decoded at once should stay in the first-level cache.
constexpr size_t kDecodedBytes = size_t{16} * 1024;

static_assert(kGemmFewRows * kLineBytes <= kStageBytes && kStageBytes == LineDecoder::kMaxBytes);

// Lines that are a large power of two apart would evict each other.
constexpr size_t PitchOf(size_t bytes) { return bytes + (bytes % 1024 == 0 ? kCacheLine : 0); }

// The length of the fewest pieces, of nearly one length and at most `limit`, that cover `count`.
size_t EvenPiece(size_t count, size_t limit, size_t multiple) {
  return RoundUp(CeilDiv(count, CeilDiv(count, limit / multiple * multiple)), multiple);
}

// One thread's share of the workspace.
struct Scratch {
  LANEOPS_ONE_COPY Scratch(DType dtype, size_t m, size_t n, size_t k) {
    const auto padded = [](size_t bytes) { return RoundUp(bytes + (bytes / 16), kCacheLine); };
    const size_t size = SizeOf(dtype);
    const size_t panel_bytes = GemmKernels::Get()[dtype].panel_bytes;
    const auto bytes_within = [k](size_t limit, size_t row_bytes) {
      return static_cast<size_t>(std::min<uint64_t>(limit, uint64_t{row_bytes} * std::min(k, limit)));
    };
    const size_t row_bytes = std::min(std::max(m, n), kPackedBytes) * size;
    stage = padded(bytes_within(kStageBytes, row_bytes));
    packed = padded(bytes_within(kPackedBytes, RoundUp(row_bytes, panel_bytes) * (IsComplex(dtype) ? 2 : 1)));
  }

  size_t bytes() const { return (2 * stage) + packed; }

  size_t stage;  // for rows of a, and again for what is decoded
  size_t packed;
};

// Strides are in bytes.
struct Strided {
  const std::byte* data;
  ptrdiff_t row_stride;
  ptrdiff_t column_stride;
};

enum class Path : uint8_t { kTiles, kDots, kRowSums };

void Transpose(GemmProblem& p) {
  p = {p.dtype, p.n, p.m, p.k, p.b.Transposed(), p.a.Transposed(), {p.c.data, p.c.column_stride, p.c.row_stride},
       p.update};
}

// Packing b pays only if enough rows of a use it. May transpose the problem.
Path ChoosePath(GemmProblem& p, const GemmKernels::ForDType& kernels) {
  const auto path_for_few = [&](size_t few, const GemmInput& b, ptrdiff_t c_stride) {
    if (IsComplex(p.dtype) || few > kGemmFewRows) return Path::kTiles;
    if (b.row_stride == 1 && p.k >= kernels.least_dot_depth) return Path::kDots;
    return b.column_stride == 1 && c_stride == 1 ? Path::kRowSums : Path::kTiles;
  };
  const bool is_tall = p.n < p.m;
  const Path path =
      is_tall ? path_for_few(p.n, p.a.Transposed(), p.c.row_stride) : path_for_few(p.m, p.b, p.c.column_stride);
  if (path == Path::kTiles ? p.c.column_stride != 1 && p.c.row_stride == 1 && p.n > 1 : is_tall) Transpose(p);
  return path;
}

// Computes blocks of c on one thread.
class Worker {
 public:
  Worker(const GemmProblem& problem, const Scratch& scratch, std::byte* workspace, int index)
      : p_(problem),
        kernels_(GemmKernels::Get()[problem.dtype]),
        size_(SizeOf(problem.dtype)),
        parts_(IsComplex(problem.dtype) ? 2 : 1),
        staged_(workspace + (index * scratch.bytes())),
        decoded_(staged_ + scratch.stage),
        packed_(decoded_ + scratch.stage) {}

  void Run(Path path, IndexRange rows, IndexRange columns) const {
    if (path == Path::kRowSums || p_.k == 0) return RunRowSums(rows, columns);
    if (path == Path::kDots) return RunDots(rows, columns);
    RunTiles(rows, columns);
  }

 private:
  void RunTiles(IndexRange rows, IndexRange columns) const {
    const size_t depth = EvenPiece(p_.k, kTileDepthBytes / size_, 32);
    const size_t row_bytes = std::min(kPackedBytes / (depth * parts_), kStageBytes / 16);
    columns.ForEachPiece(EvenPiece(columns.count, row_bytes / size_, kernels_.panel_bytes / size_), [&](IndexRange j) {
      IndexRange{0, p_.k}.ForEachPiece(depth, [&](IndexRange k) {
        const DenseRows panels = Pack(k, j);
        rows.ForEachPiece(kStagedRows, [&](IndexRange i) {
          const size_t end = p_.lower_only ? std::min(j.first + j.count, i.first + i.count) : j.first + j.count;
          if (end <= j.first) return;
          kernels_.tiles(Block(i, {j.first, end - j.first}, k, RowsOf(p_.a, i, k, staged_), panels));
        });
      });
    });
  }

  void RunDots(IndexRange rows, IndexRange columns) const {
    // Whole multiples of 32 leave no last piece too short for the kernel.
    for (IndexRange k = {0, 0}; (k.first += k.count) < p_.k;) {
      const size_t left = p_.k - k.first;
      k.count = std::min(left, EvenPiece(left, (p_.b.decoder != nullptr ? kDecodedBytes / 4 : kLineBytes) / size_, 32));
      const DenseRows a = RowsOf(p_.a, rows, k, staged_);
      columns.ForEachPiece(
          p_.b.decoder != nullptr ? kDecodedBytes / (k.count * size_) / 4 * 4 : columns.count,
          [&](IndexRange j) { kernels_.dots(Block(rows, j, k, a, RowsOf(p_.b.Transposed(), j, k, decoded_))); });
    }
  }

  void RunRowSums(IndexRange rows, IndexRange columns) const {
    if (p_.update == GemmUpdate::kAssign) {
      alignas(16) static constexpr std::byte kZero[16] = {};
      const GemmBlock c = Block(rows, columns, {}, {}, {});
      if (p_.c.column_stride == 1) {
        for (ptrdiff_t i = 0; std::cmp_less(i, rows.count); ++i) {
          std::memset(c.c + (i * c.c_row_stride), 0, columns.count * size_);
        }
      } else {
        MoveKernels::Get().items(kZero, c.c,
                                 {size_, {columns.count, 0, c.c_column_stride}, {rows.count, 0, c.c_row_stride}});
      }
    }
    const bool is_decoded = p_.b.decoder != nullptr;
    IndexRange{0, p_.k}.ForEachPiece(is_decoded ? 8 : kLineBytes / size_, [&](IndexRange k) {
      const DenseRows a = RowsOf(p_.a, rows, k, staged_);
      columns.ForEachPiece((is_decoded ? kDecodedBytes / 8 : 2 * kLineBytes) / size_,
                           [&](IndexRange j) { kernels_.row_sums(Block(rows, j, k, a, RowsOf(p_.b, k, j, packed_))); });
    });
  }

  LANEOPS_ONE_COPY GemmBlock Block(IndexRange rows, IndexRange columns, IndexRange depth, DenseRows a,
                                   DenseRows b) const {
    const ptrdiff_t row_stride = Bytes(p_.c.row_stride);
    const ptrdiff_t column_stride = p_.n == 1 ? Bytes(1) : Bytes(p_.c.column_stride);
    return {.rows = rows.count,
            .columns = columns.count * parts_,
            .depth = depth.count * parts_,
            .a = a,
            .b = b,
            .c = static_cast<std::byte*>(p_.c.data) + rows.OffsetBy(row_stride) + columns.OffsetBy(column_stride),
            .c_row_stride = row_stride,
            .c_column_stride = column_stride,
            .c_parts = parts_,
            .update = depth.first > 0 && p_.update == GemmUpdate::kAssign ? GemmUpdate::kAdd : p_.update};
  }

  // A part of `input`: where it lies, or decoded into `buffer`.
  Strided PartOf(const GemmInput& input, IndexRange rows, IndexRange columns, std::byte* buffer) const {
    if (input.decoder == nullptr) {
      const ptrdiff_t row_stride = Bytes(input.row_stride);
      const ptrdiff_t column_stride = Bytes(input.column_stride);
      return {static_cast<const std::byte*>(input.data) + rows.OffsetBy(row_stride) + columns.OffsetBy(column_stride),
              row_stride, column_stride};
    }
    const bool by_rows = input.column_stride == 1;
    if (!by_rows) std::swap(rows, columns);
    const auto pitch = static_cast<ptrdiff_t>(columns.count * size_);
    const std::byte* const data = input.decoder->Decode(rows, columns, buffer);
    return by_rows ? Strided{data, pitch, Bytes(1)} : Strided{data, Bytes(1), pitch};
  }

  // The same with contiguous rows, copied into `buffer` if need be.
  LANEOPS_ONE_COPY DenseRows RowsOf(const GemmInput& input, IndexRange rows, IndexRange columns,
                                    std::byte* buffer) const {
    const bool is_dense = input.column_stride == 1;
    const Strided part = PartOf(input, rows, columns, is_dense ? buffer : decoded_);
    if (is_dense) return {part.data, part.row_stride};
    const auto pitch = static_cast<ptrdiff_t>(PitchOf(columns.count * size_));
    Copy(part, rows.count, columns.count, buffer, pitch);
    return {buffer, pitch};
  }

  void Copy(const Strided& from, size_t rows, size_t columns, std::byte* to, ptrdiff_t pitch) const {
    const MoveKernels& move = MoveKernels::Get();
    const MoveAxis down = {rows, from.row_stride, pitch};
    if (from.column_stride == Bytes(1)) return move.items(from.data, to, {columns * size_, down, {1, 0, 0}});
    const bool transposes =
        from.row_stride == Bytes(1) && size_ < kMoveVectorBytes && std::min(rows, columns) * size_ >= kMoveVectorBytes;
    (transposes ? move.transpose : move.items)(from.data, to, {size_, {columns, from.column_stride, Bytes(1)}, down});
  }

  // Packs a block of b into panels.
  DenseRows Pack(IndexRange depth, IndexRange columns) const {
    const size_t width = kernels_.panel_bytes / size_;
    const size_t pitch = kernels_.panel_bytes * parts_;
    const size_t stride = PitchOf(depth.count * pitch);
    const size_t whole = columns.count / width;
    if (whole * width < columns.count) std::memset(packed_ + (whole * stride), 0, depth.count * pitch);

    // Pieces follow the memory of b.
    const bool by_rows = p_.b.column_stride == 1;
    const size_t piece_depth = by_rows && p_.b.decoder != nullptr ? 16 : depth.count;
    depth.ForEachPiece(piece_depth, [&](IndexRange k) {
      columns.ForEachPiece(by_rows ? columns.count : std::min<size_t>(width, 16), [&](IndexRange j) {
        Strided part = PartOf(p_.b, k, j, decoded_);
        const size_t column = j.first - columns.first;
        std::byte* to =
            packed_ + (column / width * stride) + ((k.first - depth.first) * pitch) + (column % width * size_);
        if (by_rows && whole > 0) {
          MoveKernels::Get().items(
              part.data, to,
              {kernels_.panel_bytes,
               {whole, static_cast<ptrdiff_t>(kernels_.panel_bytes), static_cast<ptrdiff_t>(stride)},
               {k.count, part.row_stride, static_cast<ptrdiff_t>(pitch)}});
          part.data += whole * kernels_.panel_bytes;
          to += whole * stride;
          j.count -= whole * width;
        }
        if (j.count > 0) Copy(part, k.count, j.count, to, static_cast<ptrdiff_t>(pitch));
      });
    });
    for (size_t i = 0; parts_ == 2 && i * width < columns.count; ++i) {
      kernels_.expand_complex(packed_ + (i * stride), depth.count, p_.a.conjugate, p_.b.conjugate);
    }
    return {packed_, static_cast<ptrdiff_t>(stride)};
  }

  ptrdiff_t Bytes(ptrdiff_t elements) const { return elements * static_cast<ptrdiff_t>(size_); }

  const GemmProblem& p_;
  const GemmKernels::ForDType& kernels_;
  size_t size_;
  size_t parts_;
  std::byte* staged_;
  std::byte* decoded_;
  std::byte* packed_;
};

// How many tasks a product is worth. Few rows are bound by memory, and cost as much as some more would.
size_t TasksFor(DType dtype, size_t m, size_t n, size_t k, int threads) {
  constexpr double kLeastTaskCost = 4e6;
  constexpr int kTasksPerThread = 4;
  const auto padded = [](size_t count) { return static_cast<double>(count) + 8; };
  const double tasks =
      padded(m) * padded(n) * static_cast<double>(k) * static_cast<double>(SizeOf(dtype)) / kLeastTaskCost;
  if (threads == 1 || tasks < 2) return 1;
  // Each task packs for itself, so there are more of them than threads only if they are long.
  return static_cast<size_t>(std::clamp<double>(tasks / 32 / threads, 1, kTasksPerThread)) *
         static_cast<size_t>(std::min<double>(tasks, threads));
}

}  // namespace

int GemmWorkers(DType dtype, size_t m, size_t n, size_t k, int threads) {
  return static_cast<int>(std::min<size_t>(threads, TasksFor(dtype, m, n, k, threads)));
}

int64_t GemmWorkspaceSize(DType dtype, size_t m, size_t n, size_t k, int threads) {
  return static_cast<int64_t>(Scratch(dtype, m, n, k).bytes()) * GemmWorkers(dtype, m, n, k, threads);
}

void Gemm(const GemmProblem& problem, std::byte* workspace, int threads) {
  if (problem.m == 0 || problem.n == 0) return;
  GemmProblem p = problem;
  const GemmKernels::ForDType& kernels = GemmKernels::Get()[p.dtype];
  const Path path = ChoosePath(p, kernels);
  const Scratch scratch(p.dtype, p.m, p.n, p.k);
  const size_t tasks = TasksFor(p.dtype, p.m, p.n, p.k, threads);
  if (tasks == 1) return Worker(p, scratch, workspace, 0).Run(path, {0, p.m}, {0, p.n});

  // Columns are shared out first, since tasks with the same columns each pack them. Every cut lies between vectors,
  // so that no element changes from a vector's loop to a tail's.
  const size_t least_width = path == Path::kTiles && p.m > kStagedRows ? 256 : 64;
  const size_t width = RoundUp(CeilDiv(p.n, std::clamp<size_t>(p.n / least_width, 1, tasks)), size_t{64});
  const size_t across = CeilDiv(p.n, width);
  const size_t height = path == Path::kTiles ? RoundUp(CeilDiv(p.m, CeilDiv(tasks, across)), kernels.tile_rows) : p.m;
  const size_t blocks = across * CeilDiv(p.m, height);
  const size_t count = std::min(blocks, tasks < static_cast<size_t>(threads) ? tasks : blocks);
  ParallelFor(threads, static_cast<int64_t>(count), [&](int64_t task, int worker) {
    for (auto block = static_cast<size_t>(task); block < blocks; block += count) {
      const size_t row = block / across * height;
      const size_t column = block % across * width;
      Worker(p, scratch, workspace, worker)
          .Run(path, {row, std::min(height, p.m - row)}, {column, std::min(width, p.n - column)});
    }
  });
}

}  // namespace laneops
