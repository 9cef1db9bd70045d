// The two phases for a whole function.
import { Values } from "../arguments/values.js";
import { aliasDispose } from "../memory/handle.js";
import { Arguments } from "./arguments.js";
import { Program } from "./program.js";
import { Recorder, type Tracing } from "./recorder.js";

/** How many sets of shapes and dtypes a compiled function remembers. */
const KEPT_PROGRAMS = 32;

type Body = (...args: unknown[]) => unknown;

interface Known {
  readonly key: Arguments;
  readonly program: Program;
}

export function compile(tracing: Tracing, body: unknown): Body & Disposable {
  const read = new Values("compile", tracing.instance);
  if (typeof body !== "function") read.expected("the argument", body, "a function");
  /** The most recently used first. */
  let known: Known[] | undefined = [];

  const compiled = (...args: unknown[]): unknown => {
    tracing.instance.runtime.enter("compile");
    if (!known) return read.refuse("the function has been disposed");
    // Inside another function that is being compiled, its calls become part of that one.
    if (tracing.recorder) return (body as Body)(...args);
    const given = new Arguments(read, args);
    const { tensors } = given;
    let index = 0;
    while (index < known.length && !matches(known[index] as Known, given)) index++;
    if (index === known.length) {
      const program = record(tracing, body as Body, args, given);
      known.unshift({ key: given.keepAsKey(), program });
      if (known.length > KEPT_PROGRAMS) known.pop()?.program.dispose();
    } else if (index > 0) {
      known.unshift(...known.splice(index, 1));
    }
    return (known[0] as Known).program.run(tensors);
  };
  const dispose = () => {
    if (!tracing.instance.runtime.isDisposed) tracing.instance.runtime.enter("dispose");
    for (const { program } of known ?? []) program.dispose();
    known = undefined;
  };
  return aliasDispose(Object.assign(compiled, { dispose }));
}

function matches({ key, program }: Known, given: Arguments): boolean {
  return given.match(key, program.needsWholeness);
}

function record(tracing: Tracing, body: Body, args: unknown[], given: Arguments): Program {
  const recorder = new Recorder(tracing, given.tensors);
  tracing.recorder = recorder;
  try {
    const returned = body(...Arguments.replaced(args, (index) => recorder.argument(index)));
    if (returned instanceof Promise)
      new Values("compile").refuse("the function is async; expected one that returns its tensors");
    return new Program(tracing.instance, recorder, returned);
  } finally {
    tracing.recorder = undefined;
    recorder.isOpen = false;
    // The program has a lease of its own on them.
    for (const constant of recorder.constants) constant.dispose();
  }
}
