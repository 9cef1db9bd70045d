// Reads numbers as spreadsheets write them, with either decimal mark.
export type Mark = "." | ",";

function numeral(mark: Mark, group: Mark): RegExp {
  const whole = `\\d*|[1-9]\\d{0,2}(?:[${group} \u00a0\u202f'’]\\d{3})+`;
  return new RegExp(`^(?=[+-]?[${mark}]?\\d)([+-]?)(${whole})(?:[${mark}](?!(?<=,)$)(\\d*))?(e[+-]?\\d+)?$`, "i");
}

const NUMERALS = { ".": numeral(".", ","), ",": numeral(",", ".") };

/** Undefined if `text` is no number that float64 can hold when `mark` is the decimal mark. */
export function readNumeral(text: string, mark: Mark): number | undefined {
  const plain = text.replaceAll("−", "-");
  const match = NUMERALS[mark].exec(plain);
  if (match) {
    const [, sign, whole, fraction = "", exponent = ""] = match;
    const value = Number(`${sign}${whole.replace(/\D/g, "")}.${fraction}${exponent}`);
    return Number.isFinite(value) ? value : undefined;
  }
  if (/^[+-]?inf(inity)?$/i.test(plain)) return plain.startsWith("-") ? -Infinity : Infinity;
  return /^[+-]?nan$/i.test(plain) ? Number.NaN : undefined;
}
