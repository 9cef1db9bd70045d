import type { Input } from "laneops";
import { plainOps } from "../../engine/instances.ts";
import { perform, type Shown } from "../../engine/perform.ts";
import type { Settings } from "../../state/settings.ts";
import { narrow } from "../../tensors/narrow.ts";
import { type Palette, paint, signed } from "../../tensors/raster.ts";
import { type Dataset, largestFinite } from "../../tensors/real.ts";
import { featureMaps } from "../../tensors/samples.ts";
import { asMatrix, count } from "../../tensors/shape.ts";

export interface PoolView {
  shapes: [input: number[], output: number[]];
  channels: { name: string; image: ImageData; mean: number; swatch: ImageData }[];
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

/** The data as (N, C, …). A picture needs no copy for that: strides put its colours first. */
function channelsFirst({ tensor, isPicture }: Dataset): Input {
  const { shape } = tensor;
  if (isPicture) return { ...tensor, shape: [1, 3, shape[0], shape[1]], strides: [0, 1, 3 * shape[1], 3] };
  return { ...tensor, shape: [1, 1, 1, 1].slice(shape.length).concat(shape) };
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
  const x = narrow(ops, data ? channelsFirst(data) : featureMaps(channels, side), dtype);
  const { report, outputs } = await perform(chip, { operator: "globalAveragePool", inputs: { x } });
  if (!outputs) return { report };

  const [values, means] = [x, outputs.out].map((tensor) => ops.cast(tensor, "float64").data);
  const area = count(x.shape.slice(2));
  const heat = signed(largestFinite(values));
  const shown = Array.from(means.subarray(0, Math.min(x.shape[1], MOST_CHANNELS_SHOWN)), (mean, channel) => {
    const palette = data?.isPicture ? onlyColour(channel) : heat;
    return {
      name: data?.isPicture ? COLOURS[channel] : `Channel ${channel}`,
      image: paint(...asMatrix(x.shape.slice(2)), (i) => palette(values[channel * area + i])),
      mean,
      swatch: paint(1, 3, () => palette(mean)),
    };
  });
  return { report, view: { shapes: [x.shape, outputs.out.shape], channels: shown }, downloads: outputs };
}
