// Tensor descriptors, scalars, arrays, lists and executors.
#pragma once

#include <stdbool.h>
#include <stdlib.h>

#include "acl/acl_base.h"
#include "opdev/op_errno.h"

typedef int32_t aclnnStatus;
static const aclnnStatus OK = 0;

typedef struct aclTensor aclTensor;
typedef struct aclIntArray aclIntArray;
typedef struct aclOpExecutor aclOpExecutor;
typedef struct aclScalar aclScalar;
typedef struct aclFloatArray aclFloatArray;
typedef struct aclBoolArray aclBoolArray;
typedef struct aclTensorList aclTensorList;
typedef struct aclScalarList aclScalarList;

// Describes a view of `tensorData`, which it neither copies nor owns. Strides and offset count elements; a null
// `stride` means row-major. If `storageDimsNum` is above 0, operators refuse a view that leaves the storage.
LANEOPS_API aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                                       const int64_t* stride, int64_t offset, aclFormat format,
                                       const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData);
// Rewrites a descriptor. Null or empty lists, and null data, keep their old values.
LANEOPS_API aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum,
                                      aclDataType dataType, const int64_t* stride, int64_t offset, aclFormat format,
                                      const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData);
LANEOPS_API aclnnStatus aclDestroyTensor(const aclTensor* tensor);

// Each hands out a new array. Free it with `delete[]` in C++, and with laneopsFreeDims in C.
LANEOPS_API aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum);
LANEOPS_API aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims, uint64_t* storageDimsNum);
LANEOPS_API aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue, uint64_t* stridesNum);

LANEOPS_API aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset);
LANEOPS_API aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format);
LANEOPS_API aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType);

// The address of the storage, before the offset is added.
LANEOPS_API aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr);
LANEOPS_API aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr);

LANEOPS_API aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size);
LANEOPS_API aclnnStatus aclDestroyIntArray(const aclIntArray* array);
LANEOPS_API aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size);

LANEOPS_API aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size);
LANEOPS_API aclnnStatus aclDestroyFloatArray(const aclFloatArray* array);
LANEOPS_API aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size);

LANEOPS_API aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size);
LANEOPS_API aclnnStatus aclDestroyBoolArray(const aclBoolArray* array);
LANEOPS_API aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size);

// Copies one element of `dataType` from `value`. Null if `value` is null or no scalar has that dtype.
LANEOPS_API aclScalar* aclCreateScalar(void* value, aclDataType dataType);
LANEOPS_API aclnnStatus aclDestroyScalar(const aclScalar* scalar);

// A list copies the pointers and owns what they point to: destroying the list destroys its members.
LANEOPS_API aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size);
LANEOPS_API aclnnStatus aclDestroyTensorList(const aclTensorList* list);
LANEOPS_API aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* size);

LANEOPS_API aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size);
LANEOPS_API aclnnStatus aclDestroyScalarList(const aclScalarList* list);
LANEOPS_API aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* size);

// Phase 2 frees its executor, unless this was called first.
LANEOPS_API aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor);
// Frees an executor that is repeatable or has not run.
LANEOPS_API aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor);

// Each points `tensor` at `addr` from the next phase 2 on. The descriptor identifies the operand; `index` is not read.
LANEOPS_API aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr);
LANEOPS_API aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr);
LANEOPS_API aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr);
LANEOPS_API aclnnStatus AclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr);
LANEOPS_API aclnnStatus AclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr);
LANEOPS_API aclnnStatus AclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr);
