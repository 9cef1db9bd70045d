import type { ComponentChildren, VNode } from "preact";
import { engine } from "../engine/client.ts";
import type { Shown } from "../engine/perform.ts";
import type { Job } from "../engine/use-job.ts";
import { ownData, pendingRead } from "../state/own-data.ts";
import { settings } from "../state/settings.ts";
import { Inspector } from "./inspector.tsx";
import { Problem } from "./problem.tsx";

interface Props {
  job: Job<Shown<unknown> | undefined>;
  controls: ComponentChildren;
  /** Names the downloads, in place of the panel, when there is no file. */
  sample?: string;
  children: ComponentChildren;
}

/** What every operator's panel has: controls, any refusal right under them, the result, and the inspector. */
export function Workbench({ job: { result, error, busy, retry }, controls, sample, children }: Props): VNode {
  const refusal = result?.report.refusal;
  const source = ownData.value?.name ?? sample ?? settings.value.panel;
  const isStale = busy || pendingRead.value !== undefined;
  return (
    <>
      <section class="card" aria-label="Result" aria-busy={isStale}>
        <div class="toolbar">{controls}</div>
        {busy && (
          <div class="working">
            Computing…{" "}
            <button type="button" onClick={() => engine.cancel()}>
              Cancel
            </button>
          </div>
        )}
        {refusal && (
          <Problem>
            <strong>Refused.</strong> {refusal.message}
          </Problem>
        )}
        {children}
        {/* Below the result, so that a matrix does not move while it is being typed. */}
        {error && (
          <Problem>
            {error.message}{" "}
            {error.name === "Cancelled" && (
              <button type="button" onClick={retry}>
                Run again
              </button>
            )}
          </Problem>
        )}
      </section>
      {result && <Inspector shown={result} source={source} isStale={isStale} />}
    </>
  );
}
