import { signal } from "@preact/signals";
import { proxy } from "comlink";
import type { VNode } from "preact";
import { Engine } from "../../engine/client.ts";
import { useCancelOnLeaving } from "../../engine/use-cancel-on-leaving.ts";
import { consoleSource } from "../../state/console-source.ts";
import { ownData } from "../../state/own-data.ts";
import { settings } from "../../state/settings.ts";
import { Editor } from "../../ui/editor.tsx";
import type { Line } from "./job.ts";

/** Not the panels' worker, whose globals the visitor's code could change. */
const sandbox = new Engine();
const lines = signal<Line[]>([]);
const running = signal(false);

function print(line: Line): void {
  lines.value = [...lines.value, line];
}

async function run(): Promise<void> {
  if (running.value) return;
  // The last run's worker may still have timers going.
  sandbox.cancel();
  lines.value = [];
  running.value = true;
  await sandbox
    .run("evaluate", consoleSource.value, settings.value.chip, ownData.value?.tensor, proxy(print))
    .catch(({ message }: Error) => print({ text: message, isError: true }));
  running.value = false;
}

function edit(text: string): void {
  consoleSource.value = text;
}

export function ConsolePanel(): VNode {
  useCancelOnLeaving(sandbox);
  return (
    <section class="card" aria-label="Result" aria-busy={running.value}>
      <div class="toolbar">
        <button type="button" class="primary" onClick={running.value ? () => sandbox.cancel() : run}>
          {running.value ? "Cancel" : "Run"}
        </button>
        <p class="caption">Ctrl+Enter or ⌘+Enter also runs it. A link never carries this code.</p>
      </div>
      <div class="console">
        <Editor
          label="Your JavaScript"
          language="javascript"
          text={consoleSource.value}
          editing={{ onChange: edit, onRun: run }}
        />
        <div role="log" aria-label="Output">
          {lines.value.map(({ text, isError }, i) => (
            <p key={i} class={isError ? "failed" : ""}>
              {text}
            </p>
          ))}
        </div>
      </div>
    </section>
  );
}
