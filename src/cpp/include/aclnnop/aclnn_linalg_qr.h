// QR factorization.
#ifndef LANEOPS_ACLNNOP_ACLNN_LINALG_QR_H_
#define LANEOPS_ACLNNOP_ACLNN_LINALG_QR_H_

#include "aclnn/aclnn_base.h"
#include "aclnnop/aclnn_util.h"

// Factors each matrix of `self`. `mode` is 0 (reduced), 1 (complete) or 2 (R alone, with a `Q` of shape (0)).
LANEOPS_API aclnnStatus aclnnLinalgQrGetWorkspaceSize(const aclTensor* self, int64_t mode, aclTensor* Q, aclTensor* R,
                                                      uint64_t* workspaceSize, aclOpExecutor** executor);
LANEOPS_API aclnnStatus aclnnLinalgQr(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                      aclrtStream stream);

#endif  // LANEOPS_ACLNNOP_ACLNN_LINALG_QR_H_
