import type { Call, Output } from "../arguments/signature.js";
import type { Owner } from "../arguments/values.js";
import { ABSENT } from "../backend/request.js";
import { PlanFlag, type Runtime } from "../backend/runtime.js";
import { LAYOUT_CHECK } from "../backend/table.js";
import { type Data, type ElementType, UINT8 } from "../tensors/dtypes.js";
import { OUT_OF_MEMORY, refuse } from "../tensors/errors.js";
import { dense, type Layout, type Operand, operand, paddedShape, type Slots, stridesOf } from "../tensors/operand.js";
import { CallCache } from "./call-cache.js";
import { Leases } from "./leases.js";
import { type CallSite, PreparedCall } from "./prepared-call.js";

/** A staging block up to this size is kept for the next call. */
const KEPT_STAGING_BYTES = 4 * 1024 * 1024;

const ONE_OUTPUT: readonly Output[] = [{ name: "out", isOptional: false }];

/** Runs plain calls, and keeps from one to the next what makes a repeated call quick. */
export class Instance implements Owner {
  readonly leases: Leases;
  /** In the order of their indices in C++. */
  readonly operatorNames: readonly string[];
  readonly #cache = new CallCache();
  readonly #internalSites = new Map<string, CallSite>();
  #staging = 0;
  #stagingBytes = 0;

  constructor(readonly runtime: Runtime) {
    this.leases = new Leases(runtime);
    this.operatorNames = runtime.ask((native) => native.operatorNames().trim().split(" "));
  }

  site(operator: number, name: string, outputs = ONE_OUTPUT, internal = false): CallSite {
    return { runtime: this.runtime, operator, outputs, name, alias: name, internal, latest: undefined };
  }

  /** For an operator with one output that the package uses on behalf of the call `name`. */
  internalSite(name: string, operator: string): CallSite {
    const key = `${name} ${operator}`;
    const site =
      this.#internalSites.get(key) ?? this.site(this.operatorNames.indexOf(operator), name, ONE_OUTPUT, true);
    this.#internalSites.set(key, site);
    return site;
  }

  /** Both phases. The outputs that `call` lacks are filled in. Returns the layout of each operand. */
  run(site: CallSite, call: Call): Slots<Layout> {
    const prepared = this.#cache.find(site, call);
    if (prepared.canRunInChunks(call.operands)) {
      this.#execute(prepared, call);
    } else {
      const whole = new PreparedCall(site, call, { inOneGo: true });
      try {
        this.#execute(whole, call);
      } finally {
        whole.destroy();
      }
    }
    if (prepared.logLine) this.runtime.log?.(prepared.logLine);
    return prepared.layouts;
  }

  /** The package's own copies: into `target`, broadcast and converted, or else into a new array. */
  copy(name: string, source: Operand, target?: Operand): Operand {
    const isPacked = source.type.bytes < 1;
    if (isPacked && (target?.type ?? source.type) === source.type) {
      this.checkLayout(name, source);
      return dense(source.type, source.shape, this.copy(name, bytesOf(source), target && bytesOf(target)).data);
    }
    const converts = isPacked || (target !== undefined && target.type.bytes < 1);
    return converts
      ? this.#internal(name, "cast", source, target, [ABSENT])
      : this.#internal(name, "copy", source, target);
  }

  convert(name: string, source: Operand, type: ElementType): Data {
    return this.#internal(name, "cast", source, undefined, [1, type.code]).data as Data;
  }

  /** Refuses a tensor that no operator could take. */
  checkLayout(name: string, layout: Layout): void {
    this.runtime.infer(name, LAYOUT_CHECK, { operands: [layout], attrs: [] }, PlanFlag.internal);
  }

  /** Frees what was kept for speed alone, for one site or for all. */
  forget(site?: CallSite): void {
    this.#cache.forget(site);
    this.#freeStaging();
  }

  #internal(name: string, operator: string, source: Operand, target?: Operand, attrs: number[] = []): Operand {
    const operands = [source, target];
    this.run(this.internalSite(name, operator), { operands, inputCount: 1, attrs, isInPlace: false });
    return operands[1] as Operand;
  }

  #execute(prepared: PreparedCall, { operands, inputCount }: Call): void {
    const { name } = prepared.site;
    for (let slot = inputCount; slot < operands.length; slot++) {
      const layout = prepared.layouts[slot];
      if (layout) operands[slot] ??= dense(layout.type, layout.shape);
    }
    if (prepared.bytes > this.#stagingBytes) {
      this.#freeStaging();
      this.#staging = this.runtime.allocate(name, prepared.bytes);
      this.#stagingBytes = prepared.bytes;
    }
    try {
      prepared.run(operands, this.#staging);
    } catch (error) {
      if (error instanceof RangeError) refuse(name, "JavaScript has no memory for the result", OUT_OF_MEMORY);
      throw error;
    } finally {
      if (this.#stagingBytes > KEPT_STAGING_BYTES) this.#freeStaging();
    }
  }

  #freeStaging(): void {
    this.runtime.native.free(this.#staging);
    this.#staging = this.#stagingBytes = 0;
  }
}

/** The bytes of a packed tensor, as uint8. */
function bytesOf(packed: Operand): Operand {
  const { type, shape, offset, capacity, data, address } = packed;
  const rows = paddedShape(type, shape);
  const last = rows.length - 1;
  const strides = rows.map((_, axis) => (axis < last ? (stridesOf(packed)[axis] as number) * type.bytes : 1));
  const bytes = rows.map((extent, axis) => (axis < last ? extent : extent * type.bytes));
  return operand(UINT8, bytes, strides, offset * type.bytes, capacity * type.bytes, data, undefined, address);
}
