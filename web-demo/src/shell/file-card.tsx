// Shows what was read from the visitor's file, and lets them read it another way.
import type { VNode } from "preact";
import { type Choices, type Doubt, SEPARATORS, type Separator, type TablePreview } from "../files/reading.ts";
import { choose, closeFile, type OpenFile } from "../state/own-data.ts";
import { showShape } from "../tensors/shape.ts";
import { NumberField, Segments, Select } from "../ui/controls.tsx";
import { HeatMapFigure } from "../ui/heat-map.tsx";
import { Problem } from "../ui/problem.tsx";

function Question({ doubt: { text, answers } }: { doubt: Doubt }): VNode {
  if (!answers) return <Problem>{text}</Problem>;
  return (
    <div class="toolbar question">
      <p role="alert">{text}</p>
      {answers.map(({ label, choices }) => (
        <button key={label} type="button" onClick={() => choose(choices)}>
          {label}
        </button>
      ))}
    </div>
  );
}

function TableControls({ choices }: { choices: TablePreview["choices"] }): VNode {
  const bind = <Key extends keyof Choices>(key: Key) => ({
    value: choices[key] as NonNullable<Choices[Key]>,
    onChange: (value: Choices[Key]) => choose({ [key]: value }),
  });
  return (
    <div class="toolbar">
      <Select label="Separator" options={Object.keys(SEPARATORS) as Separator[]} {...bind("separator")} />
      <Segments label="Decimal mark" options={{ ".": "Decimal point", ",": "Decimal comma" }} {...bind("mark")} />
      <NumberField label="Heading rows" {...bind("headingRows")} />
      {choices.dotted && (
        <Segments label="Cells like 01.2024" options={{ dates: "Dates", numbers: "Numbers" }} {...bind("dotted")} />
      )}
      {choices.missing && (
        <Segments label="Missing values" options={{ skip: "Skip gaps", NaN: "Gaps are NaN" }} {...bind("missing")} />
      )}
    </div>
  );
}

function TableRows({ table: { choices, columns, rows } }: { table: TablePreview }): VNode {
  const tick = (index: number, isUsed: boolean): void => choose({ columns: { ...choices.columns, [index]: isUsed } });
  return (
    <div class="scrolls">
      <table class="preview" aria-label="First and last rows">
        <thead>
          <tr>
            <th scope="col">Line</th>
            {columns.map(({ name, isUsed }, i) => (
              <th key={i} scope="col">
                <label>
                  <input type="checkbox" checked={isUsed} onChange={() => tick(i, !isUsed)} /> {name}
                </label>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ line, cells }, row) => (
            <tr key={line} class={row > 0 && line > rows[row - 1].line + 1 ? "after-gap" : ""}>
              <th scope="row">{line}</th>
              {cells.map(({ text, isRead }, i) => (
                <td key={i} class={isRead ? "read" : ""}>
                  {text}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function FileCard({ opened }: { opened: OpenFile }): VNode {
  const { file, data, notes, doubt, table, tensors, glimpse } = opened;
  const summary = data ? [`${data.tensor.dtype} ${showShape(data.tensor.shape)}`, ...notes] : ["is not in use yet"];
  return (
    <section class="card file" aria-label="What was read">
      <div class="toolbar">
        <p role="status">
          <strong>{file.name}</strong> {summary.join(", ")}
        </p>
        {tensors && tensors.names.length > 1 && (
          <Select
            label="Tensor"
            options={tensors.names}
            value={tensors.chosen}
            onChange={(tensor) => choose({ tensor })}
          />
        )}
        <button type="button" onClick={closeFile}>
          Remove
        </button>
      </div>
      {doubt && <Question doubt={doubt} />}
      <details open={!data?.isPicture}>
        <summary>What was read</summary>
        {table && <TableControls choices={table.choices} />}
        {table && <TableRows table={table} />}
        {glimpse && <HeatMapFigure title="Values" map={glimpse} numbersOnly />}
      </details>
    </section>
  );
}
