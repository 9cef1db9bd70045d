import type { Input, Ops } from "laneops";
import { plainOps } from "../../engine/instances.ts";
import { perform, type Shown } from "../../engine/perform.ts";
import type { Settings } from "../../state/settings.ts";
import { type Dataset, narrow, type Real, realValues } from "../../tensors/dataset.ts";
import { type HeatMap, heatMap } from "../../tensors/heat-map.ts";
import { noise } from "../../tensors/samples.ts";
import { showShape } from "../../tensors/shape.ts";
import { type Accuracy, accuracyOf } from "./accuracy.ts";
import { readCell } from "./cells.ts";

export interface QrView {
  a: HeatMap;
  q?: HeatMap;
  r: HeatMap;
  permutation?: number[];
  accuracy?: Accuracy;
}

interface Inputs {
  chip: string;
  /** The visitor's data, typed cells, or the size of a random matrix. */
  source: Dataset | string[][] | number;
  dtype: Settings["qrDtype"];
  mode: Settings["qrMode"];
  pivoting: boolean;
  positive: boolean;
}

const MOST_ROWS_OF_COMPLETE_Q = 4096;

function numberIn(text: string, row: number, column: number): number {
  const { value, problem } = readCell(text);
  if (problem) throw new Error(`Row ${row + 1}, column ${column + 1} ${problem}.`);
  return value;
}

function matrixOf(ops: Ops, source: Inputs["source"]): Input {
  if (typeof source === "number") return noise([source, source]);
  if (Array.isArray(source))
    return source.map((cells, row) => cells.map((text, column) => numberIn(text, row, column)));
  const tensor = realValues(ops, source);
  if (source.isPicture) return ops.mean(tensor, { axis: 2 });
  if (tensor.shape.length !== 2)
    throw new Error(`This panel shows one matrix, but your data has shape ${showShape(tensor.shape)}.`);
  return tensor;
}

export async function qr({ chip, source, dtype, ...options }: Inputs): Promise<Shown<QrView>> {
  const ops = await plainOps();
  const input = narrow(ops, matrixOf(ops, source), dtype);
  const [rows] = input.shape;
  if (options.mode === "complete" && rows > MOST_ROWS_OF_COMPLETE_Q) {
    throw new Error(
      `A complete Q would be ${rows} × ${rows}. Above ${MOST_ROWS_OF_COMPLETE_Q} rows, use the reduced mode.`,
    );
  }
  const { report, outputs } = await perform(chip, { operator: "qr", inputs: { a: input }, options });
  if (!outputs) return { report };

  const [a, q, r] = [input, outputs.q, outputs.r].map((tensor) => tensor && ops.cast(tensor, "float64")) as [
    Real,
    Real | undefined,
    Real,
  ];
  const permutation = outputs.permutation && Array.from(outputs.permutation.data as Int32Array);
  const isPicture = typeof source === "object" && "isPicture" in source && source.isPicture;
  const grey = isPicture && ops.expand(ops.reshape(a, [...a.shape, 1]), [-1, -1, 3]);
  const view = {
    a: heatMap(ops, grey || a, isPicture),
    q: q && heatMap(ops, q),
    r: heatMap(ops, r),
    permutation,
    accuracy: q && accuracyOf(a, q, r, permutation),
  };
  return { report, view, downloads: outputs };
}
