import { type PlotOptions, rectY, ruleY } from "@observablehq/plot";
import type { VNode } from "preact";
import { useJob } from "../../engine/use-job.ts";
import { ownData } from "../../state/own-data.ts";
import { bind, settings } from "../../state/settings.ts";
import { showShape } from "../../tensors/shape.ts";
import { Chart } from "../../ui/chart.tsx";
import { Segments } from "../../ui/controls.tsx";
import { Figure, Pixels } from "../../ui/figures.tsx";
import { showBytes, showNumber } from "../../ui/format.ts";
import { Workbench } from "../../ui/workbench.tsx";
import { FormatCard } from "./format-card.tsx";
import type { QuantizeView } from "./job.ts";
import type { Bin } from "./loss.ts";

function histogramPlot(bins: Bin[]): PlotOptions {
  return {
    ariaLabel: "Histogram of the errors",
    marginTop: 8,
    marginLeft: 36,
    marginBottom: 22,
    x: { label: null, ticks: 4, tickFormat: (value: number) => showNumber(value) },
    y: { label: null, ticks: 4, tickFormat: "~s", grid: true, tickSize: 0 },
    marks: [rectY(bins, { x1: "from", x2: "to", y: "count", fill: "var(--accent)", insetRight: 1 }), ruleY([0])],
  };
}

function BeforeAndAfter({ view }: { view: QuantizeView }): VNode {
  const { chosen } = view;
  return (
    <div class="figures">
      <Figure title="Before" note={`float32 ${showShape(view.shape)}, ${showBytes(view.bytes)}`}>
        <Pixels image={view.before} label="The original" />
      </Figure>
      {chosen && (
        <>
          <Figure title="After" note={`${chosen.dtype}, ${showBytes(chosen.bytes)}`}>
            <Pixels image={chosen.after} label="Quantized and restored" />
          </Figure>
          <Figure title="Errors" note={`at most ${showNumber(chosen.largestError, 3)}`}>
            <Chart options={histogramPlot(chosen.bins)} />
          </Figure>
        </>
      )}
    </div>
  );
}

export function QuantizePanel(): VNode {
  const { chip, quantizeSample: sample, quantizeDtype: dtype, quantizeScales: scales } = settings.value;
  const job = useJob("quantize", { chip, data: ownData.value, sample, dtype, scales });
  const view = job.result?.view;
  const controls = (
    <>
      {!ownData.value && (
        <Segments
          label="Sample"
          options={{ picture: "Picture", weights: "Weight matrix" }}
          {...bind("quantizeSample")}
        />
      )}
      <Segments
        label="Scales"
        options={{ tensor: "One scale", channel: "A scale per channel" }}
        {...bind("quantizeScales")}
      />
    </>
  );
  return (
    <Workbench job={job} controls={controls}>
      {view && (
        <>
          <BeforeAndAfter view={view} />
          <p class="caption">
            <strong>Choose a format.</strong> The error maps share one scale, and brighter is worse. The bars are signal
            to noise.
          </p>
          <div class="formats" role="radiogroup" aria-label="Format">
            {view.formats.map((format) => (
              <FormatCard key={format.dtype} format={format} originalBytes={view.bytes} />
            ))}
          </div>
        </>
      )}
    </Workbench>
  );
}
