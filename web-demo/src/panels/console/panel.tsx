import { signal } from "@preact/signals";
import { proxy } from "comlink";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Cancelled, Engine } from "../../engine/client.ts";
import {
  consoleFile,
  consoleSource,
  editSource,
  hasEarlierSource,
  isSourceKept,
  showEarlierSource,
} from "../../state/console-source.ts";
import { ownData } from "../../state/own-data.ts";
import { settings } from "../../state/settings.ts";
import { Editor } from "../../ui/editor.tsx";
import { Problem } from "../../ui/problem.tsx";
import type { Line } from "./job.ts";

/** Not the panels' worker, whose globals the visitor's code could change. */
const sandbox = new Engine();
const lines = signal<Line[]>([]);
/** Once the top level has returned, its timers and promises may still be at work. */
const stage = signal<"stopped" | "running" | "returned">("stopped");
let runs = 0;

function stop(): void {
  runs++;
  sandbox.cancel();
  if (stage.value !== "stopped") lines.value = [...lines.value, { text: "Stopped.", isError: false }];
  stage.value = "stopped";
}

async function run(): Promise<void> {
  stop();
  const thisRun = runs;
  const print = (line: Line): void => {
    if (runs === thisRun) lines.value = [...lines.value, line];
  };
  lines.value = [];
  stage.value = "running";
  const { chip } = settings.value;
  const inputs = { source: consoleSource.value, chip, data: ownData.value?.tensor, file: consoleFile.value };
  try {
    await sandbox.run("evaluate", inputs, proxy(print));
  } catch (error) {
    if (error instanceof Cancelled) return;
    print({ text: (error as Error).message, isError: true });
  }
  stage.value = "returned";
}

export function ConsolePanel(): VNode {
  useEffect(() => stop, []);
  return (
    <section class="card" aria-label="Result" aria-busy={stage.value === "running"}>
      <div class="toolbar">
        <button type="button" class="primary" onClick={run}>
          Run
        </button>
        <button type="button" disabled={stage.value === "stopped"} onClick={stop}>
          Stop
        </button>
        {hasEarlierSource.value && (
          <button type="button" onClick={showEarlierSource}>
            Earlier code
          </button>
        )}
        <p class="caption">Ctrl+Enter or ⌘+Enter also runs it. This browser keeps the code, and no link carries it.</p>
      </div>
      {!isSourceKept.value && <Problem>This browser will not store the code, so copy it before you leave.</Problem>}
      <div class="console">
        <Editor
          label="Your JavaScript"
          language="javascript"
          text={consoleSource.value}
          editing={{ onChange: editSource, onRun: run }}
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
