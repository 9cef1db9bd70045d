// Reads NumPy's .npy. npyjs, which writes them for us, takes no big-endian file and does not give the header out.
import type { DType, Ops, Tensor, TypedArray } from "laneops";
import { count, showShape } from "../tensors/shape.ts";

type ArrayType = { new (buffer: ArrayBuffer): TypedArray; BYTES_PER_ELEMENT: number };

export const NPY_TYPES: Record<string, [DType, ArrayType]> = {
  b1: ["bool", Uint8Array],
  i1: ["int8", Int8Array],
  i2: ["int16", Int16Array],
  i4: ["int32", Int32Array],
  i8: ["int64", BigInt64Array],
  u1: ["uint8", Uint8Array],
  u2: ["uint16", Uint16Array],
  u4: ["uint32", Uint32Array],
  u8: ["uint64", BigUint64Array],
  f2: ["float16", Uint16Array],
  f4: ["float32", Float32Array],
  f8: ["float64", Float64Array],
  c8: ["complex64", Float32Array],
  c16: ["complex128", Float64Array],
};

function splitFile(file: ArrayBuffer): [header: string, body: ArrayBuffer] {
  const text = (from: number, to: number): string => new TextDecoder().decode(file.slice(from, to));
  if (file.byteLength < 12 || text(1, 6) !== "NUMPY") throw new Error("it does not start as a .npy file does.");
  const view = new DataView(file);
  const [start, length] = view.getUint8(6) === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  return [text(start, start + length), file.slice(start + length)];
}

export function readNpy(ops: Ops, file: ArrayBuffer): Tensor {
  const [header, body] = splitFile(file);
  if (/'descr':\s*\[/.test(header))
    throw new Error('it is a record array. Save one field, as in np.save("x.npy", a["x"]).');
  const [, order, code] = /'descr':\s*'([<>|=]?)([^']+)'/.exec(header) ?? [];
  const dimensions = /'shape':\s*\(([\d\s,L]*)\)/.exec(header)?.[1];
  if (!code || dimensions === undefined) throw new Error("its header is cut short or damaged.");
  if (!Object.hasOwn(NPY_TYPES, code))
    throw new Error(`its dtype is ${order}${code}. Save numbers, as in a.astype("float64").`);

  const [dtype, Values] = NPY_TYPES[code];
  const shape = dimensions.match(/\d+/g)?.map(Number) ?? [];
  const needed = count(shape) * Number(code.slice(1));
  if (body.byteLength !== needed)
    throw new Error(`${dtype} ${showShape(shape)} needs ${needed} bytes, but it holds ${body.byteLength}.`);
  if (order === ">") {
    const [bytes, size] = [new Uint8Array(body), Values.BYTES_PER_ELEMENT];
    for (let start = 0; start < needed; start += size) bytes.subarray(start, start + size).reverse();
  }
  const isFortran = /'fortran_order':\s*True/.test(header);
  const strides = isFortran ? shape.map((_, axis) => count(shape.slice(0, axis))) : undefined;
  return ops.copy({ data: new Values(body), shape, strides, dtype });
}
