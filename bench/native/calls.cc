// Calls laneops in a loop, so that the time of Python's own calls does not count against it.
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_copy.h"
#include "aclnnop/aclnn_expand.h"
#include "aclnnop/aclnn_global_average_pool.h"
#include "aclnnop/aclnn_linalg_qr.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_quantize.h"
#include "aclnnop/aclnn_sqrt.h"
#include "laneops/laneops.h"

// The arguments of any operator. Arguments in laneops.py has the same layout.
struct Arguments {
  aclTensor* x;
  aclTensor* b;
  aclTensor* scales;
  aclTensor* zero_points;
  aclTensor* q;
  aclTensor* out;
  aclIntArray* list;
  aclDataType dtype;
  int32_t axis;
  int32_t mode;
};

struct Operator {
  std::string_view name;
  aclnnStatus (*plan)(const Arguments&, uint64_t* workspace_size, aclOpExecutor**);
  aclnnStatus (*run)(void* workspace, uint64_t workspace_size, aclOpExecutor*, aclrtStream);
};

namespace {

#define OPERATOR(name, function, ...)                                      \
  Operator {                                                               \
    name,                                                                  \
        [](const Arguments& a, uint64_t* size, aclOpExecutor** executor) { \
          return function##GetWorkspaceSize(__VA_ARGS__, size, executor);  \
        },                                                                 \
        function                                                           \
  }

constexpr Operator kOperators[] = {
    OPERATOR("quantize", aclnnQuantize, a.x, a.scales, a.zero_points, a.dtype, a.axis, a.out),
    OPERATOR("dequantize", laneopsDequantize, a.x, a.scales, a.zero_points, a.dtype, a.axis, a.out),
    OPERATOR("calibrate", laneopsCalibrate, a.x, ACL_INT8, a.axis, true, a.out, nullptr),
    OPERATOR("sqrt", aclnnSqrt, a.x, a.out),
    OPERATOR("cast", aclnnCast, a.x, a.dtype, a.out),
    OPERATOR("copy", aclnnInplaceCopy, a.out, a.x),
    OPERATOR("expand", aclnnExpand, a.x, a.list, a.out),
    OPERATOR("globalAveragePool", aclnnGlobalAveragePool, a.x, a.out),
    OPERATOR("mean", aclnnMean, a.x, a.list, true, a.dtype, a.out),
    OPERATOR("qr", aclnnLinalgQr, a.x, a.mode, a.q, a.out),
    OPERATOR("lstsq", laneopsLstsq, a.x, a.b, LANEOPS_DEFAULT_RCOND, a.out, nullptr),
};

// A caller keeps its workspace between calls.
void* Workspace(uint64_t size) {
  static std::vector<char> workspace;
  if (size > workspace.size()) workspace.resize(size);
  return workspace.data();
}

}  // namespace

extern "C" {

const Operator* FindOperator(const char* name) {
  for (const Operator& op : kOperators) {
    if (op.name == name) return &op;
  }
  return nullptr;
}

aclnnStatus RunBothPhases(const Operator* op, const Arguments* arguments, int64_t calls) {
  aclnnStatus status = ACL_SUCCESS;
  for (int64_t i = 0; i < calls && status == ACL_SUCCESS; ++i) {
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    status = op->plan(*arguments, &size, &executor);
    if (status == ACL_SUCCESS) status = op->run(Workspace(size), size, executor, nullptr);
  }
  return status;
}

// Plans once, which is lost among the thousands of calls that tiny inputs get.
aclnnStatus RunPhaseTwo(const Operator* op, const Arguments* arguments, int64_t calls) {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  aclnnStatus status = op->plan(*arguments, &size, &executor);
  if (status != ACL_SUCCESS) return status;
  status = aclSetAclOpExecutorRepeatable(executor);
  void* workspace = Workspace(size);
  for (int64_t i = 0; i < calls && status == ACL_SUCCESS; ++i) status = op->run(workspace, size, executor, nullptr);
  aclDestroyAclOpExecutor(executor);
  return status;
}

void RunMemcpy(void* to, const void* from, int64_t bytes, int64_t calls) {
  // Called through a volatile pointer, so that no repeat is optimised away.
  void* (*volatile copy)(void*, const void*, size_t) = std::memcpy;
  for (int64_t i = 0; i < calls; ++i) copy(to, from, static_cast<size_t>(bytes));
}

}  // extern "C"
