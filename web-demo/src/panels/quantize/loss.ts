// Measures what a round trip through quantization lost. Values that were not finite to begin with are left out.

export interface Loss {
  signalToNoiseDb: number;
  largestError: number;
}

export interface Bin {
  from: number;
  to: number;
  count: number;
}

/** Odd, so that zero is the middle of a bin. */
const BINS = 41;

export function measure(before: Float32Array, after: Float32Array): Loss {
  let [signal, noise, largestError] = [0, 0, 0];
  for (let i = 0; i < before.length; i++) {
    if (!Number.isFinite(before[i])) continue;
    const error = after[i] - before[i];
    signal += before[i] * before[i];
    noise += error * error;
    largestError = Math.max(largestError, Math.abs(error));
  }
  return { signalToNoiseDb: noise === 0 ? Infinity : 10 * Math.log10(signal / noise), largestError };
}

export function histogram(before: Float32Array, after: Float32Array, largestError: number): Bin[] {
  const reach = largestError || 1;
  const width = (2 * reach) / BINS;
  const bins = Array.from({ length: BINS }, (_, i) => ({
    from: i * width - reach,
    to: (i + 1) * width - reach,
    count: 0,
  }));
  for (let i = 0; i < before.length; i++) {
    const bin = bins[Math.min(BINS - 1, Math.floor((after[i] - before[i] + reach) / width))];
    if (bin) bin.count++;
  }
  return bins;
}
