import type { VNode } from "preact";
import { useJob } from "../../engine/use-job.ts";
import { bind, FLOAT_DTYPES, settings } from "../../state/settings.ts";
import { showShape } from "../../tensors/shape.ts";
import { Select, TextField } from "../../ui/controls.tsx";
import { Figure, Readings } from "../../ui/figures.tsx";
import { Cells } from "../../ui/heat-map.tsx";
import { Workbench } from "../../ui/workbench.tsx";
import { readDimensions } from "./dimensions.ts";
import type { Sheets } from "./job.ts";

/** Steps of the golden angle keep neighbouring values far apart in hue. */
const colourOf = (value: number): string => `oklch(70% 0.16 ${130 + value * 137.5} / 0.4)`;

function SheetsFigure({ title, of: { shape, sheets } }: { title: string; of: Sheets }): VNode {
  return (
    <Figure title={title} note={showShape(shape)}>
      <div class="sheets">
        {sheets.map((rows, i) => (
          <Cells key={i} rows={rows} colour={colourOf} />
        ))}
        {sheets.length === 0 && "No elements"}
      </div>
    </Figure>
  );
}

function describeAxes(from: number[], to: number[]): Record<string, string> {
  return Object.fromEntries(
    to.map((length, axis) => {
      const before: number | undefined = from[axis - (to.length - from.length)];
      const change = before === undefined ? "is new" : before === length ? "is kept" : "repeats";
      return [`Axis ${axis} ${change}`, before === undefined ? `${length}` : `${before} → ${length}`];
    }),
  );
}

export function ExpandPanel(): VNode {
  const { chip, expandShape: shape, expandSize: size, expandDtype: dtype } = settings.value;
  const job = useJob("expand", { chip, shape, size, dtype });
  const view = job.result?.view;
  const controls = (
    <>
      <TextField label="Shape of x" problem={readDimensions(shape).problem} {...bind("expandShape")} />
      <TextField label="Expand to" problem={readDimensions(size).problem} {...bind("expandSize")} />
      <Select label="dtype" options={FLOAT_DTYPES} {...bind("expandDtype")} />
    </>
  );
  return (
    <Workbench job={job} controls={controls}>
      {view && (
        <>
          <div class="broadcast">
            <SheetsFigure title="x" of={view.x} />
            <span aria-hidden="true">→</span>
            <SheetsFigure title="out" of={view.out} />
          </div>
          <Readings of={describeAxes(view.x.shape, view.out.shape)} />
        </>
      )}
    </Workbench>
  );
}
