import type { VNode } from "preact";
import { useJob } from "../../engine/use-job.ts";
import { ownData } from "../../state/own-data.ts";
import { bind, COMPLEX_DTYPES, PLANE_RADIUS, type Point, settings, update } from "../../state/settings.ts";
import type { Dataset } from "../../tensors/real.ts";
import { Select } from "../../ui/controls.tsx";
import { Figure, HeatMapFigure, Pixels, Readings } from "../../ui/figures.tsx";
import { showNumber } from "../../ui/format.ts";
import { Handle } from "../../ui/handle.tsx";
import { Workbench } from "../../ui/workbench.tsx";

function showComplex([re, im]: Point, digits: number): string {
  return `${showNumber(re, digits)} ${im < 0 ? "−" : "+"} ${showNumber(Math.abs(im), digits)}i`;
}

const showAngle = ([re, im]: Point): string => `${showNumber((180 / Math.PI) * Math.atan2(im, re))}°`;

function Plane({ image, label }: { image: ImageData; label: string }): VNode {
  return (
    <div class="plane">
      <Pixels image={image} label={label} />
      <span class="real-end">{PLANE_RADIUS}</span>
      <span class="imaginary-end">{PLANE_RADIUS}i</span>
      <Handle
        label="z"
        point={settings.value.sqrtPoint}
        radius={PLANE_RADIUS}
        onMove={(sqrtPoint) => update({ sqrtPoint })}
      />
    </div>
  );
}

function OverThePlane(): VNode {
  const { chip, sqrtDtype: dtype, sqrtPoint: point } = settings.value;
  const job = useJob("sqrtOfPlane", { chip, dtype });
  const root = useJob("sqrtOfPoint", { point, dtype }).result;
  const view = job.result?.view;
  const digits = dtype === "complex64" ? 7 : 15;
  return (
    <Workbench job={job} controls={<Select label="dtype" options={COMPLEX_DTYPES} {...bind("sqrtDtype")} />}>
      {view && root && (
        <div class="figures">
          <Figure title="z" note="hue is angle, and rings are size">
            <Plane image={view.z} label="The complex plane" />
          </Figure>
          <Figure title="√z" note="drag the point across the tear">
            <Plane image={view.root} label="The colour of each point's root" />
          </Figure>
          <Readings
            layout="column"
            of={{
              z: showComplex(point, digits),
              "√z": showComplex(root, digits),
              Angle: `${showAngle(point)} → ${showAngle(root)}`,
            }}
          />
        </div>
      )}
    </Workbench>
  );
}

function OverData({ data }: { data: Dataset }): VNode {
  const job = useJob("sqrtOfData", { chip: settings.value.chip, data });
  const view = job.result?.view;
  return (
    <Workbench
      job={job}
      controls={<p class="caption">The root of each of your values. That of a negative one is NaN, in grey.</p>}
    >
      {view && (
        <div class="figures">
          <HeatMapFigure title="x" map={view.x} />
          <HeatMapFigure title="√x" map={view.root} />
        </div>
      )}
    </Workbench>
  );
}

export function SqrtPanel(): VNode {
  return ownData.value ? <OverData data={ownData.value} /> : <OverThePlane />;
}
