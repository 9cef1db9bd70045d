import type { Compressed, Ops, Tensor } from "laneops";
import type { Call, Outputs } from "../../engine/call.ts";
import { plainOps } from "../../engine/instances.ts";
import { latestOnly } from "../../engine/memo.ts";
import { attempt, perform, type Refusal, type Shown } from "../../engine/perform.ts";
import { CODE_DTYPES, isPacked, SCALINGS, type Settings } from "../../state/settings.ts";
import {
  type Dataset,
  fromPlanes,
  largestFinite,
  narrow,
  type Real,
  realValues,
  toPlanes,
} from "../../tensors/dataset.ts";
import { glowing, paint, paintPicture, type Raster, signed } from "../../tensors/raster.ts";
import { sample } from "../../tensors/samples.ts";
import { asMatrix, storedBytes } from "../../tensors/shape.ts";
import { type Bin, histogram, type Loss, measure } from "./loss.ts";

type CodeDType = Settings["quantizeDtype"];
type Scaling = Settings["quantizeScales"];

export type Format = { dtype: CodeDType } & (
  | { refusal: Refusal }
  | { refusal?: never; loss: Partial<Record<Scaling, Loss>>; bytes: number; errors: Raster }
);

export interface QuantizeView {
  before: { dtype: string; shape: number[]; bytes: number; raster: Raster };
  formats: Format[];
  /** Absent if the chip refuses the chosen format. */
  after?: { dtype: CodeDType; bytes: number; loss: Loss; raster: Raster; bins: Bin[] };
}

interface Inputs {
  chip: string;
  source: Dataset | "sunset" | "weights";
  dtype: CodeDType;
  scaling: Scaling;
  blockSize: number;
}

/** The data with its channels first: as it is, and in the float32 that is quantized. */
interface Source {
  exact: Tensor<"float64">;
  x: Tensor<"float32">;
  isPicture: boolean;
}

/** The error that is drawn brightest, as a share of the largest value. */
const BRIGHTEST_ERROR = 1 / 8;

function sourceOf(ops: Ops, data: Dataset): Source {
  const values = realValues(ops, data);
  const exact = data.isPicture ? toPlanes(ops, values) : values;
  if (exact.shape.length === 0) exact.shape = [1];
  return { exact, x: narrow(ops, exact, "float32"), isPicture: data.isPicture };
}

function blockOf(shape: number[], scaling: Scaling, blockSize: number): number[] {
  return { tensor: shape, channel: shape.with(0, 1), block: [blockSize] }[scaling];
}

/** CANN's quantize, which a chip may refuse, has 8-bit codes and no blocks. The rest is laneops' own compress. */
function callFor({ x }: Source, { dtype, scaling, blockSize }: Inputs): Call {
  return scaling === "block" || isPacked(dtype)
    ? { operator: "compress", inputs: { x }, options: { dtype, blockSize: blockOf(x.shape, scaling, blockSize) } }
    : { operator: "quantize", inputs: { x }, options: { dtype, axis: scaling === "channel" ? 0 : undefined } };
}

/** Scales of the rank of the codes broadcast along the right axis in NumPy too. */
function compressedOf({ codes, scales, zeroPoints }: Outputs, { scaling, blockSize }: Inputs): Compressed {
  const perChannel = codes.shape.map((_, axis) => (axis === 0 ? scales.data.length : 1));
  const shape = scaling === "block" ? scales.shape : perChannel;
  return {
    codes,
    scales: { ...scales, shape },
    ...(zeroPoints && { zeroPoints: { ...zeroPoints, shape } }),
    blockSize: scaling === "block" ? blockSize : blockOf(codes.shape, scaling, blockSize),
  };
}

function paintValues(ops: Ops, { exact, isPicture }: Source, values: Real): Raster {
  if (isPicture) return paintPicture(fromPlanes(ops, values));
  const palette = signed(largestFinite(exact.data));
  return paint(...asMatrix(values.shape), (i) => palette(values.data[i]));
}

/** A pixel shows the largest error of its colours. All the maps have one scale, so that they can be compared. */
function paintErrors(ops: Ops, { x, isPicture }: Source, restored: Tensor): Raster {
  const errors = ops.abs(ops.sub(restored as Real, x));
  const { data, shape } = isPicture ? ops.max(errors, { axis: 0 }) : errors;
  const palette = glowing(BRIGHTEST_ERROR * largestFinite(x.data));
  return paint(...asMatrix(shape), (i) => palette(data[i]), isPicture);
}

async function tryFormat(ops: Ops, source: Source, inputs: Inputs): Promise<Format> {
  const { chip, dtype } = inputs;
  const { outputs, refusal } = await attempt(chip, callFor(source, inputs));
  if (refusal) return { dtype, refusal };
  const loss: Partial<Record<Scaling, Loss>> = {};
  for (const scaling of SCALINGS) {
    const trip =
      scaling === inputs.scaling ? { outputs } : await attempt(chip, callFor(source, { ...inputs, scaling }));
    loss[scaling] = trip.outputs && measure(source.exact, trip.outputs.restored as Real);
  }
  const bytes = storedBytes(compressedOf(outputs, inputs));
  return { dtype, loss, bytes, errors: paintErrors(ops, source, outputs.restored) };
}

async function compareFormats(ops: Ops, source: Source, inputs: Inputs): Promise<Format[]> {
  const formats = [];
  for (const dtype of CODE_DTYPES) formats.push(await tryFormat(ops, source, { ...inputs, dtype }));
  return formats;
}

const comparison = latestOnly<Promise<Format[]>>();

export async function quantize(inputs: Inputs): Promise<Shown<QuantizeView>> {
  const { chip, dtype, scaling, blockSize } = inputs;
  const ops = await plainOps();
  const data = typeof inputs.source === "string" ? sample(inputs.source) : inputs.source;
  const source = sourceOf(ops, data);
  const { report, outputs } = await perform(chip, callFor(source, inputs));
  const view: QuantizeView = {
    before: {
      dtype: data.tensor.dtype,
      shape: source.x.shape,
      bytes: storedBytes(data.tensor),
      raster: paintValues(ops, source, source.exact),
    },
    formats: await comparison([data.id, chip, scaling, blockSize].join(), () => compareFormats(ops, source, inputs)),
  };
  if (!outputs) return { report, view };

  const [compressed, restored] = [compressedOf(outputs, inputs), outputs.restored as Real];
  const loss = measure(source.exact, restored);
  view.after = {
    dtype,
    bytes: storedBytes(compressed),
    loss,
    raster: paintValues(ops, source, restored),
    bins: histogram(source.exact, restored, loss.largestError),
  };
  return { report, view, downloads: { [dtype]: compressed, [`${dtype}-restored`]: restored } };
}
