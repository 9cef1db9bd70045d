import { rectY, ruleY } from "@observablehq/plot";
import type { VNode } from "preact";
import { useJob } from "../../engine/use-job.ts";
import { ownData } from "../../state/own-data.ts";
import { BLOCK_SIZES, bind, settings, update } from "../../state/settings.ts";
import { showShape } from "../../tensors/shape.ts";
import { AXIS, Chart, type ChartOptions } from "../../ui/chart.tsx";
import { Segments, Select } from "../../ui/controls.tsx";
import { Figure, Pixels } from "../../ui/figures.tsx";
import { showBytes, showNumber } from "../../ui/format.ts";
import { Problem } from "../../ui/problem.tsx";
import { Workbench } from "../../ui/workbench.tsx";
import { FormatCard } from "./format-card.tsx";
import type { QuantizeView } from "./job.ts";
import type { Bin } from "./loss.ts";

function histogramPlot(bins: Bin[]): ChartOptions {
  return {
    ariaLabel: "Histogram of the errors",
    marginTop: 8,
    marginRight: 8,
    marginLeft: 36,
    marginBottom: 22,
    x: { ...AXIS, ticks: 4 },
    y: { ...AXIS, ticks: 4, grid: true },
    marks: [rectY(bins, { x1: "from", x2: "to", y: "count", fill: "var(--accent)", insetRight: 1 }), ruleY([0])],
  };
}

function BeforeAndAfter({ view: { before, after } }: { view: QuantizeView }): VNode {
  const lost = after?.loss.notFiniteLost ?? 0;
  return (
    <>
      {lost > 0 && (
        <Problem>
          {lost} infinite or NaN{" "}
          {lost === 1 ? "value comes back as an ordinary number" : "values come back as ordinary numbers"}. The errors
          below are those of the other values.
        </Problem>
      )}
      <div class="figures">
        <Figure title="Before" note={`${before.dtype} ${showShape(before.shape)}, ${showBytes(before.bytes)}`}>
          <Pixels raster={before.raster} label="The original" />
        </Figure>
        {after && (
          <>
            <Figure title="After" note={`${after.dtype}, ${showBytes(after.bytes)}`}>
              <Pixels raster={after.raster} label="Quantized and restored" />
            </Figure>
            <Figure title="Errors" note={`at most ${showNumber(after.loss.largestError, 3)}`}>
              <Chart options={histogramPlot(after.bins)} />
            </Figure>
          </>
        )}
      </div>
    </>
  );
}

export function QuantizePanel(): VNode {
  const {
    chip,
    quantizeSample,
    quantizeDtype: dtype,
    quantizeScales: scaling,
    quantizeBlock: blockSize,
  } = settings.value;
  const sample = quantizeSample === "picture" ? "sunset" : quantizeSample;
  const job = useJob("quantize", { chip, source: ownData.value ?? sample, dtype, scaling, blockSize });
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
        options={{ tensor: "One scale", channel: "Per channel", block: "Per block" }}
        {...bind("quantizeScales")}
      />
      <Select
        label="Block size"
        options={BLOCK_SIZES}
        value={blockSize}
        onChange={(quantizeBlock) => update({ quantizeBlock, quantizeScales: "block" })}
      />
    </>
  );
  return (
    <Workbench job={job} controls={controls} sample={sample}>
      {view && (
        <>
          <BeforeAndAfter view={view} />
          <p class="caption">
            <strong>Choose a format.</strong> The error maps share one scale, and brighter is worse. The bars are signal
            to noise.
          </p>
          <div class="formats" role="radiogroup" aria-label="Format">
            {view.formats.map((format) => (
              <FormatCard key={format.dtype} format={format} originalBytes={view.before.bytes} />
            ))}
          </div>
        </>
      )}
    </Workbench>
  );
}
