import type { TargetedEvent, VNode } from "preact";
import { LARGEST_FILE_MB } from "../files/limit.ts";
import { openFile, ownData, ownDataProblem } from "../state/own-data.ts";
import { showShape } from "../tensors/shape.ts";
import { Problem } from "../ui/problem.tsx";

function choose({ currentTarget: input }: TargetedEvent<HTMLInputElement>): void {
  if (input.files?.[0]) openFile(input.files[0]);
  // Otherwise choosing the same file again, once mended, would do nothing.
  input.value = "";
}

function forget(): void {
  ownData.value = ownDataProblem.value = undefined;
}

export function DataBar(): VNode {
  const data = ownData.value;
  return (
    <section class="data-bar" aria-label="Your data">
      <label class="button">
        Open a file
        <input type="file" class="unseen" accept="image/*,.npy,.csv,.tsv,.txt" onChange={choose} />
      </label>
      {data ? (
        <>
          <p role="status">
            <strong>{data.name}</strong>{" "}
            {[`${data.tensor.dtype} ${showShape(data.tensor.shape)}`, ...data.notes].join(", ")}
          </p>
          <button type="button" onClick={forget}>
            Remove
          </button>
        </>
      ) : (
        <p>or drop a picture, .npy or CSV of up to {LARGEST_FILE_MB}&nbsp;MB, or paste cells</p>
      )}
      {ownDataProblem.value && <Problem>{ownDataProblem.value}</Problem>}
    </section>
  );
}
