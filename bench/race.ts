// Times contenders in turns, so that a drifting machine treats them alike.
import { isPeer } from "./report/results.ts";

const WARM_UP_SECONDS = 0.025;
const SAMPLE_SECONDS = 0.001;
const ROUND_SECONDS = 0.005;
const ROUNDS = 5;
/** A contender that has had this long sits out the remaining rounds. */
const BUDGET_SECONDS = 0.3;
/** So does a peer that is this far behind another. */
const HOPELESS_RATIO = 2.5;
/** But not in these first rounds, in which the engine may still be optimising it. */
const FAIR_ROUNDS = 2;
/** A peer whose checked call took this long is not called again. */
const SINGLE_SHOT_SECONDS = 0.7;

export interface Runner {
  name: string;
  /** How long the call took whose answer was checked. */
  checkedSeconds?: number;
  /** Makes so many calls, and gives the seconds that they took. */
  time(calls: number): number | Promise<number>;
}

class Lane {
  readonly runner: Runner;
  readonly isPeer: boolean;
  /** Seconds per call: the median of the best round. A peer's checked call counts as a round. */
  best: number;
  spent = 0;
  #calls = 1;

  constructor(runner: Runner) {
    this.runner = runner;
    this.isPeer = isPeer(runner.name);
    this.best = (this.isPeer && runner.checkedSeconds) || Infinity;
  }

  async run(duration: number): Promise<void> {
    const samples: number[] = [];
    for (const end = this.spent + duration; this.spent < end; ) {
      const seconds = await this.runner.time(this.#calls);
      this.spent += seconds;
      samples.push(seconds / this.#calls);
      this.#calls = Math.min(4 * this.#calls, Math.ceil((this.#calls * SAMPLE_SECONDS) / seconds));
    }
    this.best = Math.min(this.best, samples.sort((a, b) => a - b)[samples.length >> 1]);
  }
}

/** Seconds per call, by contender. */
export async function race(runners: Runner[]): Promise<Record<string, number>> {
  const lanes = runners.map((runner) => new Lane(runner));
  const peers = lanes.filter((lane) => lane.isPeer);
  const racing = lanes.filter((lane) => !(lane.isPeer && (lane.runner.checkedSeconds ?? 0) > SINGLE_SHOT_SECONDS));
  for (const lane of racing) await lane.run(WARM_UP_SECONDS);
  for (let round = 0; round < ROUNDS; round++) {
    const hopeless = round < FAIR_ROUNDS ? Infinity : HOPELESS_RATIO * Math.min(...peers.map((lane) => lane.best));
    for (const lane of racing) {
      if (lane.spent <= BUDGET_SECONDS && !(lane.isPeer && lane.best > hopeless)) await lane.run(ROUND_SECONDS);
    }
  }
  return Object.fromEntries(lanes.map((lane) => [lane.runner.name, lane.best]));
}
