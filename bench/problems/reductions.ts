import { bf16, f16, f32, f64, i32, u8 } from "./operand.ts";
import { call, type Family, only } from "./row.ts";

export const REDUCTIONS: Family = {
  title: "Reductions and rows",
  interfaces: ["call", "plan", "c"],
  rows: [
    call("globalAveragePool", f32(1, 4, 4, 4).positive()),
    call("globalAveragePool", f32(8, 2048, 2, 2).positive()),
    call("globalAveragePool", f32(1, 2048, 7, 7).positive()),
    call("globalAveragePool", f16(1, 2048, 7, 7).positive()),
    call("globalAveragePool", f32(64, 1024, 14, 14).positive()),
    only(["call"], call("globalAveragePool", f32(1, 16, 2048, 2048).positive())),
    call("mean", f32(49, 2048).positive(), { axis: 0 }),
    call("mean", f64(251, 263).positive()),
    call("mean", bf16(128, 768).positive(), { axis: 1 }),
    call("mean", u8(224, 224, 3), { axis: [0, 1] }),

    call("sum", f32(250, 256), { axis: 0 }),
    call("sum", f32(13_000, 5), { axis: 1 }),
    call("sum", i32(251, 263), { axis: 1 }),
    call("max", f32(251, 263), { axis: 1 }),
    call("min", u8(300, 400), { axis: 0 }),
    call("norm", f32(170, 384), { axis: 1 }),
    call("variance", f64(251, 263), { axis: 1 }),
    call("argmax", f32(64, 1000), { axis: 1 }),
    call("argmax", f32(6400, 10), { axis: 1 }),
    call("topk", f32(90_000), 10),
    call("topk", f32(64, 1000), 5),

    call("softmax", f32(974, 77)),
    call("softmax", f32(7500, 10)),
    call("softmax", f16(3, 32_000)),
    call("layerNorm", f32(195, 384), { weight: f32(384).resident(), bias: f32(384).resident() }),
    call("rmsNorm", f32(73, 1024), { weight: f32(1024).resident() }),
    call("normalize", f32(195, 384)),
  ],
};
