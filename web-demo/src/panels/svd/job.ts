import type { Ops } from "laneops";
import { plainOps } from "../../engine/instances.ts";
import { latestOnly } from "../../engine/memo.ts";
import { perform, type Shown } from "../../engine/perform.ts";
import { type Dataset, fromPlanes, type Real, realValues, requireFinite, toPlanes } from "../../tensors/dataset.ts";
import { type HeatMap, heatMap } from "../../tensors/heat-map.ts";
import { sample } from "../../tensors/samples.ts";
import { showShape } from "../../tensors/shape.ts";

export interface SvdView {
  original: HeatMap;
  rebuilt: HeatMap;
  rank: number;
  /** The singular values of the matrix, or of each colour. */
  spectra: number[][];
  /** ‖A − rebuilt‖ / ‖A‖, in the Frobenius norm. */
  error: number;
  /** The numbers in the kept factors, as a share of those in A. */
  share: number;
}

interface Inputs {
  chip: string;
  source: Dataset | "sunset" | "mosaic";
  rank: number;
}

/** A picture is a batch of three matrices. */
function matricesOf(ops: Ops, data: Dataset): Real {
  if (data.isPicture) return toPlanes(ops, data.tensor as Real);
  const a = realValues(ops, data);
  if (a.shape.length !== 2)
    throw new Error(`This panel shows a picture or one matrix, but your data has shape ${showShape(a.shape)}.`);
  requireFinite(a);
  return a;
}

const decomposition = latestOnly<ReturnType<typeof perform>>();

export async function svd({ chip, source, rank: wanted }: Inputs): Promise<Shown<SvdView>> {
  const ops = await plainOps();
  const data = typeof source === "string" ? sample(source) : source;
  const a = matricesOf(ops, data);
  const { report, outputs } = await decomposition([data.id, chip].join(), () =>
    perform(chip, { operator: "svd", inputs: { a } }),
  );
  if (!outputs) return { report };

  const [rows, columns] = a.shape.slice(-2);
  const rank = Math.min(wanted, rows, columns);
  const kept = (factor: string, axis: number) => ops.copy(ops.slice(outputs[factor], { axis, end: rank })) as Real;
  const [u, s, vh] = [kept("u", -1), kept("s", -1), kept("vh", -2)];
  const product = ops.matmul(u, ops.mul(ops.reshape(s, [...s.shape, 1]), vh)) as Real;
  const rebuilt = data.isPicture ? fromPlanes(ops, product) : product;
  const view = {
    original: heatMap(ops, data.tensor, data.isPicture),
    rebuilt: heatMap(ops, rebuilt, data.isPicture),
    rank,
    spectra: ops.toArray<number[][]>(ops.reshape(outputs.s, [-1, Math.min(rows, columns)])),
    error: ops.toArray<number>(ops.norm(ops.sub(a, product))) / (ops.toArray<number>(ops.norm(a)) || 1),
    share: (rank * (rows + columns + 1)) / (rows * columns),
  };
  return { report, view, downloads: { [`rank-${rank}`]: rebuilt, ...outputs } };
}
