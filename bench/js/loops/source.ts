// Pieces of a plain loop's source text. Each row gets its own, as if written for that shape: the engine sees constant
// bounds and one array type.
import type { Value } from "../../graph/graph.ts";
import { BIT_FIELDS, codebookOf, type DType } from "../../problems/dtypes.ts";
import { stridesOf } from "../../problems/tensor.ts";

/** Adding and subtracting this rounds half to even. */
export const ROUNDER = 1.5 * 2 ** 52;

/** From a number within the dtype's range to its bits. */
export function encoderOf(dtype: DType): ((value: number) => number) | undefined {
  const codebook = codebookOf(dtype);
  if (!codebook) return undefined;
  const word = new Uint32Array(1);
  const single = new Float32Array(word.buffer);
  const fields = BIT_FIELDS[dtype];
  if (!fields) {
    // With ties away from zero, the top 16 bits decide the code.
    const codes = Uint8Array.from({ length: 2 ** 16 }, (_, top) => {
      word[0] = top << 16;
      return codebook.nearest(single[0]);
    });
    return (value) => {
      single[0] = value;
      return codes[word[0] >>> 16];
    };
  }
  const { exponent, mantissa } = fields;
  const bias = 2 ** (exponent - 1) - 1;
  const dropped = 23 - mantissa;
  const leastNormal = 2 ** (1 - bias);
  const perSubnormal = 2 ** (bias + mantissa - 1);
  return (value) => {
    single[0] = value;
    const sign = (word[0] >>> 31) << (exponent + mantissa);
    if (Math.abs(value) < leastNormal) return sign | (Math.abs(value) * perSubnormal + ROUNDER - ROUNDER);
    const bits = word[0] & 0x7fffffff;
    const rounded = (bits + (1 << (dropped - 1)) - 1 + ((bits >> dropped) & 1)) >> dropped;
    return sign | (rounded - ((127 - bias) << mantissa));
  };
}

/** Collects the arrays and tables that the text names. The result's array is `out`. */
export class Source {
  readonly scope: Record<string, unknown> = {};

  name(thing: unknown): string {
    const name =
      Object.keys(this.scope).find((key) => this.scope[key] === thing) ?? `v${Object.keys(this.scope).length}`;
    this.scope[name] = thing;
    return name;
  }

  read({ data, dtype }: Value, index: string): string {
    const entry = `${this.name(data)}[${index}]`;
    const values = codebookOf(dtype)?.values;
    return values ? `${this.name(values)}[${entry}]` : entry;
  }

  write({ dtype }: Value, index: string, number: string): string {
    const encode = encoderOf(dtype);
    const entry = dtype.endsWith("int64") ? `BigInt(${number})` : number;
    return `out[${index}] = ${encode ? `${this.name(encode)}(${number})` : entry};`;
  }
}

/** Nested loops over `shape`, with the counters i0, i1 and so on. `hoisted(axis)` runs at the top of each. */
export function nest(shape: number[], body: string, hoisted: (axis: number) => string = () => ""): string {
  const loops = shape.map(
    (extent, axis) => `for (let i${axis} = 0; i${axis} < ${extent}; i${axis}++) { ${hoisted(axis)}`,
  );
  return `${hoisted(-1)} ${loops.join("\n")} ${body} ${"}".repeat(shape.length)}`;
}

/** A value's strides when it is broadcast to `shape`. */
export function stridesIn(shape: number[], value: Value): number[] {
  const own = stridesOf(value).map((stride, axis) => (value.shape[axis] > 1 ? stride : 0));
  return [...shape.slice(own.length).fill(0), ...own];
}

export const indexOf = (strides: number[], offset = 0): string =>
  [offset, ...strides.flatMap((stride, axis) => (stride ? [`i${axis} * ${stride}`] : []))].join(" + ");

/** Joins the neighbouring axes that every operand walks as one, and drops those of length 1. */
export function merged(shape: number[], strides: number[][]): { shape: number[]; strides: number[][] } {
  const result = { shape: [] as number[], strides: strides.map((): number[] => []) };
  for (const [axis, extent] of shape.entries()) {
    if (extent === 1) continue;
    const joins = strides.every((own, i) => result.strides[i].at(-1) === own[axis] * extent);
    result.shape.push(extent * ((joins && result.shape.pop()) || 1));
    for (const [i, own] of strides.entries()) result.strides[i].splice(joins ? -1 : Infinity, 1, own[axis]);
  }
  return result;
}
