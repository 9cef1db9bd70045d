import { load } from "laneops";
import { vi } from "vitest";

export const hasRelaxedSimd = (await load()).info().relaxedSimd;

/** The builds that were made and that this engine can run. */
export const BUILDS = (hasRelaxedSimd ? ["simd", "relaxed"] : ["simd"]).filter(
  (build) => process.env.LANEOPS_BUILD?.startsWith(build) ?? true,
);

/** Loads as an engine would that knows only the instructions of `build`. */
export async function loadBuild(build, options = {}) {
  const { validate } = WebAssembly;
  const isRelaxed = (bytes) => Buffer.from(bytes).includes(Buffer.of(0xfd, 0x81, 0x02));
  const spy = vi
    .spyOn(WebAssembly, "validate")
    .mockImplementation((bytes) => validate(bytes) && (build === "relaxed" || !isRelaxed(bytes)));
  try {
    return await load(options);
  } finally {
    spy.mockRestore();
  }
}
