// Checks and times one row in the native worker.
import { check } from "../problems/check.ts";
import type { Problem } from "../problems/problem.ts";
import { hasLimit, hasPeers, isTiny } from "../problems/row.ts";
import { type Runner, race } from "../race.ts";
import { faultOf, LIMIT, type Measurement, OURS, PHASE_TWO, THREADED } from "../report/results.ts";
import type { Worker } from "./worker.ts";

export async function measureNative(worker: Worker, problem: Problem, withPeers: boolean): Promise<Measurement> {
  const { row } = problem;
  const runners: Runner[] = [];
  const faults: Record<string, string> = {};

  /** `method` is that of laneops.py which makes the contender; a peer has been made already. */
  async function enter(name: string, method?: string): Promise<void> {
    try {
      if (method) await worker.ask("enter", name, method);
      const answer = name === LIMIT ? undefined : await worker.answer(name, row);
      if (answer) check(problem, answer.outputs);
      runners.push({ name, checkedSeconds: answer?.seconds, time: (calls) => worker.ask("time", name, calls) });
    } catch (error) {
      faults[name] = faultOf(error);
    }
  }

  await worker.open(problem, withPeers);
  await enter(OURS, "both_phases");
  if (row.threads) await enter(THREADED, "threaded");
  else if (isTiny(row)) await enter(PHASE_TWO, "phase_two");
  if (hasLimit(row)) await enter(LIMIT, "limit");
  if (withPeers && hasPeers(row)) {
    const { names, refusals } = await worker.ask<{ names: string[]; refusals: Record<string, string> }>("enter_peers");
    for (const [name, reason] of Object.entries(refusals)) faults[name] = faultOf(reason);
    for (const name of names) await enter(name);
  }
  return { seconds: await race(row, runners), faults };
}
