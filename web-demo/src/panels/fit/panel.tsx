import { dot, frame, line } from "@observablehq/plot";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useJob } from "../../engine/use-job.ts";
import { DATE_UNIT, toDate } from "../../files/dates.ts";
import { ownData } from "../../state/own-data.ts";
import { bind, DEFAULTS, MOST_POINTS, type Point, RANGES, settings, update } from "../../state/settings.ts";
import { AXIS, Chart, type ChartOptions } from "../../ui/chart.tsx";
import { Select, Slider } from "../../ui/controls.tsx";
import { Readings } from "../../ui/figures.tsx";
import { showNumber } from "../../ui/format.ts";
import { Handle } from "../../ui/handle.tsx";
import { Workbench } from "../../ui/workbench.tsx";
import type { FitView } from "./job.ts";

const MARGINS = { marginTop: 14, marginRight: 14, marginBottom: 26, marginLeft: 46 };
const INSIDE_MARGINS = {
  inset: Object.values(MARGINS)
    .map((margin) => `${margin}px`)
    .join(" "),
};

const MOST_COLUMNS_OFFERED = 100;

function fitPlot({ curve, dots, isDate }: FitView, isDraggable: boolean): ChartOptions {
  const axis = { ...AXIS, grid: true, domain: isDraggable ? [-1, 1] : undefined, inset: isDraggable ? 0 : 8 };
  const place = { x: ([x]: Point) => (isDate ? toDate(x) : x), y: ([, y]: Point) => y };
  return {
    ...MARGINS,
    ariaLabel: "The fitted curve",
    x: { ...axis, tickSpacing: 140, ...(isDate && { type: "utc", tickFormat: undefined }) },
    y: { ...axis, ticks: 5 },
    marks: [
      frame({ stroke: "var(--line)" }),
      isDraggable ? null : dot(dots, { ...place, fill: "var(--warm)", r: 3 }),
      line(curve, { ...place, stroke: "var(--accent)", strokeWidth: 3, clip: true }),
    ],
  };
}

function Formula({ view: { coefficients, centre, isDate } }: { view: FitView }): VNode {
  const inFull = (value: number): string => showNumber(value, 17);
  const signed = (value: number): string => `${value < 0 ? "−" : "+"}\u00a0${inFull(Math.abs(value))}`;
  const variable = centre === 0 ? "x" : `(x\u00a0${signed(-centre)})`;
  const terms = coefficients.map((c, power) =>
    power === 0 ? inFull(c) : `${signed(c)}${variable}${power > 1 ? "⁰¹²³⁴⁵⁶⁷⁸⁹"[power] : ""}`,
  );
  const notes = [
    isDate && `x is in ${DATE_UNIT}.`,
    centre !== 0 && "In powers of x itself, float64 has too few digits for this curve.",
  ].filter(Boolean);
  return (
    <>
      <p class="formula">y = {terms.join(" ")}</p>
      {notes.length > 0 && <p class="caption">{notes.join(" ")}</p>}
    </>
  );
}

function PointButtons({ points }: { points: Point[] }): VNode {
  // Steps of the golden ratio never land twice on one spot.
  const next: Point = [Number((((points.length * 0.618) % 1) * 1.8 - 0.9).toFixed(2)), 0];
  return (
    <>
      <button
        type="button"
        disabled={points.length === MOST_POINTS}
        onClick={() => update({ fitPoints: [...points, next] })}
      >
        Add a point
      </button>
      <button type="button" disabled={points.length === 1} onClick={() => update({ fitPoints: points.slice(0, -1) })}>
        Remove a point
      </button>
      <button type="button" onClick={() => update({ fitPoints: DEFAULTS.fitPoints })}>
        Reset
      </button>
    </>
  );
}

export function FitPanel(): VNode {
  const { chip, fitPoints: points, fitDegree: degree } = settings.value;
  const isDraggable = !ownData.value;
  const [xColumn, setXColumn] = useState(0);
  const [yColumn, setYColumn] = useState(1);
  const job = useJob("fit", { chip, source: ownData.value ?? points, xColumn, yColumn, degree });
  const shape = ownData.value?.tensor.shape;
  const options = [...Array(shape?.length === 2 ? Math.min(shape[1], MOST_COLUMNS_OFFERED) : 0).keys()];
  const columns = { options, captions: options.map((i) => ownData.value?.columns?.[i].name ?? `column ${i + 1}`) };
  const view = job.result?.view;
  const controls = (
    <>
      <Slider label="Degree" range={RANGES.fitDegree} {...bind("fitDegree")} />
      {options.length > 1 && (
        <>
          <Select label="x" {...columns} value={xColumn} onChange={setXColumn} />
          <Select label="y" {...columns} value={yColumn} onChange={setYColumn} />
        </>
      )}
      {isDraggable && <PointButtons points={points} />}
    </>
  );
  return (
    <Workbench job={job} controls={controls}>
      {view && (
        <>
          <div class="fit">
            <Chart options={fitPlot(view, isDraggable)} />
            <div class="handles" style={INSIDE_MARGINS}>
              {isDraggable &&
                points.map((point, i) => (
                  <Handle
                    key={i}
                    label={`Point ${i + 1}`}
                    point={point}
                    radius={1}
                    onMove={(moved) => update({ fitPoints: points.with(i, moved) })}
                  />
                ))}
            </div>
          </div>
          <Formula view={view} />
          <Readings
            of={{ "RMS error": showNumber(view.rmsError, 3), Rank: `${view.rank} of ${view.coefficients.length}` }}
          />
        </>
      )}
    </Workbench>
  );
}
