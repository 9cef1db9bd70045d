// Copying between views.
#ifndef LANEOPS_ACLNNOP_ACLNN_COPY_H_
#define LANEOPS_ACLNNOP_ACLNN_COPY_H_

#include "aclnn/aclnn_base.h"
#include "aclnnop/aclnn_util.h"

// Broadcasts `src` to the shape of `selfRef`, converts it as aclnnCast does, and writes it there.
LANEOPS_API aclnnStatus aclnnInplaceCopyGetWorkspaceSize(aclTensor* selfRef, const aclTensor* src,
                                                         uint64_t* workspaceSize, aclOpExecutor** executor);
LANEOPS_API aclnnStatus aclnnInplaceCopy(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                         aclrtStream stream);

#endif  // LANEOPS_ACLNNOP_ACLNN_COPY_H_
