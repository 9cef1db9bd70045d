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
  hifloat8: ["ACL_HIFLOAT8", "uint8_t"],
};

export interface CCall {
  /** Under aclnnop/. laneops/laneops.h declares the functions that CANN lacks. */
  header?: string;
  /** Each step's function, and then the arguments of its phase 1. */
  steps: [name: string, ...args: unknown[]][];
  /** The output to print. */
  result: string;
  before?: string;
  after?: string;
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
          ["aclnnQuantize", "x", "scales", zeroPoints, dtype, axis ?? 0, "out"],
        ],
        result: "out",
      };
    }
    case "qr": {
      const { positive, pivoting } = call.options;
      const mode = ["reduced", "complete", "r"].indexOf(call.options.mode);
      return positive || pivoting || !outputs.q
        ? { steps: [["laneopsQr", "a", mode, positive, orNull("q"), "r", orNull("permutation")]], result: "r" }
        : { header: "aclnn_linalg_qr.h", steps: [["aclnnLinalgQr", "a", mode, "q", "r"]], result: "r" };
    }
    case "lstsq":
      return { steps: [["laneopsLstsq", "a", "b", "LANEOPS_DEFAULT_RCOND", "x", "rank"]], result: "x" };
    case "expand":
      return {
        header: "aclnn_expand.h",
        before: `aclIntArray* size = aclCreateIntArray(${dimensions(call.size)});`,
        steps: [["aclnnExpand", "x", "size", "out"]],
        after: "aclDestroyIntArray(size);",
        result: "out",
      };
    case "globalAveragePool":
      return { header: "aclnn_global_average_pool.h", steps: [["aclnnGlobalAveragePool", "x", "out"]], result: "out" };
    case "sqrt":
      return { header: "aclnn_sqrt.h", steps: [["aclnnSqrt", "x", "out"]], result: "out" };
  }
}
