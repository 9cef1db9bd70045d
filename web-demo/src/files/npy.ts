import type { Ops, TensorView } from "laneops";
import { parse } from "npyjs";
import type { Real } from "../tensors/real.ts";
import { count, showShape } from "../tensors/shape.ts";

function parseOrExplain(bytes: ArrayBuffer): ReturnType<typeof parse> {
  try {
    return parse(bytes);
  } catch (error) {
    if (error instanceof RangeError) throw new Error("the file is cut short or damaged.");
    const { message } = error as Error;
    throw new Error(message.includes(": >") ? 'it is big-endian. Save it after a.astype("<f8").' : `${message}.`);
  }
}

export function readNpy(ops: Ops, bytes: ArrayBuffer): Real {
  const { data, shape, dtype, fortranOrder } = parseOrExplain(bytes);
  if (!/^[biuf]\d$/.test(dtype)) throw new Error(`its dtype is ${dtype}. The panels take real numbers.`);
  const values = data as TensorView["data"] & { length: number };
  if (values.length !== count(shape)) {
    throw new Error(`its shape ${showShape(shape)} needs ${count(shape)} values, but it holds ${values.length}.`);
  }
  const strides = fortranOrder ? shape.map((_, axis) => count(shape.slice(0, axis))) : undefined;
  const fitsSingle = dtype === "f4" || /[12]$/.test(dtype);
  return ops.cast(
    { data: Array.isArray(values) ? Uint8Array.from(values) : values, shape, strides },
    fitsSingle ? "float32" : "float64",
  );
}
