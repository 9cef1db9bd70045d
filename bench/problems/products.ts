import type { DType } from "./dtypes.ts";
import { f16, f32, f64, type Operand, of } from "./operand.ts";
import { call, type Family, type Row } from "./row.ts";

/** Against the rows of resident, compressed weights. */
const byCodes = (a: Operand, dtype: DType, rows: number): Row =>
  call("matmul", a, f32(rows, a.shape[1]).compressed(dtype).resident(), { transposeB: true });

export const PRODUCTS: Family = {
  title: "Products",
  interfaces: ["call", "c"],
  rows: [
    byCodes(f32(1, 512).compressed("int8"), "int8", 60_000),
    byCodes(f32(1, 512), "int8", 60_000),
    byCodes(f32(1, 512).compressed("int8"), "int4", 60_000),
    byCodes(f32(1, 512), "int4", 60_000),
    byCodes(f32(1, 512).compressed("bit"), "bit", 60_000),
    byCodes(f32(1, 512), "int4", 1536),
    byCodes(f32(5, 512), "int4", 1536),
    byCodes(f32(48, 512), "int4", 1536),
    byCodes(f32(512, 512), "int4", 1536),
    byCodes(f32(48, 512).compressed("int8"), "int8", 1536),

    call("matmul", f32(100, 100), f32(100, 100)),
    call("matmul", f64(100, 100), f64(100, 100)),
    call("matmul", f32(500, 500), f32(500, 500)),
    call("matmul", f32(500, 500), f32(500, 500), { transposeB: true }),
    call("matmul", f32(500, 500).transposed(), f32(500, 500)),
    call("matmul", f64(500, 500), f64(500, 500)),
    call("matmul", f16(500, 500), f16(500, 500)),
    call("matmul", f32(1500, 1500), f32(1500, 1500)),
    call("matmul", f32(37, 384), f32(1536, 384).resident(), { transposeB: true }),
    call("matmul", of("int8", 256, 512), of("int8", 512, 256).resident()),
    call("matmul", f32(3000, 384).resident(), f32(384)),
    call("matmul", f64(700, 700).resident(), f64(700)),
    call("matmul", f32(24_000, 2, 2), f32(24_000, 2, 2)),
    call("matmul", f64(10_000, 3, 3), f64(10_000, 3, 3)),
    call("matmul", f32(6000, 4, 4), f32(6000, 4, 4)),
    call("matmul", f32(1500, 8, 8), f32(1500, 8, 8)),
  ],
};
