import { line, ruleX } from "@observablehq/plot";
import type { VNode } from "preact";
import { useJob } from "../../engine/use-job.ts";
import { ownData } from "../../state/own-data.ts";
import { bind, RANGES, settings } from "../../state/settings.ts";
import { AXIS, Chart, type ChartOptions } from "../../ui/chart.tsx";
import { Segments, Slider } from "../../ui/controls.tsx";
import { Figure, Readings } from "../../ui/figures.tsx";
import { showNumber, showPercent, showTime } from "../../ui/format.ts";
import { HeatMapFigure } from "../../ui/heat-map.tsx";
import { Workbench } from "../../ui/workbench.tsx";
import type { SvdView } from "./job.ts";

const COLOURS = ["#e5484d", "#30a46c", "#3884ff"];

function spectrumPlot({ spectra, rank }: SvdView): ChartOptions {
  const lines = spectra.map((values, i) =>
    line(
      values.map((value, index) => [index + 1, value]).filter(([, value]) => value > 0),
      { stroke: spectra.length > 1 ? COLOURS[i] : "var(--accent)", strokeWidth: 2 },
    ),
  );
  return {
    ariaLabel: "The singular values",
    marginTop: 8,
    marginRight: 8,
    marginBottom: 22,
    marginLeft: 36,
    x: { ...AXIS, tickSpacing: 70, tickFormat: (rank: number) => (Number.isInteger(rank) ? `${rank}` : "") },
    y: { label: null, type: "log", grid: true, tickSize: 0, ticks: 5, tickFormat: "~g" },
    marks: [...lines, ruleX([rank], { stroke: "var(--text)", strokeDasharray: "3 3" })],
  };
}

export function SvdPanel(): VNode {
  const { chip, svdSample, svdRank: rank } = settings.value;
  const job = useJob("svd", { chip, source: ownData.value ?? svdSample, rank });
  const [view, phases] = [job.result?.view, job.result?.report.phases];
  const most = Math.min(view?.spectra[0].length ?? Infinity, RANGES.svdRank[1]);
  const controls = (
    <>
      {!ownData.value && (
        <Segments label="Sample" options={{ sunset: "Sunset", mosaic: "Mosaic" }} {...bind("svdSample")} />
      )}
      <Slider label="Rank" range={[1, most]} {...bind("svdRank")} value={Math.min(rank, most)} />
    </>
  );
  return (
    <Workbench job={job} controls={controls} sample={svdSample}>
      {view && phases && (
        <>
          <div class="figures">
            <HeatMapFigure title="Original" map={view.original} />
            <HeatMapFigure title={`Rank ${view.rank}`} map={view.rebuilt} />
            <Figure title="Singular values" note="kept up to the line">
              <Chart options={spectrumPlot(view)} />
            </Figure>
          </div>
          <Readings
            of={{
              "Relative error": showNumber(view.error, 3),
              "Numbers kept": showPercent(view.share),
              "Decomposed in": showTime(phases.seconds),
            }}
          />
        </>
      )}
    </Workbench>
  );
}
