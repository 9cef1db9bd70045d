#include "aclnn/descriptors.h"

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

#include "aclnn/errors.h"
#include "core/arithmetic.h"
#include "laneops/laneops.h"

using namespace laneops;

namespace {

aclnnStatus RefuseNullParameter(const char* function, const char* parameter) {
  return RefuseNull(ACLNN_ERR_PARAM_NULLPTR, function, parameter);
}

int64_t CountStorage(DType dtype, DimSpan shape) {
  if (shape.empty()) return TensorSpec::kUnknownStorage;
  if (*std::min_element(shape.begin(), shape.end()) < 0) return aclTensor::kFaultyStorage;
  if (std::find(shape.begin(), shape.end(), 0) != shape.end()) return 0;
  Checked count = Checked(shape.back()) + (-shape.back() & (ElementsPerByte(dtype) - 1));
  for (const int64_t extent : shape.first(shape.size() - 1)) count *= extent;
  return count.overflowed() ? aclTensor::kFaultyStorage : count.value();
}

// Turns a shape into its row-major strides. They saturate for a shape that phase 1 will refuse.
void MakeRowMajor(IntList& list) {
  Checked stride = 1;
  for (size_t axis = list.size(); axis-- > 0;) {
    stride *= std::max<int64_t>(std::exchange(list.data()[axis], stride.value()), 1);
  }
}

// Returns false if memory runs out.
bool CopyLists(aclTensor::Layout& layout, DimSpan shape, const int64_t* strides, DimSpan storage_shape) {
  if (!layout.shape.Assign(shape.data(), shape.size()) || !layout.strides.Assign(shape.data(), shape.size()) ||
      !layout.storage_shape.Assign(storage_shape.data(), storage_shape.size())) {
    return false;
  }
  MakeRowMajor(layout.strides);
  bool is_contiguous = true;
  for (size_t axis = 0; strides != nullptr && axis < shape.size(); ++axis) {
    if (std::exchange(layout.strides[axis], strides[axis]) == strides[axis]) continue;
    layout.row_major = false;
    is_contiguous &= shape[axis] == 1;
  }
  layout.storage = CountStorage(static_cast<DType>(layout.dtype), storage_shape);
  // CANN's users leave the offset of a contiguous view out of its storage.
  if (is_contiguous && layout.storage >= 0 && layout.offset > 0) {
    layout.storage = (Checked(layout.storage) + layout.offset).value();
  }
  return true;
}

aclnnStatus HandOut(const char* function, const aclTensor* tensor, IntList aclTensor::Layout::* list, int64_t** values,
                    uint64_t* count) {
  if (tensor == nullptr) return RefuseNullParameter(function, "tensor");
  if (values == nullptr || count == nullptr) return RefuseNullParameter(function, "an output");
  const DimSpan source = (tensor->layout.*list).span();
  auto* copy = new (std::nothrow) int64_t[source.size()];
  if (copy == nullptr) return RefuseForMemory(function);
  std::copy(source.begin(), source.end(), copy);
  *values = copy;
  *count = source.size();
  return ACLNN_SUCCESS;
}

bool IsListed(aclDataType dtype) { return dtype == ACL_STRING || aclDataTypeSize(dtype) > 0; }

bool IsListed(aclFormat format) {
  static constexpr aclFormat kPlain[] = {ACL_FORMAT_NCHW,  ACL_FORMAT_NHWC,  ACL_FORMAT_ND, ACL_FORMAT_HWCN,
                                         ACL_FORMAT_NDHWC, ACL_FORMAT_NCDHW, ACL_FORMAT_NC, ACL_FORMAT_NCL};
  return IsPrivate(static_cast<Format>(format)) || std::count(std::begin(kPlain), std::end(kPlain), format) > 0;
}

}  // namespace

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t* stride,
                           int64_t offset, aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                           void* tensorData) {
  const bool lacks_view = viewDims == nullptr && viewDimsNum > 0;
  if (lacks_view || (storageDims == nullptr && storageDimsNum > 0)) {
    RefuseNullParameter(__func__, lacks_view ? "viewDims" : "storageDims");
    return nullptr;
  }
  std::unique_ptr<aclTensor> tensor(
      new (std::nothrow) aclTensor{{}, {.dtype = dataType, .format = format, .offset = offset}, tensorData});
  if (tensor && CopyLists(tensor->layout, {viewDims, viewDimsNum}, stride, {storageDims, storageDimsNum})) {
    return tensor.release();
  }
  RefuseForMemory(__func__);
  return nullptr;
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                          const int64_t* stride, int64_t offset, aclFormat format, const int64_t* storageDims,
                          uint64_t storageDimsNum, void* tensorData) {
  if (tensor == nullptr) return RefuseNullParameter(__func__, "tensor");
  const aclTensor::Layout& old = tensor->layout;
  const bool keeps_shape = viewDims == nullptr || viewDimsNum == 0;
  const bool keeps_strides = keeps_shape && (stride == nullptr || viewDimsNum == 0);
  const bool keeps_storage = storageDims == nullptr || storageDimsNum == 0;
  if (keeps_shape && !keeps_strides && viewDimsNum != old.shape.size()) {
    return Refuse(ACLNN_ERR_PARAM_INVALID, __func__, "stride has {} entries; expected {}, as viewDims is null",
                  {viewDimsNum, old.shape.size()});
  }

  aclTensor::Layout layout = {.dtype = dataType, .format = format, .offset = offset};
  if (!CopyLists(layout, keeps_shape ? old.shape.span() : DimSpan(viewDims, viewDimsNum),
                 keeps_strides ? old.strides.span().data() : stride,
                 keeps_storage ? old.storage_shape.span() : DimSpan(storageDims, storageDimsNum))) {
    return RefuseForMemory(__func__);
  }
  tensor->layout = std::move(layout);
  if (tensorData != nullptr) tensor->data = tensorData;
  return ACLNN_SUCCESS;
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) {
  if (tensor != nullptr) tensor->Release();
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return HandOut(__func__, tensor, &aclTensor::Layout::shape, viewDims, viewDimsNum);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims, uint64_t* storageDimsNum) {
  return HandOut(__func__, tensor, &aclTensor::Layout::storage_shape, storageDims, storageDimsNum);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue, uint64_t* stridesNum) {
  return HandOut(__func__, tensor, &aclTensor::Layout::strides, stridesValue, stridesNum);
}

void laneopsFreeDims(const int64_t* dims) { delete[] dims; }

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  if (tensor == nullptr || offset == nullptr) return RefuseNullParameter(__func__, tensor ? "offset" : "tensor");
  *offset = tensor->layout.offset;
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  if (tensor == nullptr || format == nullptr) return RefuseNullParameter(__func__, tensor ? "format" : "tensor");
  *format = IsListed(tensor->layout.format) ? tensor->layout.format : ACL_FORMAT_UNDEFINED;
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  if (tensor == nullptr || dataType == nullptr) return RefuseNullParameter(__func__, tensor ? "dataType" : "tensor");
  *dataType = IsListed(tensor->layout.dtype) ? tensor->layout.dtype : ACL_DT_UNDEFINED;
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) {
  if (tensor == nullptr || addr == nullptr) return RefuseNullParameter(__func__, tensor ? "addr" : "tensor");
  *addr = tensor->data;
  return ACLNN_SUCCESS;
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  if (tensor == nullptr) return RefuseNullParameter(__func__, "tensor");
  tensor->data.store(addr, std::memory_order_release);
  return ACLNN_SUCCESS;
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  std::unique_ptr<aclIntArray> array(new (std::nothrow) aclIntArray);
  if (array && array->values.Assign(value, value != nullptr ? size : 0)) return array.release();
  RefuseForMemory(__func__);
  return nullptr;
}

aclnnStatus aclDestroyIntArray(const aclIntArray* array) {
  delete array;
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  if (array == nullptr || size == nullptr) return RefuseNullParameter(__func__, array ? "size" : "array");
  *size = array->values.size();
  return ACLNN_SUCCESS;
}
