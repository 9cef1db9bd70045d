import { type DType, isInteger } from "./dtypes.ts";
import { bf16, f16, f32, i32, type Operand, of, u8 } from "./operand.ts";
import { call, type Family, only, type Row } from "./row.ts";

/** With a scale for each of `length` indices of `axis`, and zero points if the codes are integers. */
function scaling(codes: DType, axis?: number, length = 1): object {
  const zeroPoints = isInteger(codes) ? i32(length).within(0, 8).resident() : undefined;
  return { axis, scales: f32(length).within(0.02, 0.04).resident(), zeroPoints };
}

/** The name leaves out the scales. */
function scaled(op: string, x: Operand, options: object, parameters: object): Row {
  return { ...call(op, x, { ...options, ...parameters }), name: call(op, x, options).name };
}

export const quantize = (x: Operand, dtype: DType, axis?: number, length = x.shape[axis ?? NaN]): Row =>
  scaled("quantize", x, { dtype, axis }, scaling(dtype, axis, length));
export const dequantize = (q: Operand, to: DType, axis?: number, length = q.shape[axis ?? NaN]): Row =>
  scaled("dequantize", q, { to, axis }, scaling(q.dtype, axis, length));

export const QUANTIZATION: Family = {
  title: "Quantization",
  interfaces: ["call", "plan", "c"],
  rows: [
    quantize(f32(64), "int8"),
    quantize(f32(256, 256), "int8"),
    quantize(f32(256, 256), "int8", 0),
    quantize(f32(256, 256), "int8", 1),
    quantize(f32(251, 263).transposed(), "uint8", 0, 251),
    quantize(f32(149, 151, 3), "uint8", 2),
    quantize(f16(256, 256), "int8"),
    quantize(bf16(256, 256), "int8"),
    quantize(f32(256, 256), "float8_e4m3fn"),
    quantize(f32(251, 263), "hifloat8"),
    quantize(f32(3000, 3000), "int8", 0),
    only(["call"], quantize(f32(32, 2 ** 21), "int8", 0)),
    only(["call"], quantize(f32(16_384, 4000).paddedTo(4096), "int8")),

    dequantize(of("int8", 256, 256), "float32"),
    dequantize(u8(251, 263), "float32", 1),
    dequantize(of("float8_e4m3fn", 251, 263), "float16", 0),
    dequantize(of("int8", 2048, 2048), "float32", 0),
    call("dequantize", f32(256, 256).compressed("int4")),

    call("calibrate", f32(256, 256)),
    call("calibrate", f16(256, 256)),
    call("calibrate", f32(251, 263), { axis: 1 }),
    call("calibrate", f32(2048, 2048), { axis: 0 }),

    call("compress", f32(256, 256), { dtype: "int8" }),
    call("compress", f32(256, 256), { dtype: "int4" }),
    call("compress", f32(1001, 300), { dtype: "uint4" }),
    call("compress", bf16(1536, 512), { dtype: "int4" }),
    call("compress", f32(256, 256), { dtype: "float4_e2m1" }),
    call("compress", f32(256, 256), { dtype: "bit" }),
  ],
};
