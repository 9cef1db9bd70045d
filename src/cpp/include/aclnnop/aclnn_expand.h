// Broadcasting to a larger shape.
#ifndef LANEOPS_ACLNNOP_ACLNN_EXPAND_H_
#define LANEOPS_ACLNNOP_ACLNN_EXPAND_H_

#include "aclnn/aclnn_base.h"
#include "aclnnop/aclnn_util.h"

// Repeats the dimensions of length 1 until `self` has the shape `size`. An entry of -1 keeps its dimension.
LANEOPS_API aclnnStatus aclnnExpandGetWorkspaceSize(const aclTensor* self, const aclIntArray* size, aclTensor* out,
                                                    uint64_t* workspaceSize, aclOpExecutor** executor);
LANEOPS_API aclnnStatus aclnnExpand(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                    aclrtStream stream);

#endif  // LANEOPS_ACLNNOP_ACLNN_EXPAND_H_
