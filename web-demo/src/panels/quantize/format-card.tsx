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
          <small>
            Saves {showBytes(originalBytes - format.bytes)} ({showNumber(100 * (1 - format.bytes / originalBytes), 3)}%)
          </small>
        </>
      )}
    </label>
  );
}
