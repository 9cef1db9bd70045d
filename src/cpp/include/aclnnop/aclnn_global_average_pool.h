// Global average pooling.
#ifndef LANEOPS_ACLNNOP_ACLNN_GLOBAL_AVERAGE_POOL_H_
#define LANEOPS_ACLNNOP_ACLNN_GLOBAL_AVERAGE_POOL_H_

#include "aclnn/aclnn_base.h"
#include "aclnnop/aclnn_util.h"

// The mean over every axis from 2 on. `out` is (N, C, 1, ..., 1).
LANEOPS_API aclnnStatus aclnnGlobalAveragePoolGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                               uint64_t* workspaceSize, aclOpExecutor** executor);
LANEOPS_API aclnnStatus aclnnGlobalAveragePool(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                               aclrtStream stream);

#endif  // LANEOPS_ACLNNOP_ACLNN_GLOBAL_AVERAGE_POOL_H_
