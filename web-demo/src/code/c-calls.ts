// Which C functions a call takes, and with what arguments.
import type { DType } from "laneops";
import type { Call, Outputs } from "../engine/call.ts";

/** The enumerator and the element type of each dtype that the panels use. */
export const C_TYPES: Partial<Record<DType, [enumerator: string, element: string]>> = {
  float64: ["ACL_DOUBLE", "double"],
  float32: ["ACL_FLOAT", "float"],
  float16: ["ACL_FLOAT16", "uint16_t"],
  bfloat16: ["ACL_BF16", "uint16_t"],
  int8: ["ACL_INT8", "int8_t"],
  uint8: ["ACL_UINT8", "uint8_t"],
  int32: ["ACL_INT32", "int32_t"],
  complex64: ["ACL_COMPLEX64", "float"],
  complex128: ["ACL_COMPLEX128", "double"],
  float8_e4m3fn: ["ACL_FLOAT8_E4M3FN", "uint8_t"],
  float8_e5m2: ["ACL_FLOAT8_E5M2", "uint8_t"],
  float8_e8m0: ["ACL_FLOAT8_E8M0", "uint8_t"],
  int4: ["ACL_INT4", "uint8_t"],
  float4_e2m1: ["ACL_FLOAT4_E2M1", "uint8_t"],
  bit: ["ACL_UINT1", "uint8_t"],
  hifloat8: ["ACL_HIFLOAT8", "uint8_t"],
};

/** A function, and then the arguments of its phase 1. */
export type Step = [name: string, ...args: unknown[]];

export interface CCall {
  /** Under aclnnop/. laneops/laneops.h declares the functions that CANN lacks. */
  header?: string;
  steps: Step[];
  /** The lists of integers that the steps name. */
  lists?: Record<string, number[]>;
}

export function dimensions(shape: readonly number[]): string {
  return shape.length === 0 ? "NULL, 0" : `(int64_t[]){${shape.join(", ")}}, ${shape.length}`;
}

export function describeCall(call: Call, outputs: Outputs): CCall {
  const orNull = (name: string): string => (name in outputs ? name : "NULL");
  switch (call.operator) {
    case "quantize": {
      const { axis } = call.options;
      const [dtype, zeroPoints] = [C_TYPES[call.options.dtype]?.[0], orNull("zeroPoints")];
      return {
        header: "aclnn_quantize.h",
        steps: [
          ["laneopsCalibrate", "x", dtype, axis ?? "LANEOPS_PER_TENSOR", !outputs.zeroPoints, "scales", zeroPoints],
          ["aclnnQuantize", "x", "scales", zeroPoints, dtype, axis ?? 0, "codes"],
          ["laneopsDequantize", "codes", "scales", zeroPoints, "ACL_FLOAT", axis ?? 0, "restored"],
        ],
      };
    }
    case "compress":
      return {
        lists: { blockSize: call.options.blockSize },
        steps: [
          ["laneopsCompress", "x", "blockSize", !outputs.zeroPoints, "codes", "scales", orNull("zeroPoints")],
          ["laneopsDequantizeBlocks", "codes", "scales", orNull("zeroPoints"), "blockSize", "restored"],
        ],
      };
    case "matmul": {
      const header = "aclnn_topk.h";
      const topk: Step = ["aclnnTopk", "scores", call.k, -1, true, true, "values", "indices"];
      if (!call.codes) return { header, steps: [["laneopsMatmul", "query", "vectors", true, "NULL", "scores"], topk] };
      const [query, index] = ["query, NULL, NULL, NULL", "codes, scales, NULL, blockSize"];
      return {
        header,
        lists: { blockSize: [call.codes === "int4" ? 32 : call.inputs.vectors.shape[1]] },
        steps: [
          ["laneopsCompress", "vectors", "blockSize", true, "codes", "scales", "NULL"],
          ["laneopsCompressedMatmul", query, index, true, "NULL", "scores"],
          topk,
        ],
      };
    }
    case "svd":
      return { steps: [["laneopsSvd", "a", 0, "u", "s", "vh"]] };
    case "qr": {
      const { positive, pivoting } = call.options;
      const mode = ["reduced", "complete", "r"].indexOf(call.options.mode);
      return positive || pivoting || !outputs.q
        ? { steps: [["laneopsQr", "a", mode, positive, orNull("q"), "r", orNull("permutation")]] }
        : { header: "aclnn_linalg_qr.h", steps: [["aclnnLinalgQr", "a", mode, "q", "r"]] };
    }
    case "lstsq":
      return { steps: [["laneopsLstsq", "a", "b", "LANEOPS_DEFAULT_RCOND", "x", "rank"]] };
    case "expand":
      return {
        header: "aclnn_expand.h",
        lists: { size: call.size },
        steps: [["aclnnExpand", "x", "size", "out"]],
      };
    case "globalAveragePool":
      return { header: "aclnn_global_average_pool.h", steps: [["aclnnGlobalAveragePool", "x", "out"]] };
    case "sqrt":
      return { header: "aclnn_sqrt.h", steps: [["aclnnSqrt", "x", "out"]] };
  }
}
