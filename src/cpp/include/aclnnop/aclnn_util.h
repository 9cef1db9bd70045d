// CANN's export macro, for programs that declare operators of their own.
#ifndef LANEOPS_ACLNNOP_ACLNN_UTIL_H_
#define LANEOPS_ACLNNOP_ACLNN_UTIL_H_

#define ACLNN_API __attribute__((visibility("default")))

#endif  // LANEOPS_ACLNNOP_ACLNN_UTIL_H_
