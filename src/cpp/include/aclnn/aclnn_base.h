// Starting and ending the operator library.
#pragma once

#include "aclnn/acl_meta.h"

// Checks the LANEOPS_* environment variables, as aclInit does.
LANEOPS_API aclnnStatus aclnnInit(const char* configPath);
LANEOPS_API aclnnStatus aclnnFinalize(void);
