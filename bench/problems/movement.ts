import { f16, f32, f64, i32, of, u8 } from "./operand.ts";
import { call, type Family } from "./row.ts";

export const MOVEMENT: Family = {
  title: "Casts and movement",
  interfaces: ["call", "plan", "c"],
  rows: [
    call("cast", f32(67), "float16"),
    call("cast", f32(256, 256), "float16"),
    call("cast", f16(251, 263), "float32"),
    call("cast", f32(251, 263), "bfloat16"),
    call("cast", f64(251, 263), "float32"),
    call("cast", f32(251, 263), "int32"),
    call("cast", u8(1, 3, 224, 224).channelsLast(), "float32"),
    call("cast", of("float8_e4m3fn", 251, 263), "float32"),
    call("cast", f32(2048, 2048), "float16"),

    call("copy", f32(251, 263)),
    call("copy", f32(251, 263).transposed()),
    call("copy", f16(1, 64, 56, 56).channelsLast()),
    call("copy", f32(2048, 2048).transposed()),
    // RGB into RGBA, and planes into RGBA.
    call("copy", u8(120_000, 3), { out: u8(120_000, 3).paddedTo(4) }),
    call("copy", u8(120_000, 3).transposed(), { out: u8(120_000, 3).paddedTo(4) }),

    call("expand", f32(1, 256), [256, 256]),
    call("expand", f16(251, 1), [251, 263]),
    call("expand", f32(21_845, 1), [21_845, 3]),
    call("expand", u8(50_176, 1), [50_176, 4]),
    call("take", f32(30_000, 384).resident(), i32(200).within(0, 30_000)),
    call("take", f32(500, 300), i32(100).within(0, 300), { axis: 1 }),
    call("concat", [f32(100, 384), f32(77, 384)]),
    call("concat", [f32(20_000, 3), f32(20_000, 1)], { axis: 1 }),
  ],
};
