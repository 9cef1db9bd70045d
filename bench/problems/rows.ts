// The benchmark's rows. Each view stands beside its dense twin.
import type { DType } from "./dtypes.ts";
import type { Layout, Operator, Row } from "./row.ts";

const CACHED = [256, 256];
const ODD = [251, 263];
const LARGE = [4096, 4096];

const row = (op: Operator, dtype: DType, shape: number[], rest: Partial<Row> = {}): Row => ({
  op,
  dtype,
  shape,
  ...rest,
});
const alsoAs = (layout: Layout, dense: Row): Row[] => [dense, { ...dense, layout }];
const bothWidths = (op: Operator, shape: number[]): Row[] => [row(op, "float32", shape), row(op, "float64", shape)];

export const ROWS: Row[] = [
  row("quantize", "float32", [64], { to: "int8" }),
  row("quantize", "float32", CACHED, { to: "int8" }),
  row("quantize", "float32", CACHED, { to: "int8", axis: 0 }),
  row("quantize", "float32", CACHED, { to: "int8", axis: 1 }),
  ...alsoAs("transposed", row("quantize", "float32", ODD, { to: "uint8", axis: 0 })),
  row("quantize", "float32", [149, 151, 3], { to: "uint8", axis: 2 }),
  row("quantize", "float32", [2048, 32], { to: "int8", axis: 0 }),
  row("quantize", "float16", CACHED, { to: "int8" }),
  row("quantize", "bfloat16", ODD, { to: "int8", axis: 1 }),
  row("quantize", "float32", CACHED, { to: "float8_e4m3fn" }),
  row("quantize", "float32", ODD, { to: "float8_e5m2" }),
  row("quantize", "float32", ODD, { to: "hifloat8" }),
  row("quantize", "float32", LARGE, { to: "int8" }),
  row("quantize", "float32", [40960, 4096], { to: "int8", scaledFrom: LARGE }),

  row("dequantize", "int8", CACHED, { to: "float32" }),
  row("dequantize", "uint8", ODD, { to: "float32", axis: 1 }),
  row("dequantize", "float8_e4m3fn", ODD, { to: "float16", axis: 0 }),
  row("dequantize", "int8", LARGE, { to: "float32", axis: 0 }),

  row("calibrate", "float32", CACHED),
  row("calibrate", "float32", ODD, { axis: 1 }),
  row("calibrate", "float16", ODD, { axis: 0 }),
  row("calibrate", "float32", LARGE, { axis: 0 }),

  row("sqrt", "float32", [64]),
  ...alsoAs("transposed", row("sqrt", "float32", CACHED)),
  row("sqrt", "float64", ODD),
  row("sqrt", "float16", CACHED),
  row("sqrt", "bfloat16", ODD),
  row("sqrt", "complex64", CACHED),
  row("sqrt", "complex128", ODD),
  row("sqrt", "float32", LARGE),

  row("cast", "float32", [67], { to: "float16" }),
  row("cast", "float32", CACHED, { to: "float16" }),
  row("cast", "float16", ODD, { to: "float32" }),
  row("cast", "float32", ODD, { to: "bfloat16" }),
  row("cast", "float64", ODD, { to: "float32" }),
  row("cast", "float32", ODD, { to: "int32" }),
  ...alsoAs("channels-last", row("cast", "uint8", [1, 3, 224, 224], { to: "float32" })),
  row("cast", "float8_e4m3fn", ODD, { to: "float32" }),
  row("cast", "float32", LARGE, { to: "float16" }),

  ...alsoAs("transposed", row("copy", "float32", ODD)),
  ...alsoAs("channels-last", row("copy", "float16", [1, 64, 56, 56])),
  ...alsoAs("transposed", row("copy", "float32", LARGE)),

  row("expand", "float32", [1, 8], { size: [8, 8] }),
  row("expand", "float32", [1, 256], { size: CACHED }),
  row("expand", "float16", [251, 1], { size: ODD }),
  row("expand", "float32", [21845, 1], { size: [21845, 3] }),
  row("expand", "uint8", [50176, 1], { size: [50176, 4] }),
  row("expand", "float32", [1, 4096], { size: LARGE }),

  row("globalAveragePool", "float32", [1, 4, 4, 4]),
  row("globalAveragePool", "float32", [8, 2048, 2, 2]),
  ...alsoAs("channels-last", row("globalAveragePool", "float32", [1, 2048, 7, 7])),
  row("globalAveragePool", "float16", [1, 2048, 7, 7]),
  ...alsoAs("channels-last", row("globalAveragePool", "float32", [1, 3, 224, 224])),
  row("globalAveragePool", "float32", [64, 1024, 14, 14]),
  row("globalAveragePool", "float32", [16, 64, 128, 128]),

  row("mean", "float32", ODD, { axes: [0] }),
  row("mean", "float64", ODD, { axes: [0, 1] }),
  row("mean", "bfloat16", [128, 768], { axes: [1] }),
  row("mean", "uint8", [224, 224, 3], { to: "float32", axes: [0, 1] }),

  row("qr", "float64", [4, 4]),
  row("qr", "float64", [10000, 3, 3]),
  ...bothWidths("qr", [10000, 4, 4]),
  row("qr", "float32", [1000, 16, 16]),
  row("qr", "float64", [200, 30, 30]),
  row("qr", "float32", [300, 32, 32]),
  row("qr", "float64", [32, 32]),
  row("qr", "float32", [64, 64]),
  row("qr", "float64", [100, 100]),
  row("qr", "float32", [250, 250]),
  row("qr", "float64", [256, 256]),
  row("qr", "float64", [500, 500]),
  row("qr", "float32", [512, 512]),
  row("qr", "float64", [1000, 1000]),
  row("qr", "float64", [1000, 1000], { mode: "r" }),
  ...bothWidths("qr", [1024, 1024]),
  row("qr", "float32", [2048, 2048]),
  row("qr", "float64", [10000, 32]),
  row("qr", "float32", [100000, 8]),
  row("qr", "float64", [100, 2000]),
  row("qr", "complex64", [60, 60]),
  row("qr", "complex128", [200, 200]),
  row("qr", "complex64", [512, 512]),

  row("lstsq", "float64", [200, 20]),
  row("lstsq", "float64", [10000, 50]),
  row("lstsq", "float64", [500, 500]),
  row("lstsq", "float64", [100, 300]),
  row("lstsq", "float32", [2000, 12, 3]),

  row("quantize", "float32", [64], { to: "int8", threads: 2 }),
  row("quantize", "float32", [1024, 1024], { to: "float8_e4m3fn", threads: 2 }),
  row("sqrt", "complex64", [1024, 1024], { threads: 2 }),
  row("qr", "float64", [10000, 4, 4], { threads: 2 }),
  row("qr", "float64", [512, 512], { threads: 2 }),
  row("qr", "float32", [1000, 1000], { threads: 2 }),
];
