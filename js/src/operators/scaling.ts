// What quantize and dequantize have in common.

import type { NumbersRule } from "../inputs.js";
import { axisFromFront } from "../operator.js";
import type { Loop } from "../pieces.js";
import type { Reader } from "../reader.js";
import { FLOAT32, INT32 } from "../tensors/dtypes.js";
import type { Dims, Layout, Operand } from "../tensors/operand.js";
import type { Input } from "../tensors/types.js";
import type { Options } from "../values.js";

export interface Scaling {
  /** One scale, or one for each index of `axis`. */
  readonly scales: Input;
  /** As many as there are scales. */
  readonly zeroPoints?: Input | undefined;
  /** Required when there is more than one scale. */
  readonly axis?: number | undefined;
}

const asScales: NumbersRule = () => FLOAT32;
const asZeroPoints: NumbersRule = (numbers) =>
  numbers.every((item) => typeof item === "number" && item === (item | 0)) ? INT32 : FLOAT32;

export function readScaled(read: Reader, tensor: unknown, name: string, options: Options): (Operand | undefined)[] {
  return [
    read.tensor(tensor, name),
    read.tensor(options.scales, "scales", asScales),
    read.tensor(options.zeroPoints, "zeroPoints", asZeroPoints),
  ];
}

/** Element by element, with the scales and zero points running along the axis, which is the first parameter. */
export function scaledLoop(layouts: readonly Layout[], parameters: Dims): Loop {
  const tensor = layouts[0] as Layout;
  const axis = axisFromFront(parameters[0] || 0, tensor);
  return { shape: tensor.shape, firstAxes: [0, axis, axis] };
}
