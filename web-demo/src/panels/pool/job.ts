import type { Input, Ops } from "laneops";
import { plainOps } from "../../engine/instances.ts";
import { perform, type Shown } from "../../engine/perform.ts";
import type { Settings } from "../../state/settings.ts";
import { type Dataset, largestFinite, narrow, realValues, toPlanes } from "../../tensors/dataset.ts";
import { type HeatMap, heatMap } from "../../tensors/heat-map.ts";
import { type Palette, paint, type Raster, signed } from "../../tensors/raster.ts";
import { featureMaps } from "../../tensors/samples.ts";
import { asMatrix, count } from "../../tensors/shape.ts";

export interface PoolView {
  shapes: [input: number[], output: number[]];
  /** Of the first item of the batch. */
  channels: { name: string; values: Raster; mean: number; swatch: Raster }[];
  /** A row for each item, if the channels above are not all there is. */
  means?: HeatMap;
}

interface Inputs {
  chip: string;
  data: Dataset | undefined;
  channels: number;
  side: number;
  dtype: Settings["poolDtype"];
}

const MOST_CHANNELS_SHOWN = 12;
const COLOURS = ["Red", "Green", "Blue"];

/** The data as (N, C, …). */
function channelsFirst(ops: Ops, data: Dataset): Input {
  const values = realValues(ops, data);
  const tensor = data.isPicture ? toPlanes(ops, values) : values;
  return ops.reshape(tensor, [1, 1, 1, 1].slice(tensor.shape.length).concat(tensor.shape));
}

function onlyColour(channel: number): Palette {
  return (value) => [
    channel === 0 ? 255 * value : 0,
    channel === 1 ? 255 * value : 0,
    channel === 2 ? 255 * value : 0,
    255,
  ];
}

export async function pool({ chip, data, channels, side, dtype }: Inputs): Promise<Shown<PoolView>> {
  const ops = await plainOps();
  const x = narrow(ops, data ? channelsFirst(ops, data) : featureMaps(channels, side), dtype);
  const { report, outputs } = await perform(chip, { operator: "globalAveragePool", inputs: { x } });
  if (!outputs) return { report };

  const [values, means] = [x, outputs.out].map((tensor) => ops.cast(tensor, "float64").data);
  const area = count(x.shape.slice(2));
  const heat = signed(largestFinite(values));
  const shown = Array.from(means.subarray(0, Math.min(x.shape[1], MOST_CHANNELS_SHOWN)), (mean, channel) => {
    const palette = data?.isPicture ? onlyColour(channel) : heat;
    return {
      name: data?.isPicture ? COLOURS[channel] : `Channel ${channel}`,
      values: paint(...asMatrix(x.shape.slice(2)), (i) => palette(values[channel * area + i]), data?.isPicture),
      mean,
      swatch: paint(1, 3, () => palette(mean)),
    };
  });
  const view: PoolView = { shapes: [x.shape, outputs.out.shape], channels: shown };
  if (shown.length < means.length) view.means = heatMap(ops, { ...outputs.out, shape: x.shape.slice(0, 2) });
  return { report, view, downloads: { means: outputs.out } };
}
