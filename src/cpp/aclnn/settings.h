// The profile, thread count and log level, from the environment or from the laneopsSet calls.
#pragma once

#include "core/status.h"
#include "runtime/call.h"

namespace laneops {

// Reads the environment afresh, for every setting that no call has overridden.
Status ReadEnvironment();

// Fills in the settings in force. Fails while one of them comes from a faulty variable.
Status CurrentContext(Context& context);

}  // namespace laneops
