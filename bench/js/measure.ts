// Checks and times one row in this process, as plans and as plain calls.
import { deepStrictEqual } from "node:assert";
import type { Graph } from "../graph/graph.ts";
import type { Data } from "../problems/dtypes.ts";
import type { Problem } from "../problems/problem.ts";
import type { Duel } from "../problems/row.ts";
import { type Runner, race } from "../race.ts";
import { faultOf, LIMIT, type Measurement, OURS, PLAIN_LOOP, THREADED } from "../report/results.ts";
import type { Contender, Entrant, JsInterface } from "./contender.ts";
import { instanceOf, laneops } from "./laneops.ts";

/** What measuring a row takes, in either language. */
export interface Trial {
  problem: Problem;
  written: Graph;
  /** Throws unless the checked result is right. */
  check(data: Data): void;
  bytesMoved: number;
  withPeers: boolean;
}

function runnerOf(name: string, call: () => unknown, checkedSeconds?: number): Runner {
  return {
    name,
    checkedSeconds,
    async time(calls) {
      const start = performance.now();
      for (let i = 0; i < calls; i++) {
        const result = call();
        if (result instanceof Promise) await result;
      }
      return (performance.now() - start) / 1000;
    },
  };
}

function copyRunner(bytesMoved: number): Runner {
  const [from, to] = [1, 2].map((value) => new Uint8Array(bytesMoved / 2).fill(value));
  return runnerOf(LIMIT, () => to.set(from));
}

async function entrantsOf({ problem: { row }, withPeers }: Trial): Promise<Record<string, Entrant>> {
  const ours: Record<string, Entrant> = { [OURS]: (problem) => laneops(problem, 1) };
  if (row.threads) return { ...ours, [THREADED]: (problem) => laneops(problem, row.threads) };
  return withPeers ? { ...ours, ...(await import("./peers/index.ts")).PEERS } : ours;
}

export async function measureJs(trial: Trial, faces: JsInterface[]): Promise<Record<string, Measurement>> {
  const faults: Record<string, string> = {};
  const racing: { name: string; contender: Contender; seconds: number }[] = [];
  await using opened = new AsyncDisposableStack();

  for (const [name, entrant] of Object.entries(await entrantsOf(trial))) {
    try {
      const contender = await entrant(trial.problem, trial.written);
      if (!contender) continue;
      opened.defer(async () => void (await contender.dispose()));
      let seconds = 0;
      // A peer's two interfaces run the same code.
      for (const face of name === OURS ? faces : faces.slice(0, 1)) {
        const start = performance.now();
        const answer = await contender.answer(face);
        seconds = (performance.now() - start) / 1000;
        trial.check(answer);
      }
      racing.push({ name, contender, seconds });
    } catch (error) {
      faults[name] = faultOf(error);
    }
  }

  const result: Record<string, Measurement> = {};
  for (const face of faces) {
    const runners = racing.map(({ name, contender, seconds }) => runnerOf(name, contender[face], seconds));
    result[face] = { seconds: await race([...runners, copyRunner(trial.bytesMoved)]), faults };
  }
  return result;
}

export async function measureDuel({ sides }: Duel): Promise<Measurement> {
  const { ours, byHand } = sides(await instanceOf(1));
  if (byHand) deepStrictEqual(ours(), byHand());
  const rivals = byHand ? [runnerOf(PLAIN_LOOP, byHand)] : [];
  return { seconds: await race([runnerOf(OURS, ours), ...rivals]), faults: {} };
}
