// Everything that a visitor can set, with its default and the values that a link may give it.
import { signal } from "@preact/signals";
import * as v from "valibot";
import { MOST_CELLS_ACROSS } from "../tensors/heat-map.ts";

export const PANELS = ["quantize", "search", "svd", "qr", "fit", "pool", "expand", "sqrt", "race", "console"] as const;
export const CHIPS = ["generic", "Ascend910A", "Ascend310P3", "Ascend910B2", "Ascend950PR_9599"] as const;
const PACKED_DTYPES = ["int4", "float4_e2m1", "bit"] as const;
export const CODE_DTYPES = ["int8", "uint8", "float8_e4m3fn", "float8_e5m2", "hifloat8", ...PACKED_DTYPES] as const;
export const SCALINGS = ["tensor", "channel", "block"] as const;
export const BLOCK_SIZES = [8, 16, 32, 64, 128, 256] as const;
export const INDEX_DTYPES = ["float32", "int8", "int4", "bit"] as const;
export const FLOAT_DTYPES = ["float64", "float32", "float16", "bfloat16"] as const;
export const COMPLEX_DTYPES = ["complex64", "complex128"] as const;
export const QR_MODES = ["reduced", "complete", "r"] as const;
export const MOST_POINTS = 40;
export const PLANE_RADIUS = 4;

export const isPacked = (dtype: string): boolean => PACKED_DTYPES.some((packed) => packed === dtype);

export const RANGES = {
  svdRank: [1, 1024],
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
  quantizeScales: v.optional(v.picklist(SCALINGS), "tensor"),
  quantizeBlock: v.optional(v.picklist(BLOCK_SIZES), 32),

  searchPoint: v.optional(point(1), [-0.2, 0.1]),
  searchRow: v.optional(whole([0, Number.MAX_SAFE_INTEGER]), 0),
  searchDtype: v.optional(v.picklist(INDEX_DTYPES), "int4"),

  svdSample: v.optional(v.picklist(["sunset", "mosaic"]), "sunset"),
  svdRank: v.optional(whole(RANGES.svdRank), 8),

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

export const takesData = (panel: Settings["panel"]): boolean => panel !== "expand" && panel !== "race";

export function update(changes: Partial<Settings>): void {
  settings.value = { ...settings.value, ...changes };
}

/** The properties that tie a control to a setting. */
export function bind<Key extends keyof Settings>(key: Key) {
  return { value: settings.value[key], onChange: (value: Settings[Key]) => update({ [key]: value }) };
}
