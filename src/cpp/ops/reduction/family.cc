#include "ops/reduction/family.h"

#include "ops/families.h"

namespace laneops {

constexpr const OpDef* kMembers[] = {&kGlobalAveragePool, &kMean};
constinit const Family kReductionFamily = kMembers;

}  // namespace laneops
