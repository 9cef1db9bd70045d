import type { VNode } from "preact";
import { useJob } from "../../engine/use-job.ts";
import { ownData } from "../../state/own-data.ts";
import { bind, FLOAT_DTYPES, RANGES, settings } from "../../state/settings.ts";
import { showShape } from "../../tensors/shape.ts";
import { Select, Slider } from "../../ui/controls.tsx";
import { Figure, Pixels, Readings } from "../../ui/figures.tsx";
import { showNumber } from "../../ui/format.ts";
import { HeatMapFigure } from "../../ui/heat-map.tsx";
import { Workbench } from "../../ui/workbench.tsx";
import type { PoolView } from "./job.ts";

function Channels({
  view: {
    channels,
    means,
    shapes: [input, output],
  },
}: {
  view: PoolView;
}): VNode {
  const drawn = means && `${channels.length} of ${input[1]} channels, of item 0 of ${input[0]}`;
  return (
    <>
      <div class="channels">
        {channels.map(({ name, values, mean, swatch }) => (
          <Figure key={name} title={name}>
            <Pixels raster={values} label={`The values of ${name}`} />
            <span aria-hidden="true">↓</span>
            <div class="mean">
              <Pixels raster={swatch} label="The mean as a colour" />
              <output aria-live="off">{showNumber(mean)}</output>
            </div>
          </Figure>
        ))}
      </div>
      {means && <HeatMapFigure title="Means" map={means} numbersOnly />}
      <Readings of={{ Input: showShape(input), Output: showShape(output), Drawn: drawn }} />
    </>
  );
}

export function PoolPanel(): VNode {
  const { chip, poolChannels: channels, poolSide: side, poolDtype: dtype } = settings.value;
  const job = useJob("pool", { chip, data: ownData.value, channels, side, dtype });
  const controls = (
    <>
      {!ownData.value && (
        <>
          <Slider label="Channels" range={RANGES.poolChannels} {...bind("poolChannels")} />
          <Slider label="Side" range={RANGES.poolSide} {...bind("poolSide")} />
        </>
      )}
      <Select label="dtype" options={FLOAT_DTYPES} {...bind("poolDtype")} />
    </>
  );
  return (
    <Workbench job={job} controls={controls}>
      {job.result?.view && <Channels view={job.result.view} />}
    </Workbench>
  );
}
