// The visitor's own data, which takes the place of the panels' samples. It never leaves the browser.
import { signal } from "@preact/signals";
import { Engine } from "../engine/client.ts";
import type { Opened } from "../files/open.ts";
import { settings, update } from "./settings.ts";

export const ownData = signal<(Opened & { name: string }) | undefined>(undefined);
export const ownDataProblem = signal<string | undefined>(undefined);

/** A worker of its own, so that a long computation neither delays a file nor takes it along when cancelled. */
export const fileEngine = new Engine();

export async function openFile(file: File): Promise<void> {
  try {
    ownData.value = { ...(await fileEngine.run("open", file)), name: file.name };
    ownDataProblem.value = undefined;
    if (["expand", "race"].includes(settings.value.panel)) update({ panel: "quantize" });
  } catch (error) {
    ownDataProblem.value = `${file.name}: ${(error as Error).message}`;
  }
}
