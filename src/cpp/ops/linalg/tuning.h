// Every block size and threshold of the linear algebra. Those marked "bits" choose the order of the arithmetic, and so
// must not depend on the thread count. The width of a strip follows from the SIMD target (kernels/strip-inl.h).
#pragma once

#include <cstddef>
#include <cstdint>

namespace laneops::tuning {

// Bits. Matrices go in lanes if their shorter side is at most this, and a group is within either of the two limits.
inline constexpr int64_t kLaneSide = 40;
inline constexpr int64_t kPivotedLaneSide = 16;
inline constexpr int64_t kLaneBytes = int64_t{256} * 1024;
inline constexpr int64_t kLaneElements = 4096;
// Bits. The group must be over half full, or fuller than the longer side over kLaneBreakEvenSide. One matrix is enough
// if it has at most kLaneEntriesAlone.
inline constexpr int64_t kLaneBreakEvenSide = 64;
inline constexpr int64_t kLaneEntriesAlone = 24;

// Bits. Square systems go in lanes up to this side and this many columns, right-hand sides included. Less than half a
// group goes there if it has a matrix for every kEliminationEntriesAlone entries of one.
inline constexpr int64_t kEliminationLaneSide = 40;
inline constexpr int64_t kEliminationLaneColumns = 80;
inline constexpr int64_t kEliminationEntriesAlone = 42;
// Groups of lanes are packed this many bytes at a time.
inline constexpr int64_t kPackedLaneBytes = int64_t{16} * 1024;

// Bits. Pivoted QR works in plain rows if there are fewer than this, and more columns than this: strips would be mostly
// header and padding.
inline constexpr int64_t kFlatRows = 16;
inline constexpr int64_t kFlatColumns = 64;
// Bits. Columns whose lengths differ by more than this factor are pivoted again before the shortest solution is found.
inline constexpr double kMixedUnits = 16;
// Bits. Plain QR solves a wide system up to this mean squared condition, beyond which small columns would lose digits.
inline constexpr double kWideCondition = 0x1p28;

// The matrices of side 2 to 4 that one call of their kernel takes.
inline constexpr int64_t kTinyGroup = 192;

// Bits. A tall matrix is cut into row blocks, which go in lanes up to this many columns. They are then this many times
// as tall as wide, or more if a group would take less than kLaneBlockBytes; half of that is still worth while, and a
// quarter for narrow ones.
inline constexpr int64_t kLaneBlockColumns = 20;
inline constexpr int64_t kNarrowLaneBlockColumns = 12;
inline constexpr int64_t kLaneBlockAspect = 16;
inline constexpr int64_t kLaneBlockBytes = int64_t{24} * 1024;
inline constexpr int64_t kMinRowsForLaneBlocks = 256;
// Bits. Blocks in strips have at least this aspect and this many rows, and there are at least this many.
inline constexpr int64_t kStripBlockAspect = 8;
inline constexpr int64_t kStripBlockRows = 1024;
inline constexpr int64_t kMinStripBlocks = 3;

// The strips that meet a block reflector while it is in cache: as many as fit these bytes, up to this number.
inline constexpr int64_t kBundleBytes = int64_t{1152} * 1024;
inline constexpr int64_t kBundleStrips = 4;

// Eigh and svd.

// Bits. In a run of fewer than kJacobiRun matrices, Jacobi's method takes this many columns more than there are
// matrices, and this many rows.
inline constexpr int64_t kJacobiRun = 8;
inline constexpr int64_t kJacobiSpareColumns = 3;
inline constexpr int64_t kJacobiRowsAlone = 32;
// Bits. In a longer run it takes squares of this side plus the lanes of a vector, and others of up to twice their work.
inline constexpr int64_t kJacobiSide = 11;
inline constexpr int64_t kJacobiRows = 1024;
// Bits. It completes a basis slowly.
inline constexpr int64_t kJacobiCompletedRows = 12;
// A group has as many vectors as fit these bytes.
inline constexpr size_t kJacobiGroupBytes = size_t{40} * 1024;
// Bounds that only rounding could make an iteration reach.
inline constexpr int kMaxJacobiSweeps = 30;
inline constexpr int kMaxSecularSteps = 100;

// Bits. A sweep of a reduction has two parts from this many entries on, and twice as many for four times the entries.
inline constexpr size_t kSharedSweepEntries = size_t{32} * 1024;
inline constexpr size_t kMaxSweepParts = 8;
// Bits. A merge of divide and conquer uses Gemm above this size. Threads share one from the second size on.
inline constexpr size_t kSmallMerge = 16;
inline constexpr size_t kSharedMerge = 96;
// Bits. More reflectors than this are applied in blocks, to panels of at most this many vectors.
inline constexpr size_t kUnblockedReflectors = 64;
inline constexpr size_t kReflectorBlock = 32;
inline constexpr size_t kPanelVectors = 192;
// Bits. An svd starts with QR if it has this many times as many rows as columns, and at least this many entries.
inline constexpr double kTallSvdAspect = 1.8;
inline constexpr double kTallSvdEntries = 256;

}  // namespace laneops::tuning
