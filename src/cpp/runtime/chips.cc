#include "runtime/chips.h"

namespace laneops {
namespace {

constexpr DTypeSet kF = {kFloat32, kFloat16};
constexpr DTypeSet kBf = {kBFloat16};
constexpr DTypeSet kF64 = {kFloat64};
constexpr DTypeSet kI = {kInt8, kUint8, kInt32};
constexpr DTypeSet kBase = kAllDTypes - kBf - kFloat8s;

// Each architecture is written as its difference from the one before.
constexpr Profile kDav1001 = {
    .name = "DAV_1001 (Ascend910)",
    .quantize_input = kF,
    .quantize_zero_points = kI,
    .quantize_output = kI,
    .expand = kF | kI | DTypeSet{kInt64, kBool},
    .qr = kF | kF64 | kComplexes,
    .pool = kF | kF64,
    .sqrt_input = kF | kF64 | kComplexes | kI | DTypeSet{kInt16, kInt64, kBool},
    .sqrt_output = kFloats | kComplexes,
    .sqrt_in_place = kF | kF64 | kComplexes,
    .cast = kBase,
    .copy = kAllDTypes,
    .mean = kF | kF64 | kComplexes | kSignedIntegers | DTypeSet{kUint8},
};

constexpr Profile kDav2002 = [] {
  Profile profile = kDav1001;
  profile.name = "DAV_2002 (Ascend310P)";
  profile.sqrt_input = profile.sqrt_input | kBf;
  return profile;
}();

constexpr Profile kDav2201 = [] {
  Profile profile = kDav2002;
  profile.name = "DAV_2201 (Ascend910B1 to B4, Ascend910_93)";
  for (DTypeSet* list : {&profile.quantize_input, &profile.quantize_zero_points, &profile.expand, &profile.pool,
                         &profile.sqrt_in_place, &profile.cast, &profile.mean}) {
    *list = *list | kBf;
  }
  return profile;
}();

constexpr Profile kDav3510 = [] {
  Profile profile = kDav2201;
  profile.name = "DAV_3510 (Ascend950)";
  profile.quantize_zero_points = profile.quantize_zero_points | DTypeSet{kFloat32};
  profile.quantize_output = kI | kFloat8s;
  profile.cast = kAllDTypes;
  return profile;
}();

constexpr Profile kGeneric = {
    .name = "generic",
    .quantize_input = kFloats,
    .quantize_zero_points = kAllDTypes - kComplexes,
    .quantize_output = kI | kFloat8s,
    .expand = kAllDTypes,
    .qr = kFloats | kComplexes,
    .pool = kFloats,
    .sqrt_input = kAllDTypes,
    .sqrt_output = kFloats | kComplexes,
    .sqrt_in_place = kFloats | kComplexes,
    .cast = kAllDTypes,
    .copy = kAllDTypes,
    .mean = kAllDTypes,
    .pool_min_rank = 3,
    .quantize_mixes_bfloat16 = true,
    .expand_takes_minus_one = true,
};

struct Chip {
  std::string_view name;
  const Profile* profile;
};

constexpr Chip kChips[] = {
    {"generic", &kGeneric},        {"Ascend910A", &kDav1001},     {"Ascend910B", &kDav1001},
    {"Ascend910ProA", &kDav1001},  {"Ascend910ProB", &kDav1001},  {"Ascend910PremiumA", &kDav1001},
    {"Ascend310P1", &kDav2002},    {"Ascend310P3", &kDav2002},    {"Ascend310P5", &kDav2002},
    {"Ascend310P7", &kDav2002},    {"Ascend910B1", &kDav2201},    {"Ascend910B2", &kDav2201},
    {"Ascend910B2C", &kDav2201},   {"Ascend910B3", &kDav2201},    {"Ascend910B4", &kDav2201},
    {"Ascend910B4-1", &kDav2201},  {"Ascend910_9362", &kDav2201}, {"Ascend910_9363", &kDav2201},
    {"Ascend910_9372", &kDav2201}, {"Ascend910_9381", &kDav2201}, {"Ascend910_9382", &kDav2201},
    {"Ascend910_9391", &kDav2201}, {"Ascend910_9392", &kDav2201},
};

// This family has too many names to list.
constexpr std::string_view kDav3510Prefix = "Ascend950";

}  // namespace

const Profile& GenericProfile() { return kGeneric; }

Status FindProfile(std::string_view soc, const Profile*& profile) {
  if (soc.starts_with(kDav3510Prefix)) {
    profile = &kDav3510;
    return {};
  }
  Text known;
  for (const Chip& chip : kChips) {
    if (chip.name == soc) {
      profile = chip.profile;
      return {};
    }
    known.Append("{}, ", {chip.name});
  }
  constexpr size_t kLongestShown = 64;  // leaves room for the list
  return {Code::kInvalidArgument,
          "soc",
          "\"{}\" is not a known chip; expected {}or a name that starts with {}, such as Ascend950PR_9599",
          {soc.substr(0, kLongestShown), known.view(), kDav3510Prefix}};
}

}  // namespace laneops
