// One row through one interface, and how it stands against its peers and the machine.
import type { Choice } from "../options.ts";
import type { Interface } from "../problems/row.ts";
import { fastestPeer, LIMIT, type Measurement, OURS, type Results, THREADED } from "./results.ts";

/** Two times this close are a tie. */
const TIE = 1.05;
const AT_THE_LIMIT = 0.85;
/** A row of fewer elements times the call, not the work. */
const TINY = 100;

export const VERDICTS = ["2× or more", "ahead", "tie at limit", "tie", "behind"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Each figure is NaN where a time is missing. */
export interface Line extends Measurement {
  name: string;
  face: Interface;
  isTiny: boolean;
  ours: number;
  peer?: string;
  /** The fastest peer's time over ours. */
  ratio: number;
  /** The limit's time over ours. */
  ofLimit: number;
  gigaflops: number;
  /** Our time over that of the faster of native MKL and OpenBLAS. */
  timeOverLapack: number;
  /** Our time on one thread over that on several. */
  speedUp: number;
  verdict?: Verdict;
}

function verdictOf(ratio: number, ofLimit: number): Verdict | undefined {
  if (Number.isNaN(ratio)) return undefined;
  if (ratio >= TIE) return ratio >= 2 ? "2× or more" : "ahead";
  if (ratio < 1 / TIE) return "behind";
  return ofLimit >= AT_THE_LIMIT ? "tie at limit" : "tie";
}

export function linesOf(choices: Choice[], face: Interface, results: Results): Line[] {
  return choices.flatMap(({ row: { name }, faces }) => {
    const { cost, c, [face]: measurement } = results.rows[name] ?? {};
    if (!measurement || !faces.includes(face)) return [];
    const { seconds } = measurement;
    const ours = seconds[OURS];
    const peer = fastestPeer(measurement);
    const tile = cost && (face === "c" ? results.native : results.js)?.tile[cost.flopsDType];
    const ofLimit = Math.max(seconds[LIMIT], tile ? cost.flops / tile / 1e9 : 0) / ours;
    const ratio = (peer?.seconds ?? NaN) / ours;
    return {
      ...measurement,
      name,
      face,
      isTiny: (cost?.elements ?? Infinity) < TINY,
      ours,
      peer: peer?.name,
      ratio,
      ofLimit,
      gigaflops: (cost?.flops || NaN) / ours / 1e9,
      timeOverLapack:
        face === "c" ? NaN : ours / (fastestPeer(c, (peer) => /^(MKL|OpenBLAS)$/.test(peer))?.seconds ?? NaN),
      speedUp: ours / seconds[THREADED],
      verdict: verdictOf(ratio, ofLimit),
    };
  });
}

export function geometricMean(lines: Line[]): number {
  const logs = lines.map(({ ratio, isTiny }) => (isTiny ? NaN : Math.log(ratio))).filter(Number.isFinite);
  return Math.exp(logs.reduce((a, b) => a + b, 0) / logs.length);
}
