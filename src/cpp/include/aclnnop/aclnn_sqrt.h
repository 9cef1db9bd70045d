// Square roots.
#ifndef LANEOPS_ACLNNOP_ACLNN_SQRT_H_
#define LANEOPS_ACLNNOP_ACLNN_SQRT_H_

#include "aclnn/aclnn_base.h"
#include "aclnnop/aclnn_util.h"

// The square root of each element; for complex numbers, the principal root.
LANEOPS_API aclnnStatus aclnnSqrtGetWorkspaceSize(const aclTensor* self, aclTensor* out, uint64_t* workspaceSize,
                                                  aclOpExecutor** executor);
LANEOPS_API aclnnStatus aclnnSqrt(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

// The same, written over `self`.
LANEOPS_API aclnnStatus aclnnInplaceSqrtGetWorkspaceSize(aclTensor* self, uint64_t* workspaceSize,
                                                         aclOpExecutor** executor);
LANEOPS_API aclnnStatus aclnnInplaceSqrt(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                         aclrtStream stream);

#endif  // LANEOPS_ACLNNOP_ACLNN_SQRT_H_
