// What each chip accepts. Results never depend on it.
#pragma once

#include <string_view>

#include "core/dtype.h"
#include "core/status.h"

namespace laneops {

struct Profile {
  const char* name;
  DTypeSet quantize_input;  // x and scales
  DTypeSet quantize_zero_points;
  DTypeSet quantize_output;
  DTypeSet expand;
  DTypeSet qr;
  DTypeSet pool;
  DTypeSet sqrt_input;
  DTypeSet sqrt_output;
  DTypeSet sqrt_in_place;
  DTypeSet cast;
  DTypeSet copy;
  DTypeSet mean;
  int pool_min_rank = 4;
  bool quantize_mixes_bfloat16 = false;
  bool expand_takes_minus_one = false;
};

const Profile& GenericProfile();

// Sets `profile` for "generic" or a chip's name. Any other name is refused with a list of the known ones.
Status FindProfile(std::string_view soc, const Profile*& profile);

}  // namespace laneops
