// The visitor's own data, which takes the place of the panels' samples. It never leaves the browser.
import { computed, effect, signal } from "@preact/signals";
import { proxy } from "comlink";
import { Cancelled, Engine } from "../engine/client.ts";
import type { Opened } from "../files/open.ts";
import type { Choices } from "../files/reading.ts";
import type { Dataset } from "../tensors/dataset.ts";
import { settings, takesData, update } from "./settings.ts";

export interface OpenFile extends Opened {
  file: File;
  choices: Choices;
  data?: Dataset;
  /** The file to go back to, for as long as this one gives no data. */
  previous?: OpenFile;
}

export const openedFile = signal<OpenFile | undefined>(undefined);
export const ownData = computed(() => openedFile.value?.data);
export const fileProblem = signal<string | undefined>(undefined);
/** The read that is under way. */
export const pendingRead = signal<{ name: string; share?: number } | undefined>(undefined);

/** A worker of its own, so that a long computation neither delays a file nor takes it along when cancelled. */
const reader = new Engine();
let reads = 0;

// A file's error has had its say once the visitor turns to something else.
effect(() => {
  if (settings.value) fileProblem.value = undefined;
});

export function cancelRead(): void {
  if (reader.isBusy) reader.cancel();
  pendingRead.value = undefined;
}

export async function openFile(file: File, choices: Choices = {}): Promise<void> {
  cancelRead();
  const { name } = file;
  const id = `file ${++reads}`;
  fileProblem.value = undefined;
  pendingRead.value = { name };
  const report = (share: number): void => {
    if (pendingRead.value?.name === name) pendingRead.value = { name, share };
  };
  if (!takesData(settings.value.panel)) update({ panel: "quantize" });
  try {
    const opened = await reader.run("open", file, choices, proxy(report));
    const data = opened.data && { ...opened.data, id, name: name.replace(/\.\w+$/, "") };
    const last = openedFile.value;
    const previous = last?.data && last.file !== file ? last : last?.previous;
    openedFile.value = { ...opened, file, choices, data, previous: data ? undefined : previous };
  } catch (error) {
    if (error instanceof Cancelled) return;
    fileProblem.value = `${name}: ${(error as Error).message}`;
  }
  pendingRead.value = undefined;
}

/** Reads the file again. Columns are other columns under another separator, so their ticks do not outlast it. */
export function choose(changes: Choices): void {
  const { file, choices } = openedFile.value as OpenFile;
  openFile(file, { ...choices, ...(changes.separator && { columns: undefined }), ...changes });
}

export function closeFile(): void {
  cancelRead();
  openedFile.value = openedFile.value?.previous;
  fileProblem.value = undefined;
}
