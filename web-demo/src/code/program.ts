import type { Ops } from "laneops";
import type { Call, Outputs } from "../engine/call.ts";
import type { InputFile } from "./values.ts";

/** What the code on show is written from. */
export interface Program {
  ops: Ops;
  call: Call;
  chip: string;
  /** Absent if no chip takes the call. */
  outputs: Outputs | undefined;
  /** Where the inputs are, unless they are listed. */
  file: InputFile | undefined;
}
