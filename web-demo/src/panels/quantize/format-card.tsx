import type { VNode } from "preact";
import { settings, update } from "../../state/settings.ts";
import { Pixels } from "../../ui/figures.tsx";
import { showBytes, showNumber } from "../../ui/format.ts";
import type { Format } from "./job.ts";

/** A little more than 8 bits can give. */
const FULL_BAR_DB = 60;

function SignalToNoise({ label, db, inUse }: { label: string; db: number; inUse: boolean }): VNode {
  return (
    <span class={inUse ? "score in-use" : "score"} style={{ "--share": `${Math.min(100, (100 * db) / FULL_BAR_DB)}%` }}>
      {label} <b>{db === Infinity ? "exact" : `${db.toFixed(1)} dB`}</b>
    </span>
  );
}

/** With short channels the scales can outweigh what the codes save. */
function showSaving(before: number, after: number): string {
  const change = Math.abs(before - after);
  return `${after > before ? "Adds" : "Saves"} ${showBytes(change)} (${showNumber((100 * change) / before, 3)}%)`;
}

export function FormatCard({ format, originalBytes }: { format: Format; originalBytes: number }): VNode {
  const { quantizeDtype, quantizeScales } = settings.value;
  const { dtype } = format;
  return (
    <label class="format">
      <input
        type="radio"
        name="format"
        class="unseen"
        aria-label={dtype}
        checked={dtype === quantizeDtype}
        onChange={() => update({ quantizeDtype: dtype })}
      />
      <code>{dtype}</code>
      {format.refusal ? (
        <span class="problem">{format.refusal.message}</span>
      ) : (
        <>
          <Pixels image={format.errors} label={`Error map of ${dtype}`} />
          <SignalToNoise
            label="Per tensor"
            db={format.loss.tensor.signalToNoiseDb}
            inUse={quantizeScales === "tensor"}
          />
          <SignalToNoise
            label="Per channel"
            db={format.loss.channel.signalToNoiseDb}
            inUse={quantizeScales === "channel"}
          />
          <small>{showSaving(originalBytes, format.bytes)}</small>
        </>
      )}
    </label>
  );
}
