#include "core/promotion.h"

#include <utility>

namespace laneops {
namespace {

constexpr DType Widened(DType dtype) { return KindOf(dtype) == Kind::kFloat && BitsOf(dtype) <= 8 ? kFloat32 : dtype; }

DType PromoteIntegers(DType a, DType b) {
  if (IsSigned(a) == IsSigned(b)) return BitsOf(a) >= BitsOf(b) ? a : b;
  if (IsSigned(b)) std::swap(a, b);
  for (const DType candidate : {kInt16, kInt32, kInt64}) {
    if (BitsOf(candidate) >= BitsOf(a) && BitsOf(candidate) > BitsOf(b)) return candidate;
  }
  return kFloat64;
}

}  // namespace

DType Promote(DType a, DType b) {
  a = Widened(a);
  b = Widened(b);
  if (KindOf(a) < KindOf(b)) std::swap(a, b);
  if (a == b || b == kBool) return a;
  if (KindOf(a) == Kind::kInteger) return PromoteIntegers(a, b);
  if (KindOf(b) == Kind::kInteger) return a;
  return ComputeDType(IsComplex(a), RealOf(a) == kFloat64 || RealOf(b) == kFloat64);
}

bool Weakness::FitsIn(DType dtype) const {
  if (!is_whole || KindOf(dtype) != Kind::kInteger) return true;
  return IsSigned(dtype) ? bits < BitsOf(dtype) : !is_negative && bits <= BitsOf(dtype);
}

void Promotion::Add(DType dtype, Weakness weakness) {
  DType& group = weakness.is_weak ? weak_ : strong_;
  group = Promote(group, dtype);
  has_strong_ |= !weakness.is_weak;
  has_fractions_ |= weakness.is_weak && !weakness.is_whole && KindOf(dtype) >= Kind::kFloat;
}

DType Promotion::result() const {
  if (!has_strong_) return weak_;
  if (IsComplex(weak_)) return Promote(strong_, kComplex64);
  if (has_fractions_ && KindOf(strong_) < Kind::kFloat) return kFloat32;
  return strong_ == kBool && weak_ != kBool ? kInt64 : strong_;
}

}  // namespace laneops
