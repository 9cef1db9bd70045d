// Measures what a round trip through quantization lost, with plain loops that owe nothing to the library.
import type { Real } from "../../tensors/dataset.ts";

export interface Loss {
  /** These two are of the finite values. */
  signalToNoiseDb: number;
  largestError: number;
  /** How many infinities and NaNs came back as something else. */
  notFiniteLost: number;
}

export interface Bin {
  from: number;
  to: number;
  count: number;
}

/** Odd, so that zero is the middle of a bin. */
const BINS = 41;

export function measure({ data: before }: Real, { data: after }: Real): Loss {
  let [signal, noise, largestError, notFiniteLost] = [0, 0, 0, 0];
  for (let i = 0; i < before.length; i++) {
    if (!Number.isFinite(before[i])) {
      if (!Object.is(before[i], after[i])) notFiniteLost++;
      continue;
    }
    const error = after[i] - before[i];
    signal += before[i] * before[i];
    noise += error * error;
    largestError = Math.max(largestError, Math.abs(error));
  }
  return { signalToNoiseDb: noise === 0 ? Infinity : 10 * Math.log10(signal / noise), largestError, notFiniteLost };
}

export function histogram({ data: before }: Real, { data: after }: Real, largestError: number): Bin[] {
  const reach = largestError || 1;
  const width = (2 * reach) / BINS;
  const bins = Array.from({ length: BINS }, (_, i) => ({
    from: i * width - reach,
    to: (i + 1) * width - reach,
    count: 0,
  }));
  for (let i = 0; i < before.length; i++) {
    if (!Number.isFinite(before[i])) continue;
    const bin = bins[Math.min(BINS - 1, Math.floor((after[i] - before[i] + reach) / width))];
    if (bin) bin.count++;
  }
  return bins;
}
