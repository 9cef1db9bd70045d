import { openFile } from "../state/own-data.ts";

/** Whether a paste is meant for the field that has the focus. Several cells are never meant for one matrix cell. */
function isForField({ target }: ClipboardEvent, text: string): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest(".matrix-editor")) return !/[\t\n]/.test(text.trim());
  return target.closest("input[type=text], input[type=number], .cm-editor") !== null;
}

/** The whole page takes a dropped file, a pasted picture or pasted cells. */
export function acceptDropsAndPastes(): void {
  const showDropping = (on: boolean): boolean => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    showDropping(true);
  });
  addEventListener("dragleave", () => showDropping(false));
  addEventListener("drop", (event) => {
    showDropping(false);
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    openFile(file);
  });
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    // Spreadsheets also put a picture of the cells on the clipboard, so text comes first.
    const file = text.trim() ? new File([text], "Pasted cells") : event.clipboardData?.files[0];
    if (!file || isForField(event, text)) return;
    event.preventDefault();
    openFile(file);
  });
}
