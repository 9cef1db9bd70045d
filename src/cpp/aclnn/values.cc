// Scalars, arrays and lists: the arguments of operators other than tensors.
#include <algorithm>
#include <memory>
#include <new>

#include "aclnn/acl_meta.h"
#include "aclnn/descriptors.h"
#include "aclnn/errors.h"

using namespace laneops;

struct aclScalarList {
  HeapArray<const aclScalar*> scalars;
};

struct aclFloatArray {
  HeapArray<float> values;
};

struct aclBoolArray {
  HeapArray<bool> values;
};

namespace {

constexpr DTypeSet kScalarDTypes = kAllDTypes - DTypeSet{kInt4, kUint4, kBit};

// Null `values` give an empty sequence.
template <class Sequence, class T>
Sequence* Create(const char* function, const T* values, uint64_t size) {
  if (std::unique_ptr<Sequence> sequence(new (std::nothrow) Sequence); sequence) {
    auto& [members] = *sequence;
    if (members.Assign(values, values != nullptr ? size : 0)) return sequence.release();
  }
  RefuseForMemory(function);
  return nullptr;
}

template <class Sequence>
aclnnStatus GetSize(const char* function, const char* name, const Sequence* sequence, uint64_t* size) {
  if (sequence == nullptr || size == nullptr) {
    return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, function, sequence ? "size" : name);
  }
  const auto& [members] = *sequence;
  *size = members.size();
  return ACLNN_SUCCESS;
}

aclnnStatus Destroy(const auto* object) {
  delete object;
  return ACLNN_SUCCESS;
}

aclnnStatus DestroyWithMembers(const auto* list, auto destroy_member) {
  if (list == nullptr) return ACLNN_SUCCESS;
  const auto& [members] = *list;
  for (const auto* member : members) destroy_member(member);
  return Destroy(list);
}

}  // namespace

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  if (value == nullptr) {
    RefuseNull(ACLNN_ERR_PARAM_NULLPTR, __func__, "value");
    return nullptr;
  }
  const auto dtype = static_cast<DType>(dataType);
  // CANN also holds the 6-bit floats, which no operator takes.
  if (!kScalarDTypes.Has(dtype) && dataType != ACL_FLOAT6_E3M2 && dataType != ACL_FLOAT6_E2M3) {
    Refuse(ACLNN_ERR_PARAM_INVALID, __func__, "dataType is {}; expected {}", {dtype, kScalarDTypes});
    return nullptr;
  }
  auto* scalar = new (std::nothrow) aclScalar{Scalar::FromBytes(dtype, value)};
  if (scalar == nullptr) RefuseForMemory(__func__);
  return scalar;
}

aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return Destroy(scalar); }

aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return Create<aclFloatArray>(__func__, value, size);
}

aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return Destroy(array); }

aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return GetSize(__func__, "array", array, size);
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return Create<aclBoolArray>(__func__, value, size);
}

aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return Destroy(array); }

aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return GetSize(__func__, "array", array, size);
}

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return Create<aclTensorList>(__func__, value, size);
}

aclnnStatus aclDestroyTensorList(const aclTensorList* list) { return DestroyWithMembers(list, aclDestroyTensor); }

aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* size) {
  return GetSize(__func__, "list", list, size);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return Create<aclScalarList>(__func__, value, size);
}

aclnnStatus aclDestroyScalarList(const aclScalarList* list) { return DestroyWithMembers(list, aclDestroyScalar); }

aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* size) {
  return GetSize(__func__, "list", list, size);
}
