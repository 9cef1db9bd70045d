#include "ops/quantization/family.h"

#include "ops/families.h"

namespace laneops {

constexpr const OpDef* kMembers[] = {&kCalibrate, &kCompress, &kDequantize, &kQuantize};
constinit const Family kQuantizationFamily = kMembers;

}  // namespace laneops
