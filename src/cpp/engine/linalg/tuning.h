// Every block size and threshold of the linear algebra. Those marked "bits" choose the order of the arithmetic, and so
// must not depend on the thread count. The width of a strip follows from the SIMD target (kernels/linalg/strip-inl.h).
#pragma once

#include <cstdint>

namespace laneops::tuning {

// Bits. Matrices go in lanes if the shorter side and the memory of one group are at most these, and the group is not
// too empty: one matrix is enough up to a side of kLaneSideAlone.
inline constexpr int64_t kLaneSide = 20;
inline constexpr int64_t kLaneSideAlone = 4;
inline constexpr int64_t kLaneBytes = int64_t{256} * 1024;

// Bits. A tall matrix is cut into row blocks that are at least this many times as tall as wide.
inline constexpr int64_t kBlockAspect = 8;
// Bits. Up to this many columns the blocks go in lanes, and take about this much memory a group.
inline constexpr int64_t kLaneBlockColumns = 12;
inline constexpr int64_t kLaneBlockBytes = int64_t{24} * 1024;
// Bits. The rows of a block in strips, and how many blocks make cutting worth while.
inline constexpr int64_t kStripBlockRows = 768;
inline constexpr int64_t kMinStripBlocks = 4;

// The strips that meet a block reflector while it is in cache: as many as fit these bytes, up to this number.
inline constexpr int64_t kBundleBytes = int64_t{256} * 1024;
inline constexpr int64_t kBundleStrips = 4;

// Work is counted as rows * columns * the shorter side. A task, and so a thread, gets at least this much.
inline constexpr double kTaskWork = 1 << 17;
// What a matrix costs apart from its arithmetic.
inline constexpr double kMatrixOverhead = 64;
// Threads share one matrix from this much work on.
inline constexpr double kSharedMatrixWork = 1 << 22;

}  // namespace laneops::tuning
