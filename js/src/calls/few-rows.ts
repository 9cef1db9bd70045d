// A plain call copies its inputs into WebAssembly memory. Of a large table, `take` needs only the rows that are named.
import { readTensor } from "../arguments/inputs.js";
import type { Options } from "../arguments/values.js";
import type { Tracing } from "../compile/recorder.js";
import { countOf, denseBytes, type Operand } from "../tensors/operand.js";
import type { Entries, Entry } from "./entries.js";

/** Finding a row takes about as long as copying this many bytes. */
const ROW_COST = 2048;
const LARGE_BYTES = 16 * ROW_COST;

/** `take`'s arguments with just those rows. Undefined if that saves nothing, or if there is a fault for C++ to name. */
function withNamedRows(table: Operand, indices: Operand): unknown[] | undefined {
  const { data, type, shape, offset } = table;
  const [length = 0, ...row] = shape;
  const count = countOf(indices.shape);
  const bytes = denseBytes(table);
  const rowBytes = bytes / length;
  const areIntegers =
    indices.form === "numbers"
      ? indices.type.parts === 1 && indices.type.name !== "bool"
      : /^u?int[^4]/.test(indices.type.name);
  if (!data || table.strides || indices.strides || !areIntegers || (type.bytes < 1 && row.length === 0)) return;
  const start = offset * type.bytes;
  if (count * (rowBytes + ROW_COST) > bytes || start < 0 || start % 1 || start + bytes > data.byteLength) return;

  const rows = new type.array(count * rowBytes * (type.parts / type.bytes));
  const target = new Uint8Array(rows.buffer);
  const places = new Int32Array(count);
  for (let place = 0; place < count; place++) {
    const index = Number(indices.data?.[indices.offset + place]);
    if (!(Number.isInteger(index) && index >= -length && index < length)) return;
    const from = data.byteOffset + start + ((index + length) % length) * rowBytes;
    target.set(new Uint8Array(data.buffer, from, rowBytes), place * rowBytes);
    places[place] = place;
  }
  return [
    { data: rows, shape: [count, ...row], dtype: type.name },
    { data: places, shape: indices.shape },
  ];
}

export function stageOnlyNamedRows(tracing: Tracing, calls: Entries): void {
  const read = tracing.reader("take");
  const take = calls.take as Entry;
  calls.take = (...args) => {
    const [x, indices, options] = args as [Options | undefined, unknown, Options | undefined];
    const data = ArrayBuffer.isView(x) ? x : x?.data;
    if (
      !tracing.recorder &&
      !options?.axis &&
      indices != null &&
      ArrayBuffer.isView(data) &&
      data.byteLength > LARGE_BYTES
    ) {
      const narrowed = withNamedRows(readTensor(read, x, "x"), readTensor(read, indices, "indices"));
      if (narrowed) args.splice(0, 2, ...narrowed);
    }
    return take(...args);
  };
}
