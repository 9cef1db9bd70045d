import type { Input, Ops, Tensor } from "laneops";
import { plainOps } from "../engine/instances.ts";
import { type HeatMap, heatMap } from "../tensors/heat-map.ts";
import { showShape } from "../tensors/shape.ts";
import { readNpy } from "./npy.ts";
import { readPicture } from "./picture.ts";
import { type Choices, LARGEST_FILE_MB, type Progress, type Reading } from "./reading.ts";
import { readSafetensors } from "./safetensors.ts";
import { readTable } from "./table/read.ts";

export interface Opened extends Reading {
  /** A look at data that is no table. */
  glimpse?: HeatMap;
}

/** Unlike `Blob.text`, FileReader honours the byte order mark of a spreadsheet's "Unicode text". */
function readText(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(reader.error?.message));
    reader.readAsText(file);
  });
}

function readNestedList(ops: Ops, text: string): Tensor {
  try {
    return ops.cast(JSON.parse(text) as Input, "float64");
  } catch (error) {
    throw new Error(`a list in brackets must be JSON, with rows of equal length. ${(error as Error).message}`);
  }
}

function whole(tensor: Tensor): Reading {
  if (tensor.data.length === 0) throw new Error(`its shape is ${showShape(tensor.shape)}, so it holds no values.`);
  return { data: { tensor, isPicture: false }, notes: [] };
}

async function read(ops: Ops, file: File, choices: Choices, progress: Progress): Promise<Reading> {
  if (/\.npz$/i.test(file.name))
    throw new Error('a .npz file is an archive of arrays. Save one of them, as in np.save("x.npy", archive["x"]).');
  if (/\.npy$/i.test(file.name)) return whole(readNpy(ops, await file.arrayBuffer()));
  if (/\.safetensors$/i.test(file.name)) return readSafetensors(ops, await file.arrayBuffer(), choices.tensor);
  if (file.type.startsWith("image/")) return readPicture(ops, file, progress);

  const text = await readText(file);
  if (text.includes("\0"))
    throw new Error("it is not text. Save a spreadsheet as CSV, or copy its cells and paste them here.");
  if (!/\d|nan|inf/i.test(text)) throw new Error("it holds no numbers.");
  return /^\s*\[[\s[]*[-.\d]/.test(text) ? whole(readNestedList(ops, text)) : readTable(text, choices, progress);
}

export async function open(file: File, choices: Choices, progress: Progress): Promise<Opened> {
  if (file.size > LARGEST_FILE_MB * 1e6) {
    const size = (Math.ceil(file.size / 1e5) / 10).toFixed(1);
    throw new Error(`it is ${size} MB, and the playground takes up to ${LARGEST_FILE_MB} MB.`);
  }
  const ops = await plainOps();
  const reading = await read(ops, file, choices, progress);
  const { data, table } = reading;
  return { ...reading, glimpse: data && !table ? heatMap(ops, data.tensor, data.isPicture) : undefined };
}
