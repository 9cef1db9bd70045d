import { BY_NAME, type ElementType, UINT8 } from "../tensors/dtypes.js";
import { refuse, show } from "../tensors/errors.js";
import { sameNumbers } from "../tensors/operand.js";
import type { Compressed, Tensor } from "../tensors/types.js";
import {
  blockFault,
  byteCount,
  byteShape,
  DESCRIPTION_KEY,
  FORMAT_NAMES,
  hasWholeBytes,
  LENGTH_BYTES,
  MAX_HEADER_BYTES,
  METADATA_KEY,
  VERSION,
} from "./format.js";

/**
 * The contents of a safetensors file.
 *
 * @example
 * const { tensors, metadata }: Safetensors = fromSafetensors(bytes);
 */
export interface Safetensors {
  tensors: Record<string, Tensor | Compressed>;
  metadata: Record<string, string>;
}

/** As in NumPy and PyTorch. */
const MAX_RANK = 64;

type Fields = Record<string, unknown>;

/** A tensor of the file, and its bytes' place after the header. */
interface Entry {
  type: ElementType;
  shape: number[];
  readonly start: number;
  readonly end: number;
}

/**
 * Opens a safetensors file. Each tensor that is aligned shares the memory of `bytes`; any other is a copy.
 *
 * @example
 * const { tensors } = fromSafetensors(await readFile("model.safetensors"));
 */
export function fromSafetensors(bytes: ArrayBufferView | ArrayBufferLike): Safetensors {
  const [{ [METADATA_KEY]: givenMetadata, ...header }, body] = split(bytesOf(bytes));
  const entries = new Map(Object.entries(header).map(([name, fields]) => [name, readEntry(name, fields)]));
  checkCoverage(entries, body.length);

  const { [DESCRIPTION_KEY]: text, ...metadata } = readMetadata(givenMetadata);
  const description = readDescription(text);
  for (const [name, fields] of Object.entries(description.tensors)) redescribe(name, entries.get(name), fields);
  const tensors = new Map(Array.from(entries, ([name, entry]) => [name, tensorOf(entry, body)]));
  return { tensors: Object.fromEntries(joinCompressed(tensors, description.compressed)), metadata };
}

function fail(reason: string): never {
  return refuse("fromSafetensors", reason);
}

function expected(name: string, value: unknown, expectation: string): never {
  return fail(`${name} is ${show(value)}; expected ${expectation}`);
}

function bytesOf(source: unknown): Uint8Array {
  const isView = ArrayBuffer.isView(source);
  const buffer = (isView ? source.buffer : source) as ArrayBufferLike;
  if (!/^of type (Shared)?ArrayBuffer$/.test(show(buffer))) expected("bytes", source, "a Uint8Array or an ArrayBuffer");
  if (buffer.byteLength === 0) return new Uint8Array();
  return isView ? new Uint8Array(buffer, source.byteOffset, source.byteLength) : new Uint8Array(buffer);
}

/** The header, and the bytes after it. */
function split(file: Uint8Array): [Fields, Uint8Array] {
  if (file.length < LENGTH_BYTES) fail(`the file is truncated: it has only ${file.length} bytes`);
  const length = new DataView(file.buffer, file.byteOffset).getBigUint64(0, true);
  if (length > MAX_HEADER_BYTES) fail(`this is no safetensors file: its header claims ${length} bytes`);
  const end = LENGTH_BYTES + Number(length);
  if (end > file.length) fail(`the file is truncated: it has ${file.length} bytes, and its header ends at ${end}`);
  // Browsers decode no shared memory, hence the copy.
  const decode = () => new TextDecoder("utf-8", { fatal: true }).decode(file.slice(LENGTH_BYTES, end));
  return [parse("the header", decode), file.subarray(end)];
}

function parse(name: string, text: () => string): Fields {
  let value: unknown;
  try {
    value = JSON.parse(text());
  } catch (error) {
    fail(`${name} is not JSON: ${(error as Error).message}`);
  }
  return fieldsOf(name, value);
}

function fieldsOf(name: string, value: unknown): Fields {
  return Object(value) === value && !Array.isArray(value) ? (value as Fields) : expected(name, value, "an object");
}

function sizesOf(name: string, value: unknown): number[] {
  if (!Array.isArray(value) || value.length > MAX_RANK) expected(name, value, `a list of at most ${MAX_RANK} sizes`);
  for (const item of value) {
    if (!Number.isSafeInteger(item) || item < 0) expected(`an entry of ${name}`, item, "a size");
  }
  return value;
}

function readEntry(name: string, value: unknown): Entry {
  const tensor = `tensor ${show(name)}`;
  const { dtype, shape: dims, data_offsets: offsets } = fieldsOf(tensor, value);
  const type =
    BY_NAME.get(Object.entries(FORMAT_NAMES).find(([, formatName]) => formatName === dtype)?.[0]) ??
    expected(`the dtype of ${tensor}`, dtype, `one of ${Object.values(FORMAT_NAMES).join(", ")}`);
  const shape = sizesOf(`the shape of ${tensor}`, dims);
  if (!hasWholeBytes(type, shape)) fail(`${tensor} has ${dtype} rows that end in the middle of a byte`);
  const [start, end, extra] = sizesOf(`the data_offsets of ${tensor}`, offsets);
  const size = byteCount(type, shape);
  if (start === undefined || end !== start + size || extra !== undefined) {
    fail(`${tensor} has data_offsets [${offsets}]; expected two, ${size} bytes apart, for ${dtype} [${shape}]`);
  }
  return { type, shape, start, end };
}

/** Every byte after the header belongs to exactly one tensor. */
function checkCoverage(entries: Map<string, Entry>, length: number): void {
  let covered = 0;
  for (const [name, { start, end }] of [...entries].sort(([, a], [, b]) => a.start - b.start || a.end - b.end)) {
    if (start !== covered) fail(`tensor ${show(name)} starts at ${start}; expected ${covered}, with no gap or overlap`);
    covered = end;
  }
  if (covered > length) fail(`the file is truncated: its tensors take ${covered} bytes, and it has ${length}`);
  if (covered < length) fail(`the file has ${length - covered} bytes after its last tensor`);
}

function readMetadata(value: unknown): Record<string, string> {
  const metadata = fieldsOf("the metadata", value ?? {});
  for (const [key, text] of Object.entries(metadata)) {
    if (typeof text !== "string") expected(`metadata ${show(key)}`, text, "a string");
  }
  return metadata as Record<string, string>;
}

function readDescription(text: string | undefined): Record<"tensors" | "compressed", Fields> {
  if (text === undefined) return { tensors: {}, compressed: {} };
  const name = `metadata ${show(DESCRIPTION_KEY)}`;
  const { version, tensors, compressed } = parse(name, () => text);
  if (version !== VERSION) expected(`the version of ${name}`, version, `${VERSION}. A later laneops may open it`);
  return {
    tensors: fieldsOf(`"tensors" in ${name}`, tensors),
    compressed: fieldsOf(`"compressed" in ${name}`, compressed),
  };
}

/** Gives bytes their true dtype and shape. */
function redescribe(name: string, entry: Entry | undefined, value: unknown): void {
  const subject = `the description of ${show(name)}`;
  const { dtype, shape: dims } = fieldsOf(subject, value);
  const type = BY_NAME.get(dtype) ?? expected(`the dtype in ${subject}`, dtype, "one of laneops");
  const shape = sizesOf(`the shape in ${subject}`, dims);
  const stored = byteShape(type, shape);
  if (entry?.type !== UINT8 || !sameNumbers(entry.shape, stored)) {
    fail(`${subject} needs a tensor U8 [${stored}] of that name, which the file lacks`);
  }
  entry.type = type;
  entry.shape = shape;
}

function tensorOf({ type, shape, start, end }: Entry, body: Uint8Array): Tensor {
  const itemSize = type.array.BYTES_PER_ELEMENT;
  const bytes = (body.byteOffset + start) % itemSize === 0 ? body.subarray(start, end) : body.slice(start, end);
  const data = new type.array(bytes.buffer, bytes.byteOffset, bytes.length / itemSize);
  return { data, shape, dtype: type.name } as Tensor;
}

/** Puts each compressed tensor in the place of its parts. */
function joinCompressed(tensors: Map<string, Tensor>, described: Fields): [string, Tensor | Compressed][] {
  const wholes = new Map<string, [string, Compressed] | undefined>();
  for (const [name, value] of Object.entries(described)) {
    const subject = `compressed tensor ${show(name)}`;
    const { blockSize, zeroPoints } = fieldsOf(subject, value);
    if (tensors.has(name)) fail(`${subject} has the name of another tensor`);
    const take = (part: string) => {
      wholes.set(`${name}.${part}`, undefined);
      return tensors.get(`${name}.${part}`) ?? fail(`${subject} lacks its ${part}`);
    };
    const parts = {
      codes: take("codes"),
      scales: take("scales"),
      ...(zeroPoints ? { zeroPoints: take("zeroPoints") } : {}),
    };
    const fault = blockFault(blockSize, parts.codes, parts.scales, parts.zeroPoints);
    if (fault) fail(`${subject} ${fault}`);
    wholes.set(`${name}.codes`, [name, { ...parts, blockSize } as Compressed]);
  }
  return [...tensors].map((entry) => (wholes.has(entry[0]) ? wholes.get(entry[0]) : entry)).filter((entry) => !!entry);
}
