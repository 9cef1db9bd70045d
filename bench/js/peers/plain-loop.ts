// The peer that is no library. Each row gets its own source text, as if written for that shape: the engine sees
// constant bounds and one array type.
import {
  BIT_FIELDS,
  codebookOf,
  type DType,
  isComplex,
  type NumberData,
  partsOf,
  rangeOf,
  STORAGE,
} from "../../problems/dtypes.ts";
import { count, isLinalg, outputsOf, type Row, reducedAxes, storedAs, viewOf } from "../../problems/row.ts";
import { floatZeroPoints, type Peer } from "../contender.ts";

/** Adding and subtracting this rounds half to even. */
const ROUNDER = 1.5 * 2 ** 52;

/** From a number within the dtype's range to its bits. */
function encoderOf(dtype: DType): ((value: number) => number) | undefined {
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

const read = ({ dtype }: Row, index: string): string => (codebookOf(dtype) ? `values[x[${index}]]` : `x[${index}]`);
const stored = (row: Row, value: string): string => (codebookOf(outputsOf(row)[0].dtype) ? `encode(${value})` : value);

/** Writes `out[o]` from `x[i]`. */
function elementSource(row: Row): string {
  const x = read(row, "i");
  switch (row.op) {
    case "quantize": {
      const to = row.to ?? row.dtype;
      const [least, most] = rangeOf(to);
      const y = `Math.min(${most}, Math.max(${least}, Math.fround(Math.fround(${x} / scale) + zero)))`;
      return `out[o] = ${codebookOf(to) ? `encode(${y})` : `${y} + ${ROUNDER} - ${ROUNDER}`};`;
    }
    case "dequantize":
      return `out[o] = ${stored(row, `(${x} - zero) * scale`)};`;
    case "sqrt":
      if (!isComplex(row.dtype)) return `out[o] = ${codebookOf(row.dtype) ? "roots[x[i]]" : "Math.sqrt(x[i])"};`;
      // Unlike laneops, it does not guard against overflow.
      return `const re = x[2 * i], im = x[2 * i + 1];
        const big = Math.sqrt((Math.sqrt(re * re + im * im) + Math.abs(re)) / 2), small = big ? im / (2 * big) : im;
        out[2 * o] = re >= 0 ? big : Math.abs(small);
        out[2 * o + 1] = re >= 0 ? small : im < 0 ? -big : big;`;
    default:
      return `out[o] = ${row.op === "cast" ? stored(row, x) : "x[i]"};`;
  }
}

/** One loop per axis, or a single loop where that will do. */
function mapSource(row: Row): string {
  const flat = !row.layout && !row.size && row.axis === undefined;
  const shape = flat ? [count(row.shape)] : (row.size ?? row.shape);
  const strides = flat ? [1] : viewOf(row).strides.map((stride, axis) => (row.shape[axis] > 1 ? stride : 0));
  const parameters = (index: string) => `const scale = scales[${index}], zero = zeroPoints[${index}];`;
  const loops = shape.map(
    (extent, axis) => `for (let i${axis} = 0; i${axis} < ${extent}; i${axis}++) {
      ${axis === row.axis ? parameters(`i${axis}`) : ""}`,
  );
  const index = strides.map((stride, axis) => `i${axis} * ${stride}`).join(" + ");
  return `let o = 0; ${row.op.endsWith("quantize") ? parameters("0") : ""}
    ${loops.join("")} const i = ${index}; ${elementSource(row)} o++; ${"}".repeat(shape.length)}`;
}

function reductionSource(row: Row): string {
  const [outer, length, inner] = storedAs(row).shape;
  const largest = row.op === "calibrate";
  const add = (sum: string, index: string) =>
    largest
      ? `{ const size = Math.abs(${read(row, index)}); if (size > ${sum}) ${sum} = size; }`
      : `${sum} += ${read(row, index)};`;
  const finish = (sum: string) => stored(row, `${sum} / ${largest ? 127 : length}`);
  if (inner) {
    return `for (let o = 0, i = 0; o < ${outer}; o++) {
      const sums = new Float64Array(${inner});
      for (let r = 0; r < ${length}; r++) for (let j = 0; j < ${inner}; j++, i++) ${add("sums[j]", "i")}
      for (let j = 0; j < ${inner}; j++) out[o * ${inner} + j] = ${finish("sums[j]")};
    }`;
  }
  return `for (let o = 0, i = 0; o < ${outer}; o++) {
    let a = 0, b = 0, c = 0, d = 0;
    const end = i + ${length};
    for (; i + 3 < end; i += 4) { ${add("a", "i")} ${add("b", "i + 1")} ${add("c", "i + 2")} ${add("d", "i + 3")} }
    for (; i < end; i++) ${add("a", "i")}
    out[o] = ${finish(largest ? "Math.max(a, b, c, d)" : "(a + b + c + d)")};
  }`;
}

/** What the typed arrays' own methods can do. */
function builtInSource({ op, dtype, to = dtype, layout, shape, size }: Row): string | undefined {
  if (layout) return undefined;
  if (op === "copy" || (op === "cast" && !codebookOf(dtype) && !codebookOf(to))) return "out.set(x);";
  if (size?.length !== 2) return undefined;
  const [rows, columns] = size;
  if (shape[0] === 1) {
    // Doubles what is written, up to a block that stays in cache.
    return `out.set(x);
      for (let done = ${columns}, step; done < out.length; done += step) {
        step = Math.min(done, ${columns * Math.ceil(8192 / columns)});
        out.copyWithin(done, 0, step);
      }`;
  }
  if (columns < 64) return undefined;
  return `for (let r = 0; r < ${rows}; r++) out.fill(x[r], r * ${columns}, (r + 1) * ${columns});`;
}

export const plainLoop: Peer = async (problem) => {
  const { row, x, scales } = problem;
  if (isLinalg(row)) return undefined;
  const [{ shape, dtype }] = outputsOf(row);
  const values = codebookOf(row.dtype)?.values;
  const encode = encoderOf(dtype);
  const roots = row.op === "sqrt" && values && encode && Uint16Array.from(values, (value) => encode(Math.sqrt(value)));
  const scope = { x, scales, zeroPoints: floatZeroPoints(problem), values, encode, roots };
  const source = builtInSource(row) ?? (reducedAxes(row) ? reductionSource(row) : mapSource(row));
  const loop: (out: NumberData) => NumberData = new Function(
    ...Object.keys(scope),
    `return (out) => { ${source} return out; };`,
  )(...Object.values(scope));

  const Storage = STORAGE[dtype];
  const length = count(shape) * partsOf(dtype);
  const kept = (new Storage(length) as NumberData).fill(1);
  return { plan: () => loop(kept), call: () => [loop(new Storage(length) as NumberData)], dispose() {} };
};
