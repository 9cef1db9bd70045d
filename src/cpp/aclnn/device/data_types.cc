#include <bit>

#include "acl/acl_base.h"
#include "core/dtype.h"

using namespace laneops;

size_t aclDataTypeSize(aclDataType dataType) {
  if (const auto dtype = static_cast<DType>(dataType); kAllDTypes.Has(dtype)) return SizeOf(dtype);
  if (dataType == ACL_COMPLEX32) return 4;
  return dataType == ACL_FLOAT6_E3M2 || dataType == ACL_FLOAT6_E2M3 ? 1 : 0;
}

float aclFloat16ToFloat(aclFloat16 value) { return static_cast<float>(std::bit_cast<_Float16>(value)); }

aclFloat16 aclFloatToFloat16(float value) { return std::bit_cast<aclFloat16>(static_cast<_Float16>(value)); }
