#include "ops/families.h"

namespace laneops {

constinit const Family kProductFamily;

}  // namespace laneops
