export const NULL_ARGUMENT = 161001;
export const INVALID_ARGUMENT = 161002;
export const OUT_OF_MEMORY = 207001;

/** WebAssembly memory ends here, a page short of 4 GiB. */
export const MAX_BYTES = 2 ** 32 - 2 ** 16;

const CODES = {
  [NULL_ARGUMENT]: "ACLNN_ERR_PARAM_NULLPTR",
  [INVALID_ARGUMENT]: "ACLNN_ERR_PARAM_INVALID",
  [OUT_OF_MEMORY]: "ACL_ERROR_RT_MEMORY_ALLOCATION",
} as const;

/**
 * A missing argument (161001), a wrong one (161002), or too little memory (207001).
 *
 * @example
 * if (error.status === 207001) retryWithLess();
 */
export type Status = keyof typeof CODES;

/**
 * A refusal. Nothing was written, and the instance works on.
 *
 * @example
 * try {
 *   ops.qr([1, 2, 3]);
 * } catch (error) {
 *   if (error instanceof OpError) console.log(error.status, error.message);
 * }
 */
export class OpError extends Error {
  override readonly name = "OpError";
  /** CANN's number for the fault. */
  readonly status: Status;
  /** CANN's name for the fault. */
  readonly code: (typeof CODES)[Status];

  constructor(message: string, status: Status = INVALID_ARGUMENT) {
    super(message);
    this.status = status;
    this.code = CODES[status];
  }
}

export function refuse(call: string, reason: string, status?: Status): never {
  throw new OpError(`${call}: ${reason}`, status);
}

/** A caller's value as a message shows it. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (Object(value) !== value) return String(value);
  return `of type ${Object.prototype.toString.call(value).slice("[object ".length, -1)}`;
}

export function showBytes(bytes: number): string {
  return Number.isSafeInteger(bytes) ? `${bytes} bytes` : "more than 2^53 bytes";
}

/** Refuses a result that WebAssembly memory could never hold. */
export function checkResultSize(call: string, name: string | undefined, bytes: number): void {
  if (bytes > MAX_BYTES) refuse(call, `${name} would take ${showBytes(bytes)}; the limit is 4 GiB`, OUT_OF_MEMORY);
}
