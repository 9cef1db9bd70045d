// Lets parameters and compressed tensors describe themselves, on the way out and on the way back in.
import { asIntegers, converted, type Finished, type HooksByName } from "../arguments/hooks.js";
import { isCompressed, readTensor } from "../arguments/inputs.js";
import type { Options, Values } from "../arguments/values.js";
import { BY_NAME, type Data, FLOAT32, naturalType, UINT8 } from "../tensors/dtypes.js";
import { type Layout, type Operand, viewOf } from "../tensors/operand.js";
import type { Tensor } from "../tensors/types.js";
import type { Calibration } from "./quantization.js";

type Result = Record<string, unknown>;

/** A lone number is a list of one. */
const asList = (numbers: Operand) => (numbers.shape.length === 0 ? viewOf(numbers, [1], undefined, 0) : numbers);

/** What plain numbers mean as parameters. */
export const PARAMETER_NUMBERS = {
  scales: (scales: Operand) => asList(converted(scales, FLOAT32)),
  zeroPoints: (zeroPoints: Operand) => asList(asIntegers(zeroPoints)),
};

/** Gives bytes with no dtype of their own the one that the parameters name. */
function asCodes(q: unknown, dtype: unknown, read: Values): unknown {
  const type = BY_NAME.get(dtype);
  if (!type || type === UINT8) return q;
  const isFlat = ArrayBuffer.isView(q);
  const given: Result = isFlat ? { data: q } : Object(q);
  if (given.dtype != null || !(isFlat || given.shape) || naturalType(given.data) !== UINT8) return q;
  const { buffer, byteOffset, length } = readTensor(read, given.data, "q").data as Data;
  const size = type.array.BYTES_PER_ELEMENT;
  if (length % size !== 0) read.refuse(`q has ${length} bytes; expected a multiple of ${size}, for ${type.name}`);
  const data =
    byteOffset % size === 0
      ? new type.array(buffer, byteOffset, length / size)
      : new type.array(buffer.slice(byteOffset, byteOffset + length), 0, length / size);
  return { data, dtype, shape: given.shape ?? [length / type.bytes], strides: given.strides, offset: given.offset };
}

function prepareDequantize(args: unknown[], options: Options, read: Values): Options {
  const [q] = args;
  if (!isCompressed(q)) {
    args[0] = asCodes(q, options.dtype, read);
    return options;
  }
  for (const key of ["scales", "zeroPoints", "blockSize", "axis"]) {
    if (options[key] != null) read.refuse(`${key} is given; expected none, since q is compressed`);
  }
  args[0] = q.codes;
  const blockSize = q.blockSize ?? read.expected("q.blockSize", q.blockSize, "a length, or one for each axis");
  return {
    to: options.to,
    out: options.out,
    dtype: options.dtype,
    scales: q.scales,
    zeroPoints: q.zeroPoints,
    blockSize,
  };
}

/** A copy of the option, in plain numbers. */
function blockSizeOf(option: unknown): number | number[] {
  const lengths = Array.from(typeof option === "object" ? (option as ArrayLike<number>) : [option], Number);
  return lengths.length === 1 ? (lengths[0] as number) : lengths;
}

/** A bare array that was given for an output becomes a tensor, if it cannot tell its shape or dtype by itself. */
function describeArrays(result: Result, names: readonly string[], { layouts }: Finished): void {
  names.forEach((name, index) => {
    const natural = naturalType(result[name]);
    if (!natural) return;
    const { type, shape } = layouts[index + 1] as Layout;
    if (natural !== type || shape.length !== 1)
      result[name] = { data: result[name], shape: [...shape], dtype: type.name };
  });
}

/** JSON would turn a typed array into an object. Plain numbers are read back as the same float32 and int32. */
function toJSON(this: Calibration): object {
  const numbers = (tensor: unknown) => {
    if (ArrayBuffer.isView(tensor)) return Array.from(tensor as Float32Array);
    const { data, shape, strides, offset } = Object(tensor) as Tensor<"float32"> & Result;
    if (!data) return tensor;
    const isList = shape.length === 1 && strides == null && offset == null;
    return isList ? Array.from(data) : { data: Array.from(data), shape, strides, offset };
  };
  return { ...this, scales: numbers(this.scales), zeroPoints: numbers(this.zeroPoints) };
}

export const QUANTIZATION_HOOKS: HooksByName = {
  quantize: { numbers: PARAMETER_NUMBERS, saturates: true },
  dequantize: { numbers: PARAMETER_NUMBERS, prepare: prepareDequantize },
  calibrate: {
    describes: ["dtype", "axis", "blockSize"],
    finish(result, call) {
      const { dtype, axis, blockSize, out } = call.options;
      result.dtype = dtype ?? "int8";
      result.axis = axis == null ? undefined : Number(axis);
      if (blockSize != null) result.blockSize = blockSizeOf(blockSize);
      else if (out != null) delete result.blockSize;
      if (out != null) describeArrays(result, ["scales", "zeroPoints"], call);
      if (!call.isPlan) Object.defineProperty(result, "toJSON", { value: toJSON });
    },
  },
  compress: {
    describes: ["blockSize"],
    prepare(_, options) {
      const blockSize = (options.out as Result | undefined)?.blockSize;
      return blockSize == null || options.blockSize != null ? options : { ...options, blockSize };
    },
    finish(result, call) {
      const { type, shape } = call.layouts[1] as Layout;
      const { blockSize, out } = call.options;
      const byDefault = type.bits === 4 ? 32 : (shape.at(-1) as number) || 1;
      result.blockSize = blockSize == null ? byDefault : blockSizeOf(blockSize);
      if (out != null) describeArrays(result, ["codes", "scales", "zeroPoints"], call);
    },
  },
};
