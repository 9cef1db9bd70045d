// The project's speed targets, and which of them apply to a row.
import { isComplex } from "../problems/dtypes.ts";
import { count, isTiny, matricesOf, nameOf, type Row, twinOf } from "../problems/row.ts";
import { fastestPeer, type Interface, LIMIT, OURS, PLAIN_LOOP, type Results, THREADED } from "./results.ts";

/** Two times this close are a match. */
const MATCH = 0.95;
const AT_THE_LIMIT = 0.85;
/** An expand with runs of this many elements is a memcpy or a fill. */
const LONG_RUN = 64;

/** What the geometric means over elementwise rows and reductions should reach. */
export const MEAN_TARGETS: Partial<Record<Interface, number>> = { plan: 3, call: 2 };

/** Tiny rows have targets of their own. Complex QR in JavaScript has only mathjs, which would swamp the rest. */
export function countsInMean(row: Row, face: Interface): boolean {
  return !isTiny(row) && !(row.op === "qr" && isComplex(row.dtype) && face !== "c");
}

export interface Goal {
  label: string;
  /** Unknown where there is nothing to compare with. */
  met?: boolean;
  /** The ratio that was judged, if the table has no column for it. */
  value?: number;
}

/** A row's ratios. Each is NaN where a time is missing. */
export interface Ratios {
  /** The fastest peer's time over ours. */
  peer: number;
  /** The same, the plain loop aside. */
  library: number;
  mlMatrix: number;
  /** The time of the faster of MKL and OpenBLAS over ours. */
  lapack: number;
  /** The limit's time over ours. */
  limit: number;
  /** Our time per element over that of the row's twin. */
  twin: number;
  /** Our time on one thread over that on several. */
  threads: number;
}

export function ratiosOf(row: Row, face: Interface, { rows }: Results): Ratios {
  const result = rows[nameOf(row)];
  const seconds = result?.[face]?.seconds ?? {};
  const ours = seconds[OURS];
  const lead = (side: Interface, among?: (name: string) => boolean) =>
    (fastestPeer(result?.[side], among)?.seconds ?? NaN) / ours;
  const twin = twinOf(row) ?? row;
  return {
    peer: lead(face),
    library: lead(face, (name) => name !== PLAIN_LOOP),
    mlMatrix: lead(face, (name) => name === "ml-matrix"),
    lapack: lead("c", (name) => name === "MKL" || name === "OpenBLAS"),
    limit: seconds[LIMIT] / ours,
    twin: ours / count(row.shape) / ((rows[nameOf(twin)]?.[face]?.seconds[OURS] ?? NaN) / count(twin.shape)),
    threads: ours / seconds[THREADED],
  };
}

const known = (value: number, met: boolean) => (Number.isNaN(value) ? undefined : met);
const atLeast = (label: string, value: number, needed: number): Goal => ({ label, met: known(value, value >= needed) });
const atMost = (label: string, value: number, most: number): Goal => ({ label, met: known(value, value <= most) });
const times = (needed: number, value: number, whom = ""): Goal => atLeast(`${needed}×${whom}`, value, needed);

function orTheLimit({ label, met }: Goal, { limit }: Ratios): Goal {
  return { label: `${label} or limit`, met: limit >= AT_THE_LIMIT || met };
}

function streamingGoal(row: Row, face: Interface, ratios: Ratios): Goal {
  const { op, dtype, shape, size, layout } = row;
  if (face === "c")
    return orTheLimit(times(op === "expand" || op === "globalAveragePool" ? 1.5 : 2, ratios.peer), ratios);
  if (isTiny(row)) return { ...times(face === "plan" ? 10 : 2, ratios.library, " library"), value: ratios.library };

  // In WebAssembly these are bound by the processor's square root and by its stores.
  const bareSqrt = op === "sqrt" && !layout && (dtype === "float32" || dtype === "float64");
  const longRuns = ((size ?? shape).at(-1) ?? 0) >= LONG_RUN && op === "expand";
  if (bareSqrt || (longRuns && face === "plan")) return atLeast("match", ratios.peer, MATCH);
  if (face === "call") return times(longRuns ? 0.5 : 1, ratios.peer);
  return orTheLimit(times(2, ratios.peer), ratios);
}

function qrGoals(row: Row, face: Interface, ratios: Ratios): Goal[] {
  const { batch, m, n, k } = matricesOf(row);
  const side = Math.max(m, n);
  if (isTiny(row)) {
    return face === "call" ? [{ ...times(1, ratios.mlMatrix, " ml-matrix"), value: ratios.mlMatrix }] : [];
  }
  const single = { js: side <= 100 ? 4 : 8, native: 2 };
  const lead = batch === 1 ? single : side <= 4 ? { js: 50, native: 10 } : { js: 8, native: 3 };
  if (face === "c") return [times(lead.native, ratios.lapack, " LAPACK")];

  const nearLapack = (most: number) => atMost(`≤ ${most}× LAPACK's time`, 1 / ratios.lapack, most);
  if (isComplex(row.dtype)) return [nearLapack(k >= 512 ? 1.5 : 3)];
  return [times(lead.js, ratios.peer), ...(k >= 512 ? [nearLapack(1.5)] : [])];
}

function twinGoals({ layout, mode, scaledFrom }: Row, { twin }: Ratios): Goal[] {
  const goal = (label: string, most: number) => [{ ...atMost(`≤ ${most}× ${label}`, twin, most), value: twin }];
  if (layout) return goal("dense", 3);
  if (mode) return goal("reduced", 0.6);
  return scaledFrom ? goal(`${scaledFrom.join("x")} per element`, 1.15) : [];
}

export function goalsOf(row: Row, face: Interface, ratios: Ratios): Goal[] {
  if (row.threads) {
    return [isTiny(row) ? atLeast("match", ratios.threads, MATCH) : times(row.op === "qr" ? 1.6 : 1.7, ratios.threads)];
  }
  const twin = twinGoals(row, ratios);
  if (row.scaledFrom) return twin;
  if (row.op === "lstsq") return [times(face === "c" ? 2 : 10, ratios.peer)];
  return [...(row.op === "qr" ? qrGoals(row, face, ratios) : [streamingGoal(row, face, ratios)]), ...twin];
}

/** Whether every goal that can be judged is met; unknown if none can. */
export function isMet(goals: Goal[]): boolean | undefined {
  const judged = goals.filter(({ met }) => met !== undefined);
  return judged.length > 0 ? judged.every(({ met }) => met) : undefined;
}
