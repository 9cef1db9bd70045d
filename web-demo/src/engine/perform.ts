// Takes a call through both phases, and reports what the library said of each.
import { OpError } from "laneops";
import { writeC } from "../code/c.ts";
import { writeJavaScript } from "../code/javascript.ts";
import { type Call, type Outputs, type PlannedCall, planCall, readOutputs } from "./call.ts";
import { instanceFor } from "./instances.ts";
import { bestTime } from "./stopwatch.ts";

export interface Refusal {
  status: number;
  code: string;
  message: string;
}

export interface Phases {
  workspaceBytes: number;
  path: string;
  target: string;
  seconds: number;
}

export type Attempt =
  { phases: Phases; outputs: Outputs; refusal?: never } | { refusal: Refusal; phases?: never; outputs?: never };

export interface Report {
  operator: Call["operator"];
  phases?: Phases;
  refusal?: Refusal;
  code: { javascript: string; c: string };
}

/** What every operator's panel gets back. There is no view of a refused call. */
export interface Shown<View> {
  report: Report;
  view?: View;
  downloads?: Outputs;
}

const TIMING_BUDGET_MS = 20;

export async function attempt(chip: string, call: Call, timed = false): Promise<Attempt> {
  const instance = await instanceFor(chip);
  const { ops } = instance;
  const inputs = Object.entries(call.inputs).map(([name, tensor]) => [name, ops.upload(tensor)] as const);
  let planned: PlannedCall | undefined;
  try {
    planned = planCall(ops, call, Object.fromEntries(inputs));
    const { plan } = planned;
    const path = /path: (.*), target:/.exec(instance.lastLine)?.[1] ?? "";
    plan.run();
    const seconds = timed ? bestTime(() => plan.run(), TIMING_BUDGET_MS) : Number.NaN;
    const { target, relaxedSimd } = ops.info();
    const phases = {
      workspaceBytes: plan.workspaceSize,
      path,
      target: relaxedSimd ? `${target}, relaxed SIMD` : target,
      seconds,
    };
    return { phases, outputs: readOutputs(planned) };
  } catch (error) {
    if (!(error instanceof OpError)) throw error;
    return { refusal: { status: error.status, code: error.code, message: error.message } };
  } finally {
    planned?.plan.dispose();
    for (const [, resident] of inputs) resident.dispose();
  }
}

export async function perform(chip: string, call: Call): Promise<{ report: Report; outputs?: Outputs }> {
  const { phases, refusal, outputs } = await attempt(chip, call, true);
  // A C caller makes the outputs, so the program that a chip refuses needs their shapes too.
  const layouts = outputs ?? (await attempt("generic", call)).outputs;
  const code = { javascript: writeJavaScript(call, chip), c: writeC(call, chip, layouts) };
  return { report: { operator: call.operator, phases, refusal, code }, outputs };
}
