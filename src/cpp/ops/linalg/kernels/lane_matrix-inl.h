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
  HWY_INLINE Lanes(T* data, size_t rows, size_t columns)
      : data(data), rows(rows), columns(columns), stride(LaneMatrix::Pitch(columns) * N::kSize) {}
  HWY_INLINE explicit Lanes(const LaneMatrix& matrix)
      : Lanes(reinterpret_cast<T*>(matrix.data), matrix.rows, matrix.columns) {}

  HWY_INLINE LaneMatrix untyped() const { return {reinterpret_cast<std::byte*>(data), rows, columns}; }
  HWY_INLINE T* end() const { return data + rows * stride; }
  HWY_INLINE T* At(size_t row, size_t column) const { return data + row * stride + column * N::kSize; }
  HWY_INLINE N operator()(size_t row, size_t column) const { return N::Load(At(row, column)); }
  HWY_INLINE Lanes Left(size_t count) const {
    Lanes left = *this;
    left.columns = count;
    return left;
  }
  HWY_INLINE Lanes Top(size_t count) const {
    Lanes top = *this;
    top.rows = count;
    return top;
  }

  T* data;
  size_t rows;
  size_t columns;
  size_t stride;
};

}  // namespace laneops::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
