#include <bit>

#include "acl/acl_base.h"
#include "core/dtype.h"

using namespace laneops;

size_t aclDataTypeSize(aclDataType dataType) {
  if (const auto dtype = static_cast<DType>(dataType); kAllDTypes.Has(dtype)) return SizeOf(dtype);
  if (dataType == ACL_COMPLEX32) return 4;
  const bool at_most_a_byte =
      dataType == ACL_INT4 || dataType == ACL_UINT1 || (dataType >= ACL_FLOAT8_E8M0 && dataType <= ACL_FLOAT4_E1M2);
  return at_most_a_byte ? 1 : 0;
}

float aclFloat16ToFloat(aclFloat16 value) { return static_cast<float>(std::bit_cast<_Float16>(value)); }

aclFloat16 aclFloatToFloat16(float value) { return std::bit_cast<aclFloat16>(static_cast<_Float16>(value)); }
