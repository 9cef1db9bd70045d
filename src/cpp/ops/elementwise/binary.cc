#include "ops/families.h"

namespace laneops {

constinit const Family kBinaryFamily;

}  // namespace laneops
