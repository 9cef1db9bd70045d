import { useEffect, useRef, useState } from "preact/hooks";
import { engine, type JobName, type JobResult } from "./client.ts";
import { useCancelOnLeaving } from "./use-cancel-on-leaving.ts";
import type { Jobs } from "./worker.ts";

export interface Job<Result> {
  /** The latest result, which stays on screen while the next is computed. */
  result?: Result;
  error?: Error;
  busy: boolean;
  retry(): void;
}

/**
 * Runs a job whenever one of its inputs changes. Changes made during a run are merged into one more run, so a drag
 * never builds a queue.
 */
export function useJob<Name extends JobName>(
  name: Name,
  inputs: Parameters<Jobs[Name]>[0] & object,
): Job<JobResult<Name>> {
  const [state, setState] = useState<Omit<Job<JobResult<Name>>, "retry">>({ busy: true });
  const queue = useRef<{ running: boolean; next?: object }>({ running: false }).current;

  async function submit(): Promise<void> {
    queue.next = inputs;
    if (queue.running) return;
    queue.running = true;
    setState(({ result }) => ({ result, busy: true }));
    while (queue.next) {
      const args = [queue.next] as Parameters<Jobs[Name]>;
      queue.next = undefined;
      const outcome = await engine.run(name, ...args).then(
        (result) => ({ result }),
        (error: Error) => ({ error }),
      );
      setState({ ...outcome, busy: queue.next !== undefined });
    }
    queue.running = false;
  }

  useEffect(() => void submit(), Object.values(inputs));
  useCancelOnLeaving(engine, () => {
    queue.next = undefined;
  });
  return { ...state, retry: submit };
}
