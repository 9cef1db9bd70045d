import type { ComponentChildren, VNode } from "preact";

/** What people call the dtypes whose own names say little. */
const KNOWN_AS: Record<string, string | undefined> = { float4_e2m1: "MXFP4", bit: "1-bit" };

interface Props {
  dtype: string;
  isChosen: boolean;
  onChoose(): void;
  children: ComponentChildren;
}

/** A format with its figures, as one of a group of radio buttons. */
export function ChoiceCard({ dtype, isChosen, onChoose, children }: Props): VNode {
  return (
    <label class="format">
      <input type="radio" name="format" class="unseen" aria-label={dtype} checked={isChosen} onChange={onChoose} />
      <span>
        <code>{dtype}</code> <small>{KNOWN_AS[dtype]}</small>
      </span>
      {children}
    </label>
  );
}

/** A figure over a bar that is `share` full. */
export function Score({
  label,
  text,
  share,
  isInUse = true,
}: {
  label: string;
  text: string;
  share: number;
  isInUse?: boolean;
}): VNode {
  return (
    <span class={isInUse ? "score in-use" : "score"} style={{ "--share": `${100 * Math.max(0, Math.min(1, share))}%` }}>
      {label} <b>{text}</b>
    </span>
  );
}
