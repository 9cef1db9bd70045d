// C++ defines the operators. Each family's file has their types and documentation, and the few hooks that they need.
import type { HooksByName } from "../arguments/hooks.js";
import type { Mode } from "../tensors/types.js";
import type { Binary } from "./binary.js";
import { LINALG_HOOKS, type Linalg } from "./linalg.js";
import type { Movement } from "./movement.js";
import type { Products } from "./products.js";
import type { Quantization } from "./quantization.js";
import { QUANTIZATION_HOOKS } from "./quantization-hooks.js";
import type { Reduction } from "./reduction.js";
import type { Spectral } from "./spectral.js";
import type { Unary } from "./unary.js";
import type { Views } from "./views.js";

/** Every operator, as plain calls or as plans. */
export interface Operators<M extends Mode>
  extends Unary<M>,
    Binary<M>,
    Movement<M>,
    Views<M>,
    Reduction<M>,
    Quantization<M>,
    Products<M>,
    Linalg<M>,
    Spectral<M> {}

export const HOOKS: HooksByName = { ...QUANTIZATION_HOOKS, ...LINALG_HOOKS };
