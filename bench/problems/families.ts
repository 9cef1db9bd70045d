// Every row of the benchmark. Whole jobs come first.
import { ELEMENTWISE } from "./elementwise.ts";
import { JAVASCRIPT_FORMS } from "./javascript-forms.ts";
import { JOBS } from "./jobs.ts";
import { LINALG } from "./linalg.ts";
import { MOVEMENT } from "./movement.ts";
import { PRODUCTS } from "./products.ts";
import { QUANTIZATION } from "./quantization.ts";
import { REDUCTIONS } from "./reductions.ts";
import type { Family } from "./row.ts";
import { THREADS } from "./threads.ts";

export const FAMILIES: Family[] = [
  JOBS,
  ELEMENTWISE,
  MOVEMENT,
  REDUCTIONS,
  QUANTIZATION,
  PRODUCTS,
  LINALG,
  JAVASCRIPT_FORMS,
  THREADS,
];
