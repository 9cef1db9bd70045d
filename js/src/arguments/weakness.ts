// Phase 1 reads no data, so it is told what it must know of weak numbers: see src/cpp/core/promotion.h.
import { FLOAT64 } from "../tensors/dtypes.js";
import type { Operand } from "../tensors/operand.js";

const WEAK = 1;
export const WHOLE = 2;
const NEGATIVE = 4;
const BITS_SHIFT = 3;
/** More than any integer dtype has. */
const TOO_MANY_BITS = 65;

/** Marks an operand that is the caller's plain numbers as weak. */
export function weaken(numbers: Operand): Operand {
  numbers.weakness = weaknessOf(numbers);
  return numbers;
}

/** What `weaken` would mark an operand with. */
export function weaknessOf({ data, type, form, weakness }: Operand): number {
  if (form !== "numbers" || !data) return weakness;
  let least: number | bigint = 0;
  let most: number | bigint = 0;
  let isWhole = type.parts === 1;
  for (let i = 0; isWhole && i < data.length; i++) {
    const value = data[i] as number | bigint;
    isWhole = type !== FLOAT64 || Number.isInteger(value);
    if (value < least) least = value;
    if (value > most) most = value;
  }
  const bits = isWhole ? Math.max(bitsOf(least), bitsOf(most)) : 0;
  return isWhole ? WEAK | WHOLE | (least < 0 ? NEGATIVE : 0) | (bits << BITS_SHIFT) : WEAK;
}

/** In two's complement, apart from the sign. */
function bitsOf(whole: number | bigint): number {
  if (whole === (Number(whole) | 0)) return 32 - Math.clz32(whole < 0 ? ~whole : whole);
  const magnitude = whole < 0 ? ~BigInt(whole) : BigInt(whole);
  return Math.min(magnitude > 0 ? magnitude.toString(2).length : 0, TOO_MANY_BITS);
}
