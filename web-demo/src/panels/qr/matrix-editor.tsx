import type { VNode } from "preact";
import { settings, update } from "../../state/settings.ts";
import { largestFinite } from "../../tensors/dataset.ts";
import { MOST_CELLS_ACROSS } from "../../tensors/heat-map.ts";
import { Figure } from "../../ui/figures.tsx";
import { tint } from "../../ui/heat-map.tsx";
import { readCell } from "./cells.ts";

function Stepper({ noun, length, onChange }: { noun: string; length: number; onChange(length: number): void }): VNode {
  return (
    <span class="stepper">
      <button
        type="button"
        aria-label={`Remove a ${noun}`}
        disabled={length === 1}
        onClick={() => onChange(length - 1)}
      >
        −
      </button>
      {length} {noun}
      {length > 1 && "s"}
      <button
        type="button"
        aria-label={`Add a ${noun}`}
        disabled={length === MOST_CELLS_ACROSS}
        onClick={() => onChange(length + 1)}
      >
        +
      </button>
    </span>
  );
}

export function MatrixEditor(): VNode {
  const cells = settings.value.qrCells;
  const [rows, columns] = [cells.length, cells[0].length];
  const limit = largestFinite(cells.flat().map((text) => readCell(text).value));
  const edit = (i: number, j: number, text: string): void => update({ qrCells: cells.with(i, cells[i].with(j, text)) });
  const resize = (height: number, width: number): void =>
    update({
      qrCells: Array.from({ length: height }, (_, i) => Array.from({ length: width }, (_, j) => cells[i]?.[j] ?? "1")),
    });

  return (
    <Figure title="A" note="type in any cell">
      <div class="matrix-editor" style={{ gridTemplateColumns: `repeat(${columns}, 1fr)` }}>
        {cells.flatMap((row, i) =>
          row.map((text, j) => (
            <input
              key={`${i} ${j}`}
              type="text"
              maxLength={40}
              aria-label={`Row ${i + 1}, column ${j + 1}`}
              aria-invalid={readCell(text).problem !== undefined}
              value={text}
              style={{ background: tint(readCell(text).value, limit) }}
              onInput={(event) => edit(i, j, event.currentTarget.value)}
            />
          )),
        )}
      </div>
      <div class="toolbar">
        <Stepper noun="row" length={rows} onChange={(height) => resize(height, columns)} />
        <Stepper noun="column" length={columns} onChange={(width) => resize(rows, width)} />
      </div>
    </Figure>
  );
}
