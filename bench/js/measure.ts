// Checks and times one row in this process, as plans and as plain calls.
import { check } from "../problems/check.ts";
import type { Data } from "../problems/dtypes.ts";
import { type Problem, problemOf } from "../problems/problem.ts";
import { bytesOf, flopsOf, hasLimit, hasPeers, isLinalg } from "../problems/row.ts";
import { type Runner, race } from "../race.ts";
import { faultOf, LIMIT, OURS, type RowResult, THREADED } from "../report/results.ts";
import type { Contender, JsInterface, PeerProblem } from "./contender.ts";
import { laneops } from "./laneops.ts";

type Entrant = (problem: Problem) => Promise<Contender | undefined>;

/** Past this, a factorisation is called too few times for the engine to optimise it, so a small one comes first. */
const PRIMED_FLOPS = 1e8;
const PRIMING_CALLS = 8;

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

async function entrantsOf({ row }: Problem, withPeers: boolean): Promise<Record<string, Entrant>> {
  const entrants: Record<string, Entrant> = { [OURS]: (problem) => laneops(problem, 1) };
  if (row.threads) entrants[THREADED] = (problem) => laneops(problem, row.threads);
  if (!withPeers || !hasPeers(row)) return entrants;
  const { PEERS } = await import("./peers/index.ts");
  for (const [name, peer] of Object.entries(PEERS)) entrants[name] = (problem) => peer(problem as PeerProblem);
  return entrants;
}

async function prime(entrant: Entrant, { row }: Problem): Promise<void> {
  const contender = await entrant(problemOf({ ...row, shape: [60, 60] }));
  for (let i = 0; i < PRIMING_CALLS; i++) await contender?.call();
  await contender?.dispose();
}

/** Gives the seconds that the last call took. */
async function checkAnswers(
  problem: Problem,
  { call, answers }: Contender,
  interfaces: JsInterface[],
): Promise<number> {
  let seconds = 0;
  for (const answer of answers ? interfaces.map((face) => answers[face]) : [call]) {
    const start = performance.now();
    const outputs = await answer();
    seconds = (performance.now() - start) / 1000;
    check(problem, outputs as Data[]);
  }
  return seconds;
}

export async function measureJs(problem: Problem, interfaces: JsInterface[], withPeers: boolean): Promise<RowResult> {
  const { row } = problem;
  const faults: Record<string, string> = {};
  const opened: Contender[] = [];
  const racing: { name: string; contender: Contender; seconds: number }[] = [];

  for (const [name, entrant] of Object.entries(await entrantsOf(problem, withPeers))) {
    try {
      const contender = await entrant(problem);
      if (!contender) continue;
      opened.push(contender);
      if (isLinalg(row) && flopsOf(row) > PRIMED_FLOPS) await prime(entrant, problem);
      const seconds = await checkAnswers(problem, contender, interfaces);
      racing.push({ name, contender, seconds });
    } catch (error) {
      faults[name] = faultOf(error);
    }
  }

  const result: RowResult = {};
  for (const face of interfaces) {
    const runners = racing.map(({ name, contender, seconds }) => runnerOf(name, contender[face], seconds));
    if (hasLimit(row)) runners.push(copyRunner(bytesOf(row)));
    result[face] = { seconds: await race(row, runners), faults };
  }
  for (const contender of opened) await contender.dispose();
  return result;
}
