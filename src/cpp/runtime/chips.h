// The chips whose limits a call can be checked against. Results never depend on them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/dtype.h"
#include "core/status.h"

namespace laneops {

// CANN's architectures, oldest first. kGeneric accepts whatever has one sensible meaning.
enum class Chip : uint8_t { kGeneric, kDav1001, kDav2002, kDav2201, kDav3510 };
using enum Chip;
inline constexpr int kChipCount = 5;

const char* NameOf(Chip chip);

// Sets `chip` for "generic" or a chip's name. Any other name is refused with a list of the known ones.
Status FindChip(std::string_view soc, Chip& chip);

// The dtypes that each chip accepts for one tensor.
class ChipDTypes {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr ChipDTypes(DTypeSet everywhere) : ChipDTypes(everywhere, everywhere) {}
  constexpr ChipDTypes(DTypeSet generic, DTypeSet chips) : sets_{generic, chips, chips, chips, chips} {}

  // With more dtypes on `first` and every later chip.
  constexpr ChipDTypes Since(Chip first, DTypeSet added) const {
    ChipDTypes result = *this;
    for (int chip = static_cast<int>(first); chip < kChipCount; ++chip) result.sets_[chip] = sets_[chip] | added;
    return result;
  }
  // With another list on one chip. An empty one means that the chip lacks the operator.
  constexpr ChipDTypes On(Chip chip, DTypeSet set) const {
    ChipDTypes result = *this;
    result.sets_[static_cast<int>(chip)] = set;
    return result;
  }
  constexpr ChipDTypes PlusBFloat16() const { return Since(kDav2201, {kBFloat16}); }

  constexpr DTypeSet operator[](Chip chip) const { return sets_[static_cast<int>(chip)]; }

 private:
  std::array<DTypeSet, kChipCount> sets_;
};

// The sets that most of CANN's lists are made of.
namespace cann {

inline constexpr DTypeSet kFloats = {kFloat32, kFloat16};
inline constexpr DTypeSet kFloatsAndDouble = kFloats | DTypeSet{kFloat64};
inline constexpr DTypeSet kSmallIntegers = {kInt8, kUint8, kInt32};
inline constexpr DTypeSet kIntegers = kSignedIntegers | DTypeSet{kUint8};
inline constexpr DTypeSet kWideUnsigned = {kUint16, kUint32, kUint64};
inline constexpr DTypeSet kReals = kFloatsAndDouble | kIntegers;
inline constexpr DTypeSet kNumbers = kReals | kComplexes | DTypeSet{kBool};

}  // namespace cann
}  // namespace laneops
