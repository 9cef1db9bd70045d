#include "ops/quantization/formula.h"

#include "loops/box_io.h"
#include "ops/quantization/quantize_kernels.h"

namespace laneops {

Formula Formula::Quantizing(DType to, DType from) {
  const QuantizeKernels& kernels = QuantizeKernels::Get();
  const MapKernel direct = kHalves.Has(from) ? kernels.quantize_halves(from, to) : MapKernel{};
  // Adding -0 changes nothing, not even the sign of a zero.
  return {direct.exists() ? from : kFloat32, direct.exists() ? direct : kernels.quantize(to), Steps(to), -0.0F};
}

Formula Formula::Dequantizing(DType from) {
  const DType unpacked = UnpackedOf(from);
  const DType input = unpacked == kInt8 || unpacked == kUint8 ? unpacked : kFloat32;
  return {input, QuantizeKernels::Get().dequantize(input), Steps(kFloat32), 0.0F};
}

}  // namespace laneops
