// Reads numbers as spreadsheets write them, with either decimal mark.
export type Mark = "." | ",";

function numeral(mark: Mark, group: Mark): RegExp {
  const whole = `\\d*|[1-9]\\d{0,2}(?:[${group}\\s'’]\\d{3})+`;
  return new RegExp(`^(?=[+-]?[${mark}]?\\d)([+-]?)(${whole})(?:[${mark}](\\d*))?(e[+-]?\\d+)?$`, "i");
}

const NUMERALS = { ".": numeral(".", ","), ",": numeral(",", ".") };

/** Undefined if `text` is no number when `mark` is the decimal mark. */
export function readNumeral(text: string, mark: Mark): number | undefined {
  const plain = text.replaceAll("−", "-");
  const match = NUMERALS[mark].exec(plain);
  if (match) {
    const [, sign, whole, fraction = "", exponent = ""] = match;
    return Number(`${sign}${whole.replace(/\D/g, "")}.${fraction}${exponent}`);
  }
  if (/^[+-]?inf(inity)?$/i.test(plain)) return plain.startsWith("-") ? -Infinity : Infinity;
  return /^[+-]?nan$/i.test(plain) ? Number.NaN : undefined;
}

export function isNumeral(text: string): boolean {
  return (readNumeral(text, ".") ?? readNumeral(text, ",")) !== undefined;
}
