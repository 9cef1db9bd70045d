const withMinus = (text: string): string => text.replaceAll("-", "−");

/** At most `digits` significant digits, with an exponent only when the number is very large or small. */
export function showNumber(value: number, digits = 4): string {
  if (!Number.isFinite(value)) return withMinus(`${value}`.replace("Infinity", "∞"));
  const rounded = Number(value.toPrecision(digits));
  const isModerate = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e6);
  return withMinus(isModerate ? `${rounded}` : rounded.toExponential().replace("+", ""));
}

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
