// Conversion between dtypes.
#ifndef LANEOPS_ACLNNOP_ACLNN_CAST_H_
#define LANEOPS_ACLNNOP_ACLNN_CAST_H_

#include "aclnn/aclnn_base.h"
#include "aclnnop/aclnn_util.h"

// Converts each element to `dtype` with one rounding. Floats truncate and saturate to integers.
LANEOPS_API aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, aclDataType dtype, aclTensor* out,
                                                  uint64_t* workspaceSize, aclOpExecutor** executor);
LANEOPS_API aclnnStatus aclnnCast(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

#endif  // LANEOPS_ACLNNOP_ACLNN_CAST_H_
