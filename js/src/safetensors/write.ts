import type { NumbersRule } from "../arguments/hooks.js";
import { isCompressed, Opaque, readTensor } from "../arguments/inputs.js";
import { Values } from "../arguments/values.js";
import { PARAMETER_NUMBERS } from "../operators/quantization-hooks.js";
import { OUT_OF_MEMORY, show } from "../tensors/errors.js";
import { denseBytes, type Operand } from "../tensors/operand.js";
import type { CompressedInput, Input, Resident } from "../tensors/types.js";
import {
  blockFault,
  byteShape,
  DESCRIPTION_KEY,
  type Description,
  FORMAT_NAMES,
  hasWholeBytes,
  LENGTH_BYTES,
  MAX_HEADER_BYTES,
  METADATA_KEY,
  VERSION,
} from "./format.js";
import { gather, layoutFault } from "./gather.js";

/** The data starts at a multiple of this, so that a reader can view every tensor in place. */
const ALIGNMENT = 8;

const read = /* @__PURE__ */ new Values("toSafetensors");

/**
 * A safetensors file of the given tensors and compressed tensors. `fromSafetensors` gives them back, bit for bit.
 *
 * @example
 * await writeFile("index.safetensors", toSafetensors({ index, ids }, { model: "mini-lm" }));
 */
export function toSafetensors(
  tensors: Readonly<Record<string, Input | CompressedInput>>,
  metadata?: Readonly<Record<string, string>>,
): Uint8Array<ArrayBuffer> {
  const [operands, compressed] = flatten(tensors);
  // The widest come first, which leaves each one aligned without gaps.
  const starts = new Map<Operand, number>();
  let length = 0;
  for (const operand of [...operands.values()].sort((a, b) => b.type.bits - a.type.bits)) {
    starts.set(operand, length);
    length += denseBytes(operand);
  }

  const header = encodeHeader(operands, starts, compressed, metadata);
  const bodyStart = LENGTH_BYTES + Math.ceil(header.length / ALIGNMENT) * ALIGNMENT;
  const file = allocate(bodyStart + length).fill(" ".charCodeAt(0), LENGTH_BYTES, bodyStart);
  new DataView(file.buffer).setBigUint64(0, BigInt(bodyStart - LENGTH_BYTES), true);
  file.set(header, LENGTH_BYTES);
  for (const [operand, start] of starts) gather(operand, file.subarray(bodyStart + start));
  return file;
}

/** The file's tensors by name, and which of them are the parts of compressed tensors. */
function flatten(tensors: object): [Map<string, Operand>, Description["compressed"]] {
  const operands = new Map<string, Operand>();
  const add = (name: string, value: unknown, rule?: NumbersRule) => {
    if (operands.has(name) || name === METADATA_KEY) refuseName(name);
    const plain = value instanceof Opaque ? ((value as Partial<Resident>).read?.() ?? value) : value;
    const given = readTensor(read, plain, name);
    const operand = rule && given.form === "numbers" ? rule(given) : given;
    const fault = layoutFault(operand);
    if (fault) read.refuse(`${name} ${fault}`);
    operands.set(name, operand);
    return operand;
  };
  const compressed: [string, Description["compressed"][string]][] = [];
  for (const [name, value] of entriesOf("tensors", tensors)) {
    if (!isCompressed(value)) {
      add(name, value);
      continue;
    }
    const zeroPoints = value.zeroPoints != null;
    const blockSize =
      typeof value.blockSize === "object"
        ? read.integers(value.blockSize, `${name}.blockSize`)
        : read.integer(value.blockSize, `${name}.blockSize`);
    const fault = blockFault(
      blockSize,
      add(`${name}.codes`, value.codes),
      add(`${name}.scales`, value.scales, PARAMETER_NUMBERS.scales),
      zeroPoints ? add(`${name}.zeroPoints`, value.zeroPoints, PARAMETER_NUMBERS.zeroPoints) : undefined,
    );
    if (fault) read.refuse(`${name} ${fault}`);
    compressed.push([name, { blockSize, zeroPoints }]);
  }
  for (const [name] of compressed) if (operands.has(name)) refuseName(name);
  return [operands, Object.fromEntries(compressed)];
}

function refuseName(name: string): never {
  return read.refuse(`the name ${show(name)} is taken`);
}

/** Of a plain object only: a Map or a tensor would be written as something else than was meant. */
function entriesOf(name: string, record: unknown): [string, unknown][] {
  if (show(record) !== "of type Object") read.expected(name, record, "an object with a value for each name");
  return Object.entries(record as object).filter(([, value]) => value !== undefined);
}

function encodeHeader(
  operands: Map<string, Operand>,
  starts: Map<Operand, number>,
  compressed: Description["compressed"],
  metadata: unknown,
): Uint8Array {
  const described: [string, Description["tensors"][string]][] = [];
  const entries = Array.from(operands, ([name, operand]): [string, object] => {
    const { type, shape } = operand;
    const dtype = hasWholeBytes(type, shape) ? FORMAT_NAMES[type.name] : undefined;
    if (!dtype) described.push([name, { dtype: type.name, shape }]);
    const start = starts.get(operand) as number;
    const offsets = [start, start + denseBytes(operand)];
    return [name, { dtype: dtype ?? "U8", shape: dtype ? shape : byteShape(type, shape), data_offsets: offsets }];
  });

  const texts = entriesOf("metadata", metadata ?? {});
  for (const [key, text] of texts) {
    if (key === DESCRIPTION_KEY) refuseName(key);
    if (typeof text !== "string") read.expected(`metadata ${show(key)}`, text, "a string");
  }
  if (described.length + Object.keys(compressed).length > 0) {
    const description: Description = { version: VERSION, tensors: Object.fromEntries(described), compressed };
    texts.push([DESCRIPTION_KEY, JSON.stringify(description)]);
  }
  if (texts.length > 0) entries.unshift([METADATA_KEY, Object.fromEntries(texts)]);

  const header = new TextEncoder().encode(JSON.stringify(Object.fromEntries(entries)));
  if (header.length > MAX_HEADER_BYTES) read.refuse(`the header takes ${header.length} bytes, too many for the format`);
  return header;
}

function allocate(length: number): Uint8Array<ArrayBuffer> {
  try {
    return new Uint8Array(length);
  } catch {
    return read.refuse(`JavaScript has no memory for a file of ${length} bytes`, OUT_OF_MEMORY);
  }
}
