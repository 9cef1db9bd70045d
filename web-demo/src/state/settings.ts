// Everything that a visitor can set, with its default and the values that a link may give it.
import { signal } from "@preact/signals";
import * as v from "valibot";
import { MOST_CELLS_ACROSS } from "../tensors/raster.ts";

export const PANELS = ["quantize", "qr", "fit", "pool", "expand", "sqrt", "race", "console"] as const;
export const CHIPS = ["generic", "Ascend910A", "Ascend310P3", "Ascend910B2", "Ascend950PR_9599"] as const;
export const CODE_DTYPES = ["int8", "uint8", "float8_e4m3fn", "float8_e5m2", "hifloat8"] as const;
export const FLOAT_DTYPES = ["float64", "float32", "float16", "bfloat16"] as const;
export const COMPLEX_DTYPES = ["complex64", "complex128"] as const;
export const QR_MODES = ["reduced", "complete", "r"] as const;
export const MOST_POINTS = 40;
export const PLANE_RADIUS = 4;

export const RANGES = {
  qrSize: [2, 1024],
  fitDegree: [0, 9],
  poolChannels: [1, 12],
  poolSide: [1, 64],
} as const;

const between = (least: number, most: number) => v.pipe(v.number(), v.minValue(least), v.maxValue(most));
const whole = ([least, most]: readonly [number, number]) => v.pipe(between(least, most), v.integer());
const point = (radius: number) => v.tuple([between(-radius, radius), between(-radius, radius)]);
const list = <Item extends v.GenericSchema>(item: Item, most: number) =>
  v.pipe(v.array(item), v.minLength(1), v.maxLength(most));
const field = v.pipe(v.string(), v.maxLength(40));
const grid = v.pipe(
  list(list(field, MOST_CELLS_ACROSS), MOST_CELLS_ACROSS),
  v.check((rows) => rows.every((row) => row.length === rows[0].length)),
);

export const SCHEMA = v.object({
  panel: v.optional(v.picklist(PANELS), "quantize"),
  chip: v.optional(v.picklist(CHIPS), "generic"),
  language: v.optional(v.picklist(["javascript", "c"]), "javascript"),

  quantizeSample: v.optional(v.picklist(["picture", "weights"]), "picture"),
  quantizeDtype: v.optional(v.picklist(CODE_DTYPES), "float8_e4m3fn"),
  quantizeScales: v.optional(v.picklist(["tensor", "channel"]), "tensor"),

  qrSample: v.optional(v.picklist(["edited", "random"]), "edited"),
  qrCells: v.optional(grid, [
    ["12", "-51", "4"],
    ["6", "167", "-68"],
    ["-4", "24", "-41"],
  ]),
  qrSize: v.optional(whole(RANGES.qrSize), 64),
  qrDtype: v.optional(v.picklist(FLOAT_DTYPES), "float64"),
  qrMode: v.optional(v.picklist(QR_MODES), "reduced"),
  qrPivoting: v.optional(v.boolean(), false),
  qrPositive: v.optional(v.boolean(), false),

  fitPoints: v.optional(list(point(1), MOST_POINTS), [
    [-0.9, -0.7],
    [-0.7, 0.05],
    [-0.45, 0.5],
    [-0.2, 0.25],
    [0.05, 0.05],
    [0.3, -0.4],
    [0.55, -0.35],
    [0.75, -0.1],
    [0.9, 0.65],
  ]),
  fitDegree: v.optional(whole(RANGES.fitDegree), 3),

  poolChannels: v.optional(whole(RANGES.poolChannels), 6),
  poolSide: v.optional(whole(RANGES.poolSide), 14),
  poolDtype: v.optional(v.picklist(FLOAT_DTYPES), "float32"),

  expandShape: v.optional(field, "4, 1"),
  expandSize: v.optional(field, "2, 4, 5"),
  expandDtype: v.optional(v.picklist(FLOAT_DTYPES), "float32"),

  sqrtPoint: v.optional(point(PLANE_RADIUS), [-3, 2]),
  sqrtDtype: v.optional(v.picklist(COMPLEX_DTYPES), "complex64"),
});

export type Settings = v.InferOutput<typeof SCHEMA>;
export type Point = [x: number, y: number];

export const DEFAULTS: Settings = v.parse(SCHEMA, {});
export const settings = signal(DEFAULTS);

export function update(changes: Partial<Settings>): void {
  settings.value = { ...settings.value, ...changes };
}

/** The properties that tie a control to a setting. */
export function bind<Key extends keyof Settings>(key: Key) {
  return { value: settings.value[key], onChange: (value: Settings[Key]) => update({ [key]: value }) };
}
