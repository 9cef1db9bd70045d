import type { VNode } from "preact";
import { useJob } from "../../engine/use-job.ts";
import { ownData } from "../../state/own-data.ts";
import { bind, FLOAT_DTYPES, QR_MODES, RANGES, settings, update } from "../../state/settings.ts";
import { Segments, Select, Slider, Toggle } from "../../ui/controls.tsx";
import { Readings } from "../../ui/figures.tsx";
import { showNumber, showTime } from "../../ui/format.ts";
import { HeatMapFigure } from "../../ui/heat-map.tsx";
import { Workbench } from "../../ui/workbench.tsx";
import type { QrView } from "./job.ts";
import { MatrixEditor } from "./matrix-editor.tsx";

const MOST_COLUMNS_LISTED = 8;

function Quality({ view: { accuracy, permutation }, seconds }: { view: QrView; seconds: number }): VNode {
  const show = (value: number): string => `${accuracy?.isEstimate ? "≈ " : ""}${showNumber(value, 2)}`;
  const rest = permutation && permutation.length > MOST_COLUMNS_LISTED ? " …" : "";
  const readings = {
    "Factorised in": showTime(seconds),
    "Residual ‖A − QR‖ / ‖A‖": accuracy && show(accuracy.residual),
    "Orthogonality ‖I − QᵀQ‖": accuracy && show(accuracy.orthogonality),
    "Order of A's columns": permutation && permutation.slice(0, MOST_COLUMNS_LISTED).join(" ") + rest,
  };
  return <Readings of={readings} />;
}

export function QrPanel(): VNode {
  const {
    chip,
    qrSample,
    qrCells,
    qrSize,
    qrDtype: dtype,
    qrMode: mode,
    qrPivoting: pivoting,
    qrPositive: positive,
  } = settings.value;
  const source = ownData.value ?? (qrSample === "edited" ? qrCells : qrSize);
  const job = useJob("qr", { chip, source, dtype, mode, pivoting, positive });
  const [view, phases] = [job.result?.view, job.result?.report.phases];
  const controls = (
    <>
      {!ownData.value && (
        <>
          <Segments label="Matrix" options={{ edited: "Editable", random: "Random" }} {...bind("qrSample")} />
          <Slider
            label="Random size"
            range={RANGES.qrSize}
            value={qrSize}
            onChange={(size) => update({ qrSize: size, qrSample: "random" })}
          />
        </>
      )}
      <Select label="dtype" options={FLOAT_DTYPES} {...bind("qrDtype")} />
      <Select label="Mode" options={QR_MODES} {...bind("qrMode")} />
      <Toggle label="Pivoting" {...bind("qrPivoting")} />
      <Toggle label="Positive diagonal" {...bind("qrPositive")} />
    </>
  );
  return (
    <Workbench job={job} controls={controls}>
      <div class="figures">
        {source === qrCells ? <MatrixEditor /> : view && <HeatMapFigure title="A" map={view.a} />}
        {view?.q && <HeatMapFigure title="Q" map={view.q} />}
        {view && <HeatMapFigure title="R" map={view.r} />}
      </div>
      {view && phases && <Quality view={view} seconds={phases.seconds} />}
    </Workbench>
  );
}
