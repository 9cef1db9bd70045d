import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { load } from "laneops";
import { afterEach, describe, expect, test, vi } from "vitest";
import { hasRelaxedSimd } from "./support/builds.js";
import { runModule } from "./support/node.js";
import { expectRefusal } from "./support/tensors.js";

afterEach(() => vi.restoreAllMocks());

test("the defaults are one thread, no chip and the best build", async () => {
  expect((await load()).info()).toMatchObject({ target: "WASM", threads: 1, soc: "generic" });
  expect(hasRelaxedSimd).toBe(Number.parseInt(process.versions.node, 10) > 20);
});

test("require gives a working package", async () => {
  const ops = await createRequire(import.meta.url)("laneops").load({ threads: 2 });
  expect([ops.info().threads, ops.toArray(ops.sqrt(9))]).toEqual([2, 3]);
});

test("Node falls back on the packed builds where it cannot read the binaries", async () => {
  const output = await runModule(`
    import { load } from "laneops";
    process.getBuiltinModule = undefined;
    for (const threads of [1, 2]) console.log((await load({ threads })).sqrt(9).data[0]);
  `);
  expect(output).toBe("3\n3\n");
});

describe("a build that the caller hosts", () => {
  const pathOf = (name) => createRequire(import.meta.url).resolve(`laneops/${name}.wasm`);
  const bytesOf = (name) => readFileSync(pathOf(name));

  test.each([
    ["a path", pathOf],
    ["a file URL", (name) => pathToFileURL(pathOf(name))],
    ["an address to fetch", (name) => `data:application/wasm;base64,${bytesOf(name).toString("base64")}`],
    ["a Buffer", bytesOf],
    ["an ArrayBuffer", (name) => new Uint8Array(bytesOf(name)).buffer],
    ["a module", (name) => new WebAssembly.Module(bytesOf(name))],
  ])("may be %s", async (_, source) => {
    const ops = await load({ wasm: source("simd-single") });
    expect([ops.info().relaxedSimd, ops.toArray(ops.sqrt([4, 9]))]).toEqual([false, [2, 3]]);
  });

  test.each([
    ["simd-single", 2, 1],
    ["simd-threads", 1, 1],
    ["simd-threads", 2, 2],
  ])("%s, asked for %i thread(s), has %i", async (name, asked, threads) => {
    const ops = await load({ wasm: pathOf(name), threads: asked });
    expect([ops.info().threads, ops.toArray(ops.sqrt(9))]).toEqual([threads, 3]);
  });

  test.each([
    ["a missing file", () => "absent.wasm", /read and compile absent.wasm.*ENOENT/],
    ["a page of HTML", () => Buffer.from("<!doctype html>"), /use the wasm option.*CompileError/],
    ["another program", () => Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0), /not a build of laneops/],
    [
      "another release",
      () => {
        const bytes = bytesOf("simd-single");
        bytes.write("x", bytes.lastIndexOf(" simd-single") - 1);
        return bytes;
      },
      /it is from laneops [\d.]+x/,
    ],
  ])("%s is refused with the cause and the remedy", async (_, source, cause) => {
    const { message } = await load({ wasm: source() }).catch((error) => error);
    expect(message).toMatch(cause);
    expect(message).toContain("laneops/simd-single.wasm");
  });
});

test("an engine without SIMD gets a clear error", async () => {
  vi.spyOn(WebAssembly, "validate").mockReturnValue(false);
  await expect(load()).rejects.toThrow(/needs WebAssembly SIMD/);
});

test.each([
  [{ soc: "Ascend1" }, /^load: .*Ascend1.*Ascend910B2/],
  [{ soc: 910 }, /soc is 910/],
  [{ threads: 0 }, /threads is 0; expected 1 to 256/],
  [{ threads: 1.5 }, /threads is 1.5/],
  [{ log: true }, /log is true/],
  [{ wasm: 1 }, /wasm is 1; expected a URL/],
  [{ thread: 2 }, /unknown key "thread"/],
])("load(%j) is refused", async (options, message) => {
  await expect(load(options)).rejects.toMatchObject({
    name: "OpError",
    status: 161002,
    message: expect.stringMatching(message),
  });
});

test("a chip limits its own instance's operators, but not uploads or reads", async () => {
  const [generic, chip] = [await load(), await load({ soc: "Ascend310P3" })];
  expect(chip.info().soc).toBe("Ascend310P3");
  expectRefusal(() => chip.quantize([1], { scales: 1 }), /x has dtype float64.*Ascend310P/);
  expect(generic.toArray(generic.quantize([1], { scales: 1 }))).toEqual([1]);

  const x = chip.upload(generic.cast([4], "bfloat16"));
  expect(chip.toArray(chip.sqrt(x))).toEqual([2]);
  expectRefusal(() => chip.sqrt(x, { out: x }), /^sqrt: .*bfloat16/);
  expect(chip.toArray(generic.cast([4], "hifloat8"))).toEqual([4]);
});

test("the log gets a line for each call and each plan, and may itself call the instance", async () => {
  const lines = [];
  const ops = await load({ log: (line) => lines.push(line, ops.toArray([1])[0]) });
  expect([ops.sqrt([4]), ops.sqrt([9])].map(ops.toArray)).toEqual([[2], [3]]);
  ops.plan.qr(ops.alloc([3, 2])).run();
  expectRefusal(() => ops.qr(1), /rank/);
  const line = (op) => expect.stringMatching(`^${op}: .*path: .*target: WASM, workspace: \\d+`);
  expect(lines).toEqual([line("sqrt"), 1, line("sqrt"), 1, line("qr"), 1]);
});
