import type { VNode } from "preact";
import { useJob } from "../../engine/use-job.ts";
import { ownData } from "../../state/own-data.ts";
import { bind, FLOAT_DTYPES, RANGES, settings } from "../../state/settings.ts";
import { count, showShape } from "../../tensors/shape.ts";
import { Select, Slider } from "../../ui/controls.tsx";
import { Figure, Pixels, Readings } from "../../ui/figures.tsx";
import { showNumber } from "../../ui/format.ts";
import { Workbench } from "../../ui/workbench.tsx";
import type { PoolView } from "./job.ts";

function Channels({
  view: {
    channels,
    shapes: [input, output],
  },
}: {
  view: PoolView;
}): VNode {
  const shown = channels.length < count(output) && `the first ${channels.length} of ${count(output)}`;
  return (
    <>
      <div class="channels">
        {channels.map(({ name, image, mean, swatch }) => (
          <Figure key={name} title={name}>
            <Pixels image={image} label={`The values of ${name}`} />
            <span aria-hidden="true">↓</span>
            <div class="mean">
              <Pixels image={swatch} label="The mean as a colour" />
              <output aria-live="off">{showNumber(mean)}</output>
            </div>
          </Figure>
        ))}
      </div>
      <Readings of={{ Input: showShape(input), Output: showShape(output), Shown: shown }} />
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
