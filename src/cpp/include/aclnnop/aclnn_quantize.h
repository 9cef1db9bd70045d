// Quantization to integers and 8-bit floats.
#ifndef LANEOPS_ACLNNOP_ACLNN_QUANTIZE_H_
#define LANEOPS_ACLNNOP_ACLNN_QUANTIZE_H_

#include "aclnn/aclnn_base.h"
#include "aclnnop/aclnn_util.h"

// out = saturate(round(x / scales + zeroPoints)). `zeroPoints` may be null. One scale serves the whole tensor; several
// run along `axis`.
LANEOPS_API aclnnStatus aclnnQuantizeGetWorkspaceSize(const aclTensor* x, const aclTensor* scales,
                                                      const aclTensor* zeroPoints, aclDataType dtype, int32_t axis,
                                                      aclTensor* out, uint64_t* workspaceSize,
                                                      aclOpExecutor** executor);
LANEOPS_API aclnnStatus aclnnQuantize(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                      aclrtStream stream);

#endif  // LANEOPS_ACLNNOP_ACLNN_QUANTIZE_H_
