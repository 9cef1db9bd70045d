// The runtime's status codes, dtypes and formats.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "laneops/export.h"

typedef int aclError;
typedef uint16_t aclFloat16;
typedef void* aclrtStream;
typedef void* aclrtContext;
typedef void* aclrtEvent;

// Constants, not macros, so that `::ACL_SUCCESS` compiles. Enumerators are constant expressions in C too.
#ifdef __cplusplus
#define LANEOPS_ACL_CODE(name, value) static const int name = value
#else
#define LANEOPS_ACL_CODE(name, value) enum { name = value }
#endif
LANEOPS_ACL_CODE(ACL_SUCCESS, 0);
LANEOPS_ACL_CODE(ACL_ERROR_NONE, 0);
LANEOPS_ACL_CODE(ACL_ERROR_INVALID_PARAM, 100000);
LANEOPS_ACL_CODE(ACL_ERROR_UNINITIALIZE, 100001);
LANEOPS_ACL_CODE(ACL_ERROR_REPEAT_INITIALIZE, 100002);
LANEOPS_ACL_CODE(ACL_ERROR_REPEAT_FINALIZE, 100037);
LANEOPS_ACL_CODE(ACL_ERROR_BAD_ALLOC, 200000);
LANEOPS_ACL_CODE(ACL_ERROR_INTERNAL_ERROR, 500000);
LANEOPS_ACL_CODE(ACL_ERROR_FAILURE, 500001);

#define ACL_ERROR_RT_PARAM_INVALID 107000
#define ACL_ERROR_RT_INVALID_DEVICEID 107001
#define ACL_ERROR_RT_CONTEXT_NULL 107002
#define ACL_ERROR_RT_STREAM_CONTEXT 107003
#define ACL_ERROR_RT_MEMORY_ALLOCATION 207001
#define ACL_ERROR_RT_INTERNAL_ERROR 507000

// No operator takes ACL_STRING, ACL_COMPLEX32 or a 6-bit float.
typedef enum LANEOPS_ENUM(aclDataType) {
  ACL_DT_UNDEFINED = -1,
  ACL_FLOAT = 0,
  ACL_FLOAT16 = 1,
  ACL_INT8 = 2,
  ACL_INT32 = 3,
  ACL_UINT8 = 4,
  ACL_INT16 = 6,
  ACL_UINT16 = 7,
  ACL_UINT32 = 8,
  ACL_INT64 = 9,
  ACL_UINT64 = 10,
  ACL_DOUBLE = 11,
  ACL_BOOL = 12,
  ACL_STRING = 13,
  ACL_COMPLEX64 = 16,
  ACL_COMPLEX128 = 17,
  ACL_BF16 = 27,
  ACL_INT4 = 29,
  ACL_UINT1 = 30,
  ACL_COMPLEX32 = 33,
  ACL_HIFLOAT8 = 34,
  ACL_FLOAT8_E5M2 = 35,
  ACL_FLOAT8_E4M3FN = 36,
  ACL_FLOAT8_E8M0 = 37,
  ACL_FLOAT6_E3M2 = 38,
  ACL_FLOAT6_E2M3 = 39,
  ACL_FLOAT4_E2M1 = 40,
  ACL_FLOAT4_E1M2 = 41,
} aclDataType;

typedef enum LANEOPS_ENUM(aclFormat) {
  ACL_FORMAT_UNDEFINED = -1,
  ACL_FORMAT_NCHW = 0,
  ACL_FORMAT_NHWC = 1,
  ACL_FORMAT_ND = 2,
  ACL_FORMAT_NC1HWC0 = 3,
  ACL_FORMAT_FRACTAL_Z = 4,
  ACL_FORMAT_NC1HWC0_C04 = 12,
  ACL_FORMAT_HWCN = 16,
  ACL_FORMAT_NDHWC = 27,
  ACL_FORMAT_FRACTAL_NZ = 29,
  ACL_FORMAT_NCDHW = 30,
  ACL_FORMAT_NDC1HWC0 = 32,
  ACL_FRACTAL_Z_3D = 33,
  ACL_FORMAT_NC = 35,
  ACL_FORMAT_NCL = 47,
  ACL_FORMAT_FRACTAL_NZ_C0_16 = 50,
  ACL_FORMAT_FRACTAL_NZ_C0_32 = 51,
  ACL_FORMAT_FRACTAL_NZ_C0_2 = 52,
  ACL_FORMAT_FRACTAL_NZ_C0_4 = 53,
  ACL_FORMAT_FRACTAL_NZ_C0_8 = 54,
} aclFormat;

// Bytes per element, rounded up. 0 for ACL_DT_UNDEFINED and ACL_STRING.
LANEOPS_API size_t aclDataTypeSize(aclDataType dataType);

// IEEE 754 conversions: ties round to even, and infinities and NaN carry over.
LANEOPS_API float aclFloat16ToFloat(aclFloat16 value);
LANEOPS_API aclFloat16 aclFloatToFloat16(float value);

// The profile in force: "generic" or a chip's name. Null if LANEOPS_SOC names neither.
LANEOPS_API const char* aclrtGetSocName(void);
