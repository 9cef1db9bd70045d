const withMinus = (text: string): string => text.replaceAll("-", "−");

/** What float32 holds. */
const USUAL_DIGITS = 7;
const LARGEST_IN_FULL = 1e15;

/** `digits` significant digits, or more so as to round off no whole ones. Only extremes get an exponent. */
export function showNumber(value: number, digits = USUAL_DIGITS): string {
  if (!Number.isFinite(value)) return withMinus(`${value}`.replace("Infinity", "∞"));
  const size = Math.abs(value);
  const rounded =
    size >= 10 ** digits && size < LARGEST_IN_FULL ? Math.round(value) : Number(value.toPrecision(digits));
  const isModerate = rounded === 0 || (Math.abs(rounded) >= 1e-4 && size < LARGEST_IN_FULL);
  return withMinus(isModerate ? `${rounded}` : rounded.toExponential().replace("+", ""));
}

export function showComplex([re, im]: [number, number], digits?: number): string {
  return `${showNumber(re, digits)} ${im < 0 ? "−" : "+"} ${showNumber(Math.abs(im), digits)}i`;
}

export const showPercent = (share: number): string => `${showNumber(100 * share, 3)}%`;

/** In the largest of `units`, each a thousand times the one before, that leaves a number of 1 or more. */
function scaled(value: number, units: string[]): string {
  const rounded = Number(value.toPrecision(3));
  const power = Math.max(
    0,
    units.findLastIndex((_, i) => Math.abs(rounded) >= 1000 ** i),
  );
  return `${showNumber(rounded / 1000 ** power, 3)} ${units[power]}`;
}

export const showBytes = (bytes: number): string => scaled(bytes, ["B", "kB", "MB", "GB"]);
export const showTime = (seconds: number): string => scaled(seconds * 1e9, ["ns", "µs", "ms", "s"]);
