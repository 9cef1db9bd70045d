import { dot, frame, line, type PlotOptions } from "@observablehq/plot";
import type { VNode } from "preact";
import { useJob } from "../../engine/use-job.ts";
import { ownData } from "../../state/own-data.ts";
import { bind, DEFAULTS, MOST_POINTS, type Point, RANGES, settings, update } from "../../state/settings.ts";
import { Chart } from "../../ui/chart.tsx";
import { Slider } from "../../ui/controls.tsx";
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

function fitPlot({ curve, dots }: FitView, isDraggable: boolean): PlotOptions {
  const axis = {
    label: null,
    grid: true,
    ticks: 5,
    tickSize: 0,
    tickFormat: (value: number) => showNumber(value, 6),
    domain: isDraggable ? [-1, 1] : undefined,
  };
  return {
    ...MARGINS,
    ariaLabel: "The fitted curve",
    x: axis,
    y: axis,
    marks: [
      frame({ stroke: "var(--line)" }),
      isDraggable ? null : dot(dots, { fill: "var(--warm)", r: 3 }),
      line(curve, { stroke: "var(--accent)", strokeWidth: 3, clip: true }),
    ],
  };
}

function Formula({ view: { coefficients, centre, radius } }: { view: FitView }): VNode {
  const variable = centre === 0 && radius === 1 ? "x" : "t";
  const signed = (value: number, digits?: number): string =>
    `${value < 0 ? "−" : "+"}\u00a0${showNumber(Math.abs(value), digits)}`;
  const terms = coefficients.map((c, power) =>
    power === 0 ? showNumber(c) : `${signed(c)}${variable}${power > 1 ? "⁰¹²³⁴⁵⁶⁷⁸⁹"[power] : ""}`,
  );
  return (
    <p class="formula">
      y = {terms.join(" ")}
      {variable === "t" && `, where t = (x ${signed(-centre, 12)}) / ${showNumber(radius, 12)}`}
    </p>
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
  const job = useJob("fit", { chip, source: ownData.value ?? points, degree });
  const view = job.result?.view;
  const controls = (
    <>
      <Slider label="Degree" range={RANGES.fitDegree} {...bind("fitDegree")} />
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
