#pragma once

#include "runtime/check.h"

namespace laneops::cann {

// Chips promote neither the wide unsigned integers nor the narrow floats, but for the first with a complex number.
inline void CheckPromotable(Check& check, const char* a_name, DType a, const char* b_name, DType b) {
  constexpr DTypeSet kPromotable = kNumbers | DTypeSet{kBFloat16};
  if (!check.on_chip() || a == b || (kPromotable.Has(a) && kPromotable.Has(b))) return;
  if (kWideUnsigned.Has(a) && IsComplex(b)) return;
  check.Fail("{} has dtype {} and {} has {}; expected dtypes that promote on {}",
             {a_name, a, b_name, b, NameOf(check.chip())});
}

inline void CheckPromotable(Check& check, const Operand& a, const Operand& b) {
  CheckPromotable(check, a.name, a.dtype, b.name, b.dtype);
}

}  // namespace laneops::cann
