#include "ops/movement/family.h"

#include "ops/families.h"

namespace laneops {

constexpr const OpDef* kMembers[] = {&kCast, &kCopy, &kExpand};
constinit const Family kMovementFamily = kMembers;

}  // namespace laneops
