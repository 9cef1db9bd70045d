// What a run measures, and the file that keeps each row's latest result.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Cost } from "../graph/cost.ts";
import type { Interface } from "../problems/row.ts";

/** Contenders that are not peers. `OURS` is on one thread and, in C, runs both phases. */
export const OURS = "laneops";
export const THREADED = "laneops threaded";
export const LIMIT = "limit";

export const PLAIN_LOOP = "plain loop";

export const isOurs = (name: string): boolean => name.startsWith(OURS);
export const isPeer = (name: string): boolean => !isOurs(name) && name !== LIMIT;

/** One row through one interface. */
export interface Measurement {
  /** Per call, by contender. */
  seconds: Record<string, number>;
  /** Why a contender has no time. */
  faults: Record<string, string>;
}

export function faultOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split("\n")[0].slice(0, 160);
}

export type RowResult = Partial<Record<Interface, Measurement>> & { cost?: Cost };

/** What the JavaScript or the native side ran on. */
export interface Platform {
  target: string;
  versions: Record<string, string>;
  /** GFLOP/s of the bare GEMM tile, by real dtype. */
  tile: Record<string, number>;
}

export interface Results {
  hardware?: string;
  js?: Platform;
  native?: Platform;
  rows: Record<string, RowResult>;
}

const FILE = join(import.meta.dirname, "../../build/bench/results.json");

export function loadResults(): Results {
  return existsSync(FILE) ? JSON.parse(readFileSync(FILE, "utf8")) : { rows: {} };
}

export function saveResults(results: Results): void {
  mkdirSync(dirname(FILE), { recursive: true });
  writeFileSync(FILE, JSON.stringify(results, undefined, 1));
}

export function fastestPeer(
  measurement: Measurement | undefined,
  among: (name: string) => boolean = () => true,
): { name: string; seconds: number } | undefined {
  return Object.entries(measurement?.seconds ?? {})
    .filter(([name]) => isPeer(name) && among(name))
    .map(([name, seconds]) => ({ name, seconds }))
    .sort((a, b) => a.seconds - b.seconds)[0];
}
