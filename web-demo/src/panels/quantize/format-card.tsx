import type { VNode } from "preact";
import { isPacked, SCALINGS, settings, update } from "../../state/settings.ts";
import { ChoiceCard, Score } from "../../ui/choice-card.tsx";
import { Pixels } from "../../ui/figures.tsx";
import { showBytes, showPercent } from "../../ui/format.ts";
import type { Format } from "./job.ts";
import type { Loss } from "./loss.ts";

/** A little more than 8 bits can give. */
const FULL_BAR_DB = 60;

function showLoss(loss: Loss | undefined): string {
  if (!loss) return "refused";
  if (loss.notFiniteLost > 0) return "loses ∞ or NaN";
  return loss.largestError === 0 ? "exact" : `${loss.signalToNoiseDb.toFixed(1)} dB`;
}

/** With short channels the scales can outweigh what the codes save. */
function showSaving(before: number, after: number): string {
  const change = Math.abs(before - after);
  return `${after > before ? "Adds" : "Saves"} ${showBytes(change)} (${showPercent(change / before)})`;
}

export function FormatCard({ format, originalBytes }: { format: Format; originalBytes: number }): VNode {
  const { quantizeDtype, quantizeScales } = settings.value;
  const { dtype } = format;
  // MXFP4 is defined with blocks, and 4 bits need them.
  const needsBlocks = isPacked(dtype) && !isPacked(quantizeDtype);
  const choose = (): void => update({ quantizeDtype: dtype, quantizeScales: needsBlocks ? "block" : quantizeScales });
  return (
    <ChoiceCard dtype={dtype} isChosen={dtype === quantizeDtype} onChoose={choose}>
      {format.refusal ? (
        <span class="problem">{format.refusal.message}</span>
      ) : (
        <>
          <Pixels raster={format.errors} label={`Error map of ${dtype}`} />
          {SCALINGS.map((scaling) => {
            const loss = format.loss[scaling];
            return (
              <Score
                key={scaling}
                label={`Per ${scaling}`}
                text={showLoss(loss)}
                share={loss?.notFiniteLost === 0 ? loss.signalToNoiseDb / FULL_BAR_DB : 0}
                isInUse={scaling === quantizeScales}
              />
            );
          })}
          <small>{showSaving(originalBytes, format.bytes)}</small>
        </>
      )}
    </ChoiceCard>
  );
}
