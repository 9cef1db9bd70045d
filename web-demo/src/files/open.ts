import { plainOps } from "../engine/instances.ts";
import type { Dataset } from "../tensors/real.ts";
import { showShape } from "../tensors/shape.ts";
import { readCsv } from "./csv.ts";
import { LARGEST_FILE_MB } from "./limit.ts";
import { readNpy } from "./npy.ts";
import { readPicture } from "./picture.ts";

export interface Opened extends Dataset {
  /** What was done to the file on the way in. */
  notes: string[];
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

export async function open(file: File): Promise<Opened> {
  if (file.size > LARGEST_FILE_MB * 1e6) {
    throw new Error(
      `it is ${(Math.ceil(file.size / 1e5) / 10).toFixed(1)} MB, and the playground takes up to ${LARGEST_FILE_MB} MB.`,
    );
  }
  if (file.type.startsWith("image/")) return { ...(await readPicture(await plainOps(), file)), isPicture: true };
  if (!/\.npy$/i.test(file.name)) return { ...readCsv(await readText(file)), isPicture: false };

  const tensor = readNpy(await plainOps(), await file.arrayBuffer());
  if (tensor.data.length === 0) throw new Error(`its shape is ${showShape(tensor.shape)}, so it holds no values.`);
  return { tensor, isPicture: false, notes: [] };
}
