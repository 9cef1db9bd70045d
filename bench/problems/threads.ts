import { f32, f64, of } from "./operand.ts";
import { quantize } from "./quantization.ts";
import { call, type Family } from "./row.ts";

export const THREADS: Family = {
  title: "Two threads",
  // A plain call spends much of its time on copies, which threads do not share.
  interfaces: ["plan", "c"],
  rows: [
    quantize(f32(64), "int8"),
    quantize(f32(1024, 1024), "float8_e4m3fn"),
    call("sqrt", of("complex64", 1024, 1024)),
    call("softmax", f32(2048, 512)),
    call("matmul", f32(700, 700), f32(700, 700)),
    call("matmul", f32(48, 512), f32(1536, 512).compressed("int4"), { transposeB: true }),
    call("qr", f64(10_000, 4, 4)),
    call("qr", f64(512, 512)),
    call("solve", f64(700, 700), f64(700)),
    call("eigh", f64(500, 500).symmetric()),
    call("svd", f64(5000, 3, 3)),
  ].map((row) => ({ ...row, name: `${row.name}, threaded`, threads: 2 })),
};
