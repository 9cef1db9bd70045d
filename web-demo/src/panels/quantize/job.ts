import type { Ops, Tensor } from "laneops";
import type { Call, Outputs } from "../../engine/call.ts";
import { plainOps } from "../../engine/instances.ts";
import { attempt, perform, type Refusal, type Shown } from "../../engine/perform.ts";
import { CODE_DTYPES, type Settings } from "../../state/settings.ts";
import { narrow } from "../../tensors/narrow.ts";
import { glowing, paint, paintDataset } from "../../tensors/raster.ts";
import { type Dataset, largestFinite } from "../../tensors/real.ts";
import { sunset, weights } from "../../tensors/samples.ts";
import { asMatrix } from "../../tensors/shape.ts";
import { type Bin, histogram, type Loss, measure } from "./loss.ts";

type CodeDType = Settings["quantizeDtype"];
type Scales = Settings["quantizeScales"];
type Source = { tensor: Tensor<"float32">; isPicture: boolean };

export type Format = { dtype: CodeDType } & (
  | { refusal: Refusal }
  | { refusal?: never; loss: Record<Scales, Loss>; bytes: number; errors: ImageData }
);

export interface QuantizeView {
  shape: number[];
  bytes: number;
  before: ImageData;
  formats: Format[];
  /** Absent if the chip refuses the chosen format. */
  chosen?: { dtype: CodeDType; bytes: number; largestError: number; after: ImageData; bins: Bin[] };
}

interface Inputs {
  chip: string;
  data: Dataset | undefined;
  sample: Settings["quantizeSample"];
  dtype: CodeDType;
  scales: Scales;
}

let picture: Tensor<"float32"> | undefined;

function sourceOf(ops: Ops, { data, sample }: Inputs): Source {
  if (data) return { tensor: narrow(ops, data.tensor, "float32"), isPicture: data.isPicture };
  if (sample === "weights") return { tensor: weights(), isPicture: false };
  picture ??= sunset();
  return { tensor: picture, isPicture: true };
}

/** A picture's channels are its colours, and any other tensor's lie along its first axis. */
function callFor({ tensor, isPicture }: Source, dtype: CodeDType, scales: Scales): Call & { operator: "quantize" } {
  const axis = scales === "tensor" || tensor.shape.length === 0 ? undefined : isPicture ? 2 : 0;
  return { operator: "quantize", inputs: { x: tensor }, options: { dtype, axis } };
}

function restore(ops: Ops, { out, scales, zeroPoints }: Outputs, axis: number | undefined): Tensor<"float32"> {
  return ops.dequantize(out, { scales, zeroPoints, axis });
}

/** The codes, and the scales and zero points that they are useless without. */
function storedBytes(outputs: Outputs): number {
  return Object.values(outputs).reduce((sum, { data }) => sum + data.byteLength, 0);
}

/** A pixel shows the largest error of its colours. */
function paintErrors({ tensor: { data, shape }, isPicture }: Source, after: Float32Array, limit: number): ImageData {
  const palette = glowing(limit);
  const errorAt = (i: number): number => Math.abs(after[i] - data[i]);
  if (!isPicture) return paint(...asMatrix(shape), (i) => palette(errorAt(i)));
  return paint(shape[0], shape[1], (i) => palette(Math.max(errorAt(3 * i), errorAt(3 * i + 1), errorAt(3 * i + 2))));
}

interface Trip {
  outputs: Outputs;
  axis: number | undefined;
  loss: Loss;
}

async function roundTrip(
  ops: Ops,
  chip: string,
  source: Source,
  dtype: CodeDType,
  scales: Scales,
): Promise<Trip | Refusal> {
  const call = callFor(source, dtype, scales);
  const { axis } = call.options;
  const { outputs, refusal } = await attempt(chip, call);
  return refusal ?? { outputs, axis, loss: measure(source.tensor.data, restore(ops, outputs, axis).data) };
}

async function compareFormats(ops: Ops, { chip, scales }: Inputs, source: Source): Promise<Format[]> {
  const trips = await Promise.all(
    CODE_DTYPES.map(async (dtype) => ({
      dtype,
      tensor: await roundTrip(ops, chip, source, dtype, "tensor"),
      channel: await roundTrip(ops, chip, source, dtype, "channel"),
    })),
  );
  // One colour scale for all the maps, so that they can be compared.
  const limit = Math.max(...trips.map(({ tensor }) => ("loss" in tensor ? tensor.loss.largestError : 0)));
  return trips.map(({ dtype, tensor, channel }) => {
    if ("status" in tensor) return { dtype, refusal: tensor };
    if ("status" in channel) return { dtype, refusal: channel };
    const { outputs, axis } = { tensor, channel }[scales];
    const errors = paintErrors(source, restore(ops, outputs, axis).data, limit);
    return { dtype, bytes: storedBytes(outputs), loss: { tensor: tensor.loss, channel: channel.loss }, errors };
  });
}

export async function quantize(inputs: Inputs): Promise<Shown<QuantizeView>> {
  const ops = await plainOps();
  const source = sourceOf(ops, inputs);
  const { data, shape } = source.tensor;
  const call = callFor(source, inputs.dtype, inputs.scales);
  const { report, outputs } = await perform(inputs.chip, call);
  const formats = await compareFormats(ops, inputs, source);
  const view: QuantizeView = { shape, bytes: data.byteLength, before: paintDataset(source), formats };
  if (!outputs) return { report, view };

  const restored = restore(ops, outputs, call.options.axis);
  const { largestError } = measure(data, restored.data);
  view.chosen = {
    dtype: inputs.dtype,
    bytes: storedBytes(outputs),
    largestError,
    after: paintDataset({ ...source, tensor: restored }, largestFinite(data)),
    bins: histogram(data, restored.data, largestError),
  };
  return { report, view, downloads: { ...outputs, restored } };
}
