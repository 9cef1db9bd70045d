// What lies behind the result on screen: the two phases of its call, and that call as code.
import type { VNode } from "preact";
import type { Report, Shown } from "../engine/perform.ts";
import { consoleFile, replaceSource } from "../state/console-source.ts";
import { bind, settings, update } from "../state/settings.ts";
import { Segments } from "./controls.tsx";
import { CopyButton } from "./copy-button.tsx";
import { Downloads, saveFile } from "./downloads.tsx";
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

interface Props {
  shown: Shown<unknown>;
  /** What the downloads are named after. */
  source: string;
  /** While the next result is on its way, this one cannot be taken. */
  isStale: boolean;
}

export function Inspector({ shown: { report, downloads }, source, isStale }: Props): VNode {
  const { input, printed } = report;
  const { language } = settings.value;
  const text = report.code[language];
  function openInConsole(): void {
    replaceSource(text);
    consoleFile.value = input;
    update({ panel: "console" });
  }
  return (
    <fieldset class="inspector" disabled={isStale}>
      <section class="card" aria-label="The two phases">
        <TwoPhases report={report} />
        {downloads && <Downloads source={source} results={downloads} />}
      </section>
      <section class="card code" aria-label="Code">
        <div class="toolbar">
          <Segments label="Language" options={{ javascript: "JavaScript", c: "C" }} {...bind("language")} />
          <span class="gap" />
          {input && (
            <button type="button" onClick={() => saveFile(input, input.name)}>
              Save its input
            </button>
          )}
          {language === "javascript" && (
            <button type="button" onClick={openInConsole}>
              To console
            </button>
          )}
          <CopyButton key={language} label="Copy" text={() => text} />
        </div>
        <Editor key={language} label="The current call" language={language} text={text} />
        {printed && (
          <p class="caption">
            It prints the start of <code>{printed.name}</code>: <samp>{printed.values.join(" ")}</samp>
          </p>
        )}
      </section>
    </fieldset>
  );
}
