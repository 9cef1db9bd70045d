// A typed view of the lane layout.
#if defined(LANEOPS_LINALG_LANE_MATRIX_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEOPS_LINALG_LANE_MATRIX_INL_H_
#undef LANEOPS_LINALG_LANE_MATRIX_INL_H_
#else
#define LANEOPS_LINALG_LANE_MATRIX_INL_H_
#endif

#include "ops/linalg/kernels/linalg_kernels.h"
#include "ops/linalg/kernels/number-inl.h"

HWY_BEFORE_NAMESPACE();
namespace laneops::HWY_NAMESPACE::linalg {

template <class N, class T = typename N::T>
struct Lanes {
  HWY_INLINE explicit Lanes(const LaneMatrix& matrix)
      : data(reinterpret_cast<T*>(matrix.data)),
        rows(matrix.rows),
        columns(matrix.columns),
        stride(LaneMatrix::Pitch(matrix.columns) * N::kSize) {}

  HWY_INLINE T* At(size_t row, size_t column) const { return data + row * stride + column * N::kSize; }
  HWY_INLINE N operator()(size_t row, size_t column) const { return N::Load(At(row, column)); }
  HWY_INLINE Lanes Left(size_t count) const {
    Lanes left = *this;
    left.columns = count;
    return left;
  }

  T* data;
  size_t rows;
  size_t columns;
  size_t stride;
};

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
