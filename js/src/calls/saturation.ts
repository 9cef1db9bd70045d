// A Uint8ClampedArray as `out` rounds to even and saturates, as JavaScript does, whatever the operator.
import type { Call, Signature } from "../arguments/signature.js";
import type { Options } from "../arguments/values.js";
import { ABSENT } from "../backend/request.js";
import { GRAPH } from "../backend/table.js";
import { Graph, type Value } from "../compile/graph.js";
import type { Instance } from "../execution/instance.js";
import type { CallSite } from "../execution/prepared-call.js";
import { BOOL, COMPLEX128, FLOAT32, FLOAT64, isFloating, UINT8 } from "../tensors/dtypes.js";
import { countOf, dense, type Operand, type Slots, sameNumbers } from "../tensors/operand.js";

export function isClamped(output: Operand | undefined): boolean {
  return output?.type === UINT8 && output.data?.[Symbol.toStringTag] === "Uint8ClampedArray";
}

export class Saturation {
  readonly site: CallSite;

  constructor(
    readonly instance: Instance,
    readonly signature: Signature,
    readonly plain: CallSite,
  ) {
    this.site = { ...plain, operator: GRAPH };
  }

  /** A call for `site`, of the operator and then the rounding; or undefined, if the result is in bytes as it is. */
  around(call: Call, args: readonly unknown[], options: Options): Call | undefined {
    const { signature, plain } = this;
    const inputs = call.operands.slice(0, call.inputCount);
    const attrs = signature.attrsAsking(args, options, UINT8, wideEnough(inputs));
    if (!attrs) return undefined;

    const graph = new Graph(this.instance, plain.name);
    const values = inputs.map((layout, slot) => layout && { layout, source: () => inputs[slot] as Operand });
    const isCopy = plain.name === "copy" && values[0];
    let result = isCopy || (graph.add(plain, attrs, values)[0] as Value);
    const { type, shape } = result.layout;
    if (type === UINT8 || type === BOOL) return undefined;

    let out = call.operands[call.inputCount] as Operand;
    if (out.form === "flat" && out.capacity === countOf(shape)) out = dense(UINT8, shape, out.data);
    if (!isCopy && !sameNumbers(out.shape, shape)) {
      signature.read.refuse(`out has shape [${out.shape.join(", ")}]; expected [${shape.join(", ")}]`);
    }
    // A cast from a float saturates, and one from an integer would wrap.
    const float = type === FLOAT64 || type === COMPLEX128 ? FLOAT64 : FLOAT32;
    if (type !== float) result = graph.step("cast", result, [1, float.code]);
    if (isFloating(type)) result = graph.step("round", result, [ABSENT]);
    const linked = graph.link([graph.copy(result, out)]);
    const operands = [...linked.sources.map((source) => source([])), out];
    return { operands, inputCount: linked.sources.length, attrs: linked.attrs, isInPlace: false };
  }
}

/** A float in which the work neither wraps nor rounds more than it would have. */
function wideEnough(inputs: Slots<Operand>) {
  const typed = inputs.filter((input) => input && !input.weakness);
  const isNarrow = (input: Operand | undefined) => input?.type === FLOAT32 || (input?.type.bytes ?? 0) <= 2;
  return typed.length > 0 && typed.every(isNarrow) ? FLOAT32 : FLOAT64;
}
