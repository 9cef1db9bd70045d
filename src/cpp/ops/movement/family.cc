#include "ops/movement/family.h"

#include "ops/families.h"

namespace laneops {

constexpr const OpDef* kMembers[] = {&kCast, &kCopy, &kExpand, &kTake, &kConcat};
constinit const Family kMovementFamily = kMembers;

}  // namespace laneops
