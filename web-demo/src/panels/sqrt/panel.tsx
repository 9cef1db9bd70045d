import type { VNode } from "preact";
import { useJob } from "../../engine/use-job.ts";
import { ownData } from "../../state/own-data.ts";
import { bind, COMPLEX_DTYPES, PLANE_RADIUS, type Point, settings, update } from "../../state/settings.ts";
import type { Dataset } from "../../tensors/dataset.ts";
import type { Raster } from "../../tensors/raster.ts";
import { Select } from "../../ui/controls.tsx";
import { Figure, Pixels, Readings } from "../../ui/figures.tsx";
import { showComplex, showNumber } from "../../ui/format.ts";
import { Handle } from "../../ui/handle.tsx";
import { HeatMapFigure } from "../../ui/heat-map.tsx";
import { Workbench } from "../../ui/workbench.tsx";

const showAngle = ([re, im]: Point): string => `${showNumber((180 / Math.PI) * Math.atan2(im, re), 4)}°`;

function Plane({ raster, label }: { raster: Raster; label: string }): VNode {
  return (
    <div class="plane">
      <Pixels raster={raster} label={label} />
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
  const plane = useJob("sqrtOfPlane", { dtype });
  const job = useJob("sqrtOfPoint", { chip, point, dtype });
  const [view, root] = [plane.result, job.result?.view];
  const retry = (): void => {
    plane.retry();
    job.retry();
  };
  const digits = dtype === "complex64" ? 7 : 15;
  return (
    <Workbench
      job={{ ...job, error: job.error ?? plane.error, busy: job.busy || plane.busy, retry }}
      controls={<Select label="dtype" options={COMPLEX_DTYPES} {...bind("sqrtDtype")} />}
    >
      {view && root && (
        <div class="figures">
          <Figure title="z" note="hue is angle, and rings are size">
            <Plane raster={view.z} label="The complex plane" />
          </Figure>
          <Figure title="√z" note="drag the point across the tear">
            <Plane raster={view.root} label="The colour of each point's root" />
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
      controls={<p class="caption">The root of each of your values. That of a negative real one is NaN, in grey.</p>}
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
