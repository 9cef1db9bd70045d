#include "runtime/chips.h"

namespace laneops {
namespace {

struct Soc {
  std::string_view name;
  Chip chip;
};

constexpr Soc kSocs[] = {
    {"generic", kGeneric},        {"Ascend910A", kDav1001},     {"Ascend910B", kDav1001},
    {"Ascend910ProA", kDav1001},  {"Ascend910ProB", kDav1001},  {"Ascend910PremiumA", kDav1001},
    {"Ascend310P1", kDav2002},    {"Ascend310P3", kDav2002},    {"Ascend310P5", kDav2002},
    {"Ascend310P7", kDav2002},    {"Ascend910B1", kDav2201},    {"Ascend910B2", kDav2201},
    {"Ascend910B2C", kDav2201},   {"Ascend910B3", kDav2201},    {"Ascend910B4", kDav2201},
    {"Ascend910B4-1", kDav2201},  {"Ascend910_9362", kDav2201}, {"Ascend910_9363", kDav2201},
    {"Ascend910_9372", kDav2201}, {"Ascend910_9381", kDav2201}, {"Ascend910_9382", kDav2201},
    {"Ascend910_9391", kDav2201}, {"Ascend910_9392", kDav2201},
};

// This family has too many names to list.
constexpr std::string_view kDav3510Prefix = "Ascend950";

}  // namespace

const char* NameOf(Chip chip) {
  constexpr const char* kNames[kChipCount] = {"generic", "DAV_1001 (Ascend910)", "DAV_2002 (Ascend310P)",
                                              "DAV_2201 (Ascend910B1 to B4, Ascend910_93)", "DAV_3510 (Ascend950)"};
  return kNames[static_cast<int>(chip)];
}

Status FindChip(std::string_view soc, Chip& chip) {
  if (soc.starts_with(kDav3510Prefix)) {
    chip = kDav3510;
    return {};
  }
  Text known;
  for (const Soc& listed : kSocs) {
    if (listed.name == soc) {
      chip = listed.chip;
      return {};
    }
    known.Append("{}, ", {listed.name});
  }
  constexpr size_t kLongestShown = 64;  // leaves room for the list
  return {Code::kInvalidArgument,
          "soc",
          "\"{}\" is not a known chip; expected {}or a name that starts with {}, such as Ascend950PR_9599",
          {soc.substr(0, kLongestShown), known.view(), kDav3510Prefix}};
}

}  // namespace laneops
