// Takes a call through both phases, and reports what the library said of each.
import { type Input, OpError, type Resident, type Tensor } from "laneops";
import { writeC } from "../code/c.ts";
import { writeJavaScript } from "../code/javascript.ts";
import { inputFile, printedValues } from "../code/values.ts";
import type { Savable } from "../files/savable.ts";
import { type Call, type Outputs, type PlannedCall, PRINTED, planCall, readOutputs } from "./call.ts";
import { instanceFor, plainOps } from "./instances.ts";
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
  /** The file that the code reads its inputs from, if it does not list them. */
  input?: File;
  /** What the code prints. */
  printed?: { name: string; values: number[] };
}

/** What every operator's panel gets back. There is no view of a refused call. */
export interface Shown<View> {
  report: Report;
  view?: View;
  downloads?: Record<string, Savable>;
}

const TIMING_BUDGET_MS = 20;

export async function attempt(chip: string, call: Call, timed = false): Promise<Attempt> {
  const instance = await instanceFor(chip);
  const { ops } = instance;
  const residents: Resident[] = [];
  const upload = (x: object): Input => residents[residents.push(ops.upload(x as Tensor)) - 1];
  let planned: PlannedCall | undefined;
  try {
    planned = planCall(ops, call, upload);
    const { plan } = planned;
    const path = /path: (.*), target:/.exec(instance.lastLine)?.[1] ?? "";
    if (!timed) plan.run();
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
    for (const resident of residents) resident.dispose();
  }
}

export async function perform(chip: string, call: Call): Promise<{ report: Report; outputs?: Outputs }> {
  const { phases, refusal, outputs } = await attempt(chip, call, true);
  // A C caller makes the outputs, so the program that a chip refuses needs their shapes too.
  const layouts = outputs ?? (await attempt("generic", call)).outputs;
  const [ops, file, name] = [await plainOps(), inputFile(call), PRINTED[call.operator]];
  const program = { ops, call, chip, outputs: layouts, file };
  const report = {
    operator: call.operator,
    phases,
    refusal,
    code: { javascript: writeJavaScript(program), c: writeC(program) },
    input: file && new File([file.bytes], file.name),
    printed: outputs && { name, values: printedValues(ops, outputs[name]) },
  };
  return { report, outputs };
}
