// Means over chosen axes.
#ifndef LANEOPS_ACLNNOP_ACLNN_MEAN_H_
#define LANEOPS_ACLNNOP_ACLNN_MEAN_H_

#include "aclnn/aclnn_base.h"
#include "aclnnop/aclnn_util.h"

// The mean over the axes in `dim`, or over all axes if `dim` is empty.
LANEOPS_API aclnnStatus aclnnMeanGetWorkspaceSize(const aclTensor* self, const aclIntArray* dim, bool keepDim,
                                                  aclDataType dtype, aclTensor* out, uint64_t* workspaceSize,
                                                  aclOpExecutor** executor);
LANEOPS_API aclnnStatus aclnnMean(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

// The same, in the dtype of `out`. With `noopWithEmptyAxes`, an empty `dim` reduces nothing.
LANEOPS_API aclnnStatus aclnnMeanV2GetWorkspaceSize(const aclTensor* self, const aclIntArray* dim, bool keepDim,
                                                    bool noopWithEmptyAxes, aclTensor* out, uint64_t* workspaceSize,
                                                    aclOpExecutor** executor);
LANEOPS_API aclnnStatus aclnnMeanV2(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                    aclrtStream stream);

#endif  // LANEOPS_ACLNNOP_ACLNN_MEAN_H_
