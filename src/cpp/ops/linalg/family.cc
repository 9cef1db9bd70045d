#include "ops/linalg/family.h"

#include "ops/families.h"

namespace laneops {

constexpr const OpDef* kMembers[] = {&kCholesky, &kEigh, &kLstsq, &kQr, &kSolve, &kSvd};
constinit const Family kLinalgFamily = kMembers;

}  // namespace laneops
