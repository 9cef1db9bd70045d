import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Cancelled, engine, type JobName, type JobResult } from "./client.ts";
import { useCancelOnLeaving } from "./use-cancel-on-leaving.ts";
import type { Jobs } from "./worker.ts";

export interface Job<Result> {
  /** The latest result, which stays on screen while the next is computed. */
  result?: Result;
  error?: Error;
  /** Whether the result is not yet that of the current inputs. */
  busy: boolean;
  retry(): void;
}

/**
 * Runs a job whenever one of its inputs changes. Changes made during a run are merged into one more run, so a drag
 * never builds a queue. Cancelling drops that run too.
 */
export function useJob<Name extends JobName>(
  name: Name,
  inputs: Parameters<Jobs[Name]>[0] & object,
): Job<JobResult<Name>> {
  const [attempt, setAttempt] = useState(0);
  const wanted = useMemo(() => inputs, [attempt, ...Object.values(inputs)]);
  const [state, setState] = useState<{ result?: JobResult<Name>; error?: Error; answers?: object }>({});
  const queue = useRef<{ running: boolean; next?: object }>({ running: false }).current;

  async function submit(): Promise<void> {
    queue.next = wanted;
    if (queue.running) return;
    queue.running = true;
    while (queue.next) {
      const asked: object = queue.next;
      try {
        setState({ result: await engine.run(name, ...([asked] as Parameters<Jobs[Name]>)), answers: asked });
      } catch (error) {
        setState({ error: error as Error, answers: error instanceof Cancelled ? queue.next : asked });
        if (error instanceof Cancelled) break;
      }
      if (queue.next === asked) break;
    }
    queue.running = false;
  }

  useEffect(() => void submit(), [wanted]);
  useCancelOnLeaving(engine);
  const busy = state.answers !== wanted;
  return { result: state.result, error: busy ? undefined : state.error, busy, retry: () => setAttempt(attempt + 1) };
}
