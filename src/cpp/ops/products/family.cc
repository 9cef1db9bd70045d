#include "ops/products/family.h"

#include "ops/families.h"

namespace laneops {

constexpr const OpDef* kMembers[] = {&kMatmul};
constinit const Family kProductFamily = kMembers;

}  // namespace laneops
