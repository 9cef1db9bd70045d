#include "ops/linalg/family.h"

#include "ops/families.h"

namespace laneops {

constexpr const OpDef* kMembers[] = {&kLstsq, &kQr, &kEigh, &kSvd};
constinit const Family kLinalgFamily = kMembers;

}  // namespace laneops
