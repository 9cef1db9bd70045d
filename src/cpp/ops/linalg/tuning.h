// Every block size and threshold of the linear algebra. Those marked "bits" choose the order of the arithmetic, and so
// must not depend on the thread count. The width of a strip follows from the SIMD target (kernels/strip-inl.h).
#pragma once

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

// The matrices of side 2 to 4 that one call of their kernel takes.
inline constexpr int64_t kTinyGroup = 64;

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

}  // namespace laneops::tuning
