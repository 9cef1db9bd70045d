#include "core/dtype.h"

namespace laneops {

const char* NameOf(DType dtype) {
  switch (dtype) {
    case kFloat32:
      return "float32";
    case kFloat16:
      return "float16";
    case kInt8:
      return "int8";
    case kInt32:
      return "int32";
    case kUint8:
      return "uint8";
    case kInt16:
      return "int16";
    case kUint16:
      return "uint16";
    case kUint32:
      return "uint32";
    case kInt64:
      return "int64";
    case kUint64:
      return "uint64";
    case kFloat64:
      return "float64";
    case kBool:
      return "bool";
    case kComplex64:
      return "complex64";
    case kComplex128:
      return "complex128";
    case kBFloat16:
      return "bfloat16";
    case kHiFloat8:
      return "hifloat8";
    case kFloat8E5M2:
      return "float8_e5m2";
    case kFloat8E4M3:
      return "float8_e4m3fn";
  }
  return nullptr;
}

}  // namespace laneops
