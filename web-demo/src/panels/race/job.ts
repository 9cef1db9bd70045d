import { plainOps } from "../../engine/instances.ts";
import { bestTime } from "../../engine/stopwatch.ts";
import { type Entry, EVENTS } from "./events.ts";
import type { Contestant, EventName } from "./names.ts";

export interface Finish {
  contestant: Contestant;
  seconds: number;
}

const ROUNDS = 2;
const BUDGET_MS = 80;
const TOLERANCE = 1e-5;

function agree(answer: ArrayLike<number>, expected: ArrayLike<number>): boolean {
  const isClose = (value: number, i: number): boolean =>
    Math.abs(value - expected[i]) <= TOLERANCE * (1 + Math.abs(expected[i]));
  return answer.length === expected.length && Array.from(answer).every(isClose);
}

export async function race(name: EventName): Promise<Finish[]> {
  const { entries, held } = EVENTS[name](await plainOps());
  try {
    const field = Object.entries(entries) as [Contestant, Entry][];
    const answers = field.map(([, { answer }]) => answer());
    const wrong = answers.findIndex((answer) => !agree(answer, answers[0]));
    if (wrong >= 0) throw new Error(`${name}: ${field[wrong][0]} gives another answer, so the event is void.`);

    // In the first round the engine is still optimising whoever goes first.
    const rounds = Array.from({ length: ROUNDS }, () => field.map(([, { run }]) => bestTime(run, BUDGET_MS)));
    return field.map(([contestant], i) => ({ contestant, seconds: Math.min(...rounds.map((round) => round[i])) }));
  } finally {
    for (const handle of held) handle.dispose();
  }
}
