import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Engine } from "../engine/client.ts";
import { type FileFormat, formatsOf, type Savable } from "../files/savable.ts";
import { Select } from "./controls.tsx";
import { Problem } from "./problem.tsx";

/** Long enough for any browser to have started the download. */
const ADDRESS_LIFETIME_MS = 60_000;
const CAPTIONS: Record<FileFormat, string> = { npy: ".npy", csv: "CSV", safetensors: ".safetensors" };

/** A worker that nothing cancels. */
const writer = new Engine();

export function saveFile(contents: Blob, name: string): void {
  const href = URL.createObjectURL(contents);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), ADDRESS_LIFETIME_MS);
}

/** A file is named after `source` and its result. */
export function Downloads({ source, results }: { source: string; results: Record<string, Savable> }): VNode {
  const [chosen, setChosen] = useState("");
  const [problem, setProblem] = useState<string>();
  const names = Object.keys(results);
  const name = names.includes(chosen) ? chosen : names[0];

  function save(format: FileFormat): void {
    setProblem(undefined);
    writer.run("encode", name, results[name], format).then(
      (contents) => saveFile(contents, `${source}-${name}.${format}`),
      ({ message }: Error) => setProblem(message),
    );
  }

  return (
    <div class="toolbar downloads">
      <Select label="Download" options={names} value={name} onChange={setChosen} />
      {formatsOf(results[name]).map((format) => (
        <button key={format} type="button" onClick={() => save(format)}>
          {CAPTIONS[format]}
        </button>
      ))}
      {problem && <Problem>{problem}</Problem>}
    </div>
  );
}
