// What every operator's header needs.
#ifndef LANEOPS_ACLNN_ACLNN_BASE_H_
#define LANEOPS_ACLNN_ACLNN_BASE_H_

#include "aclnn/acl_meta.h"

// Checks the LANEOPS_* environment variables, as aclInit does.
LANEOPS_API aclnnStatus aclnnInit(const char* configPath);
LANEOPS_API aclnnStatus aclnnFinalize(void);

#endif  // LANEOPS_ACLNN_ACLNN_BASE_H_
