#include "ops/reduction/family.h"

#include "ops/families.h"

namespace laneops {

constexpr const OpDef* kMembers[] = {&kGlobalAveragePool, &kMean,   &kSum,    &kMax,  &kMin,     &kNorm,
                                     &kVariance,          &kArgMax, &kArgMin, &kTopK, &kSoftmax, &kNormalize,
                                     &kLayerNorm,         &kRmsNorm};
constinit const Family kReductionFamily = kMembers;

}  // namespace laneops
