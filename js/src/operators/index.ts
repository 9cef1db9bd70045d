import type { Operator } from "../operator.js";
import type { Mode } from "../tensors/types.js";
import { type Calibrate, calibrate } from "./calibrate.js";
import { type Cast, cast } from "./cast.js";
import { type Copy, copy } from "./copy.js";
import { type Dequantize, dequantize } from "./dequantize.js";
import { type Expand, expand } from "./expand.js";
import { type GlobalAveragePool, globalAveragePool } from "./global-average-pool.js";
import { type Lstsq, lstsq } from "./lstsq.js";
import { type Mean, mean } from "./mean.js";
import { type Qr, qr } from "./qr.js";
import { type Quantize, quantize } from "./quantize.js";
import { type Sqrt, sqrt } from "./sqrt.js";

/** Every operator, as plain calls or as plans. */
export interface Operators<M extends Mode>
  extends Calibrate<M>,
    Cast<M>,
    Copy<M>,
    Dequantize<M>,
    Expand<M>,
    GlobalAveragePool<M>,
    Lstsq<M>,
    Mean<M>,
    Qr<M>,
    Quantize<M>,
    Sqrt<M> {}

export const OPERATORS: readonly Operator[] = [
  calibrate,
  cast,
  copy,
  dequantize,
  expand,
  globalAveragePool,
  lstsq,
  mean,
  qr,
  quantize,
  sqrt,
];
