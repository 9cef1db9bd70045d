// What lies behind the result on screen: the two phases of its call, and that call as code.
import type { VNode } from "preact";
import type { Outputs } from "../engine/call.ts";
import type { Report } from "../engine/perform.ts";
import { consoleSource } from "../state/console-source.ts";
import { bind, settings, update } from "../state/settings.ts";
import { Segments } from "./controls.tsx";
import { CopyButton } from "./copy-button.tsx";
import { Downloads } from "./downloads.tsx";
import { Editor } from "./editor.tsx";
import { Readings } from "./figures.tsx";
import { showBytes, showTime } from "./format.ts";

function TwoPhases({ report: { operator, phases, refusal } }: { report: Report }): VNode {
  const status = refusal ? `${refusal.status} ${refusal.code}` : "0 ACLNN_SUCCESS";
  return (
    <>
      <h2>
        The two phases of <code>{operator}</code>
      </h2>
      <h3>
        <b class={refusal ? "refused" : "passed"}>1</b> Validate and plan
      </h3>
      <Readings
        layout="list"
        of={{ Status: status, Workspace: phases && showBytes(phases.workspaceBytes), Path: phases?.path }}
      />
      <h3>
        <b class={refusal ? "" : "passed"}>2</b> Compute
      </h3>
      <Readings
        layout="list"
        of={{ "SIMD target": phases?.target, Time: phases ? showTime(phases.seconds) : "not run" }}
      />
    </>
  );
}

export function Inspector({ report, downloads }: { report: Report; downloads?: Outputs }): VNode {
  const { language } = settings.value;
  const text = report.code[language];
  function openInConsole(): void {
    consoleSource.value = text;
    update({ panel: "console" });
  }
  return (
    <div class="inspector">
      <section class="card" aria-label="The two phases">
        <TwoPhases report={report} />
        {downloads && <Downloads tensors={downloads} />}
      </section>
      <section class="card code" aria-label="Code">
        <div class="toolbar">
          <Segments label="Language" options={{ javascript: "JavaScript", c: "C" }} {...bind("language")} />
          <span class="gap" />
          {language === "javascript" && (
            <button type="button" onClick={openInConsole}>
              To console
            </button>
          )}
          <CopyButton key={language} label="Copy" text={() => text} />
        </div>
        <Editor key={language} label="The current call" language={language} text={text} />
      </section>
    </div>
  );
}
