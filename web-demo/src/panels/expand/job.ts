import type { Ops, Tensor } from "laneops";
import { plainOps } from "../../engine/instances.ts";
import { perform, type Shown } from "../../engine/perform.ts";
import type { Settings } from "../../state/settings.ts";
import { count, showShape } from "../../tensors/shape.ts";
import { MOST_CELLS, readDimensions } from "./dimensions.ts";

/** A tensor as matrices of its last two axes. */
export interface Sheets {
  shape: number[];
  sheets: number[][][];
}

interface Inputs {
  chip: string;
  shape: string;
  size: string;
  dtype: Settings["expandDtype"];
}

function toSheets(ops: Ops, tensor: Tensor): Sheets {
  const { data, shape } = tensor;
  if (data.length > MOST_CELLS)
    throw new Error(`There is room to draw ${MOST_CELLS} cells, and ${showShape(shape)} has more.`);
  if (data.length === 0) return { shape, sheets: [] };
  const [rows, columns] = [1, 1, ...shape].slice(-2);
  return { shape, sheets: ops.toArray<number[][][]>(ops.reshape(tensor, [-1, rows, columns])) };
}

export async function expand({
  chip,
  shape,
  size,
  dtype,
}: Inputs): Promise<Shown<{ x: Sheets; out: Sheets }> | undefined> {
  const [from, to] = [readDimensions(shape), readDimensions(size)];
  // The panel shows these beside their fields.
  if (from.problem || to.problem) return undefined;

  const ops = await plainOps();
  const counting = Array.from({ length: count(from.dimensions) }, (_, i) => i + 1);
  const x = ops.cast({ data: counting, shape: from.dimensions }, dtype);
  const { report, outputs } = await perform(chip, { operator: "expand", inputs: { x }, size: to.dimensions });
  return { report, view: outputs && { x: toSheets(ops, x), out: toSheets(ops, outputs.out) }, downloads: outputs };
}
