import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Outputs } from "../engine/call.ts";
import type { FileFormat } from "../files/encode.ts";
import { fileEngine } from "../state/own-data.ts";
import { Select } from "./controls.tsx";

/** Long enough for any browser to have started the download. */
const ADDRESS_LIFETIME_MS = 60_000;

export function Downloads({ tensors }: { tensors: Outputs }): VNode {
  const [chosen, setChosen] = useState("");
  const names = Object.keys(tensors);
  const name = names.includes(chosen) ? chosen : names[0];

  async function save(format: FileFormat): Promise<void> {
    const href = URL.createObjectURL(await fileEngine.run("encode", tensors[name], format));
    Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), ADDRESS_LIFETIME_MS);
  }

  return (
    <div class="toolbar downloads">
      <Select label="Download" options={names} value={name} onChange={setChosen} />
      <button type="button" onClick={() => save("npy")}>
        .npy
      </button>
      <button type="button" onClick={() => save("csv")}>
        CSV
      </button>
    </div>
  );
}
