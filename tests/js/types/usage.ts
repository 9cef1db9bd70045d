// Compiled against the built declarations, and never run.
import { type DType, type Input, load, type Plan, type Resident, type Tensor } from "laneops";
import { Tensor as OnnxTensor } from "onnxruntime-common";

type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? false : true) : false;
declare function typeOf<Actual>(value: Actual): {
  is<Expected>(...proof: Same<Actual, Expected> extends true ? [] : [never]): void;
};

const ops = await load({ threads: 2 });
const x = { data: new Float32Array(6), shape: [2, 3] };
declare const anything: Input;

typeOf(ops.cast(x, "int8").data).is<Int8Array<ArrayBuffer>>();
typeOf(ops.cast(x, "bfloat16").data).is<Uint16Array<ArrayBuffer>>();
typeOf(ops.sqrt(x)).is<Tensor<"float32">>();
typeOf(ops.sqrt([[1], [4]])).is<Tensor<"float64">>();
typeOf(ops.sqrt(new BigInt64Array(1))).is<Tensor<"float64">>();
typeOf(ops.sqrt(x, { dtype: "complex64" })).is<Tensor<"complex64">>();
typeOf(ops.mean([new Uint8Array(1)], { axis: [0] })).is<Tensor<"float32">>();
typeOf(ops.sum(new Uint8Array(1))).is<Tensor<"int64">>();
typeOf(ops.norm(ops.cast(x, "complex64"))).is<Tensor<"float32">>();
typeOf(ops.topk(x, 1).indices).is<Tensor<"int32">>();
typeOf(ops.plan.layerNorm(x, { weight: [1, 2, 3] })).is<Plan<Resident<"float32">>>();
typeOf(ops.expand({ data: new Uint16Array(1), shape: [1], dtype: "float16" }, [2])).is<Tensor<"float16">>();
typeOf(ops.copy({ data: [1], shape: [1] })).is<Tensor<"float64">>();
typeOf(ops.copy(new ImageData(1, 1)).shape).is<number[]>();
typeOf(ops.copy(new OnnxTensor("float32", [1]))).is<Tensor<"float32">>();
typeOf(ops.copy(anything).dtype).is<DType>();
typeOf(ops.sqrt(x, { out: x })).is<typeof x>();

const params = ops.calibrate(x, { dtype: "uint8", axis: 0 });
typeOf(ops.quantize(x, params)).is<Tensor<"uint8">>();
typeOf(ops.quantize(x, { scales: 1 })).is<Tensor<"int8">>();
typeOf(ops.dequantize(ops.quantize(x, params), params)).is<Tensor<"float32">>();
typeOf(ops.dequantize(x, { ...params, to: "float16" })).is<Tensor<"float16">>();

const bytes = new Int8Array(3);
typeOf(ops.matmul(x, [1, 2, 3])).is<Tensor<"float32">>();
typeOf(ops.matmul([1, 2], [3, 4])).is<Tensor<"float64">>();
typeOf(ops.matmul(bytes, bytes)).is<Tensor<"int32">>();
typeOf(ops.matmul(bytes, bytes, { bias: new Float64Array(1) })).is<Tensor<"float64">>();
typeOf(ops.matmul(bytes, { codes: bytes, scales: [1], blockSize: 3 })).is<Tensor<"float32">>();
typeOf(ops.matmul(ops.cast(x, "float16"), bytes)).is<Tensor<"float16">>();
typeOf(ops.matmul(x, x, { transposeB: true, dtype: "bfloat16" })).is<Tensor<"bfloat16">>();

typeOf(ops.sub(x, [0.5, 1])).is<Tensor<"float32">>();
typeOf(ops.add(new Int8Array(1), new Uint8Array(1))).is<Tensor<"int16">>();
typeOf(ops.mul(ops.cast(x, "float16"), ops.cast(x, "bfloat16"))).is<Tensor<"float32">>();
typeOf(ops.div(new Uint8Array(1), 255)).is<Tensor<"float32">>();
typeOf(ops.add(new Uint8Array(1), 1, { dtype: "int32" })).is<Tensor<"int32">>();
typeOf(ops.where(ops.less(x, 0), 0, x)).is<Tensor<"float32">>();
typeOf(ops.clamp(x, { min: 0 })).is<Tensor<"float32">>();
typeOf(ops.concat([x, ops.take(x, [0])])).is<Tensor<"float32">>();

typeOf(ops.qr(x).q).is<Tensor<"float32">>();
typeOf(ops.qr(x, { pivoting: true }).permutation).is<Tensor<"int32">>();
typeOf(ops.eigh(x).vectors).is<Tensor<"float32">>();
typeOf(ops.svd(ops.cast(x, "int64"), { mode: "values" })).is<{ s: Tensor<"float64"> }>();
typeOf(ops.lstsq(x, x).x).is<Tensor<"float32">>();
typeOf(ops.lstsq(x, [1, 2]).x).is<Tensor<"float64">>();
typeOf(ops.lstsq([Int32Array.of(1)], Int32Array.of(2)).x).is<Tensor<"float64">>();
typeOf(ops.lstsq([[1]], [2]).rank).is<number>();
typeOf(ops.lstsq([[[1]]], [[2]]).rank).is<Tensor<"int32">>();
typeOf(ops.lstsq(x, x).rank < 2).is<boolean>();
typeOf(ops.lstsq(x, x, { covariance: true }).rss).is<Tensor<"float32">>();
typeOf(ops.solve(x, [1, 2])).is<Tensor<"float32">>();
typeOf(ops.cholesky([[4]])).is<Tensor<"float64">>();

using resident = ops.alloc([2, 3], "float64");
using factors = ops.plan.qr(resident);
typeOf(factors.run().r.read()).is<Tensor<"float64">>();
typeOf(ops.plan.cast(resident, "bool")).is<Plan<Resident<"bool">>>();
typeOf(resident.borrow((data) => data[0])).is<number>();
typeOf(ops.plan.quantize(x, ops.plan.calibrate(x).out).out).is<Resident<"int8">>();

// @ts-expect-error: mode r has no q
ops.qr(x, { mode: "r" }).q;
// @ts-expect-error: only pivoting gives a permutation
ops.qr(x).permutation;
// @ts-expect-error: no such dtype
ops.cast(x, "float");
// @ts-expect-error: no such dtype
ops.copy({ ...x, dtype: "f32" });
// @ts-expect-error: not a quantized dtype
ops.quantize(x, { scales: 1, dtype: "float32" });
// @ts-expect-error: a misspelt option
ops.quantize(x, { scales: 1, zeroPoint: 0 });
// @ts-expect-error: plain numbers cannot be written to
ops.sqrt(x, { out: [0] });

const small = ops.compress([[1, 2]], { dtype: "int4" });
small.codes.dtype satisfies "int4";
ops.dequantize(small, { to: "float16" }).data satisfies Uint16Array;
ops.quantize([1], ops.calibrate([1], { dtype: "uint8", out: { scales: new Float32Array(1) } })).dtype satisfies "uint8";
// @ts-expect-error: a compressed tensor has scales of its own
ops.dequantize(small, { scales: 1 });

const rows: number[][] = ops.toArray(x);
typeOf(ops.toArray<number[][]>(rows)).is<number[][]>();
typeOf(ops.copy([[true]])).is<Tensor<"bool">>();
typeOf(ops.slice(resident, { end: 1 })).is<Resident<"float64">>();
typeOf(ops.sqrt(ops.transpose(x))).is<Tensor<"float32">>();
typeOf(ops.concat([small, ops.take(small, [0])]).codes).is<Tensor<"int4">>();
ops.dequantize(ops.slice(ops.upload(small), { end: 1 }));

const best = ops.compile((query, gain) => ({ top: ops.topk(ops.mul(query, gain), 1), all: [ops.cast(query, "int8")] }));
typeOf(best(new Float32Array(2), 3).top.indices).is<Tensor<"int32">>();
typeOf(best(resident, [1]).all).is<Tensor<"int8">[]>();
const root = ops.compile((y: Tensor<"float32">, isRough: boolean) => ops.sqrt(isRough ? ops.neg(y) : y));
typeOf(root(new Float32Array(2), true)).is<Tensor<"float32">>();
// @ts-expect-error: an argument is missing
best(x);
// @ts-expect-error: the function was typed for float32
root(new Float64Array(2), true);
