import type { TargetedEvent, VNode } from "preact";
import { LARGEST_FILE_MB } from "../files/reading.ts";
import { cancelRead, fileProblem, openFile, pendingRead } from "../state/own-data.ts";
import { Problem } from "../ui/problem.tsx";

const ACCEPTED = "image/*,.npy,.safetensors,.csv,.tsv,.txt,.json";

function pick({ currentTarget: input }: TargetedEvent<HTMLInputElement>): void {
  if (input.files?.[0]) openFile(input.files[0]);
  // Otherwise choosing the same file again, once mended, would do nothing.
  input.value = "";
}

function dismiss(): void {
  fileProblem.value = undefined;
}

export function DataBar(): VNode {
  const read = pendingRead.value;
  return (
    <section class="data-bar" aria-label="Your data">
      <label class="button">
        Open a file
        <input type="file" class="unseen" accept={ACCEPTED} onChange={pick} />
      </label>
      {read ? (
        <>
          <p>
            Reading {read.name} <progress aria-label="Reading" value={read.share} />
          </p>
          <button type="button" onClick={cancelRead}>
            Stop reading
          </button>
        </>
      ) : (
        <p>or drop a picture, CSV, .npy or .safetensors of up to {LARGEST_FILE_MB}&nbsp;MB, or paste cells</p>
      )}
      {fileProblem.value && <Problem onDismiss={dismiss}>{fileProblem.value}</Problem>}
    </section>
  );
}
