// The JavaScript on show runs in Node, and the C compiles against the install tree and prints the same numbers.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./playground.ts";

const install = join(import.meta.dirname, "../../build/install");

function runJavaScript(input: string) {
  return spawnSync(process.execPath, ["--input-type=module"], { input, cwd: import.meta.dirname, encoding: "utf8" });
}

function runC(input: string) {
  const program = test.info().outputPath("call");
  const flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", `-I${install}/include`, "-x", "c", "-"];
  const linking = [`-L${install}/lib`, `-Wl,-rpath,${install}/lib`, "-llaneops", "-o", program];
  expect(spawnSync(process.env.CC ?? "cc", [...flags, ...linking], { input, encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: "",
  });
  return spawnSync(program, { encoding: "utf8" });
}

async function runBoth(playground, settings: string) {
  await playground.open(settings);
  const javascript = runJavaScript(await playground.copy("Copy"));
  await playground.page.getByRole("radio", { name: "C", exact: true }).check();
  return [javascript, runC(await playground.copy("Copy"))];
}

const numbers = (text: string) => text.trim().split(" ").map(Number);

for (const settings of [
  "quantizeSample=weights",
  "quantizeDtype=uint8&quantizeScales=channel&chip=Ascend910B2",
  "panel=qr",
  'panel=qr&qrMode=r&qrPivoting=true&qrPositive=true&qrDtype=float32&qrCells=[["1e20","0.1"],["3e19","-2e19"]]',
  "panel=fit",
  "panel=pool&poolDtype=float16",
  "panel=expand&expandShape=&expandDtype=bfloat16",
  "panel=sqrt",
]) {
  test(`both languages give one result for ${settings}`, async ({ playground }) => {
    const [javascript, c] = await runBoth(playground, settings);
    expect([javascript, c]).toMatchObject([{ status: 0 }, { status: 0 }]);
    const expected = numbers(javascript.stdout);
    expect(expected.length).toBeGreaterThanOrEqual(4);
    const scale = Math.max(...expected.map(Math.abs));
    expect(numbers(c.stdout).map((value) => value / scale)).toEqual(
      expected.map((value) => expect.closeTo(value / scale, 5)),
    );
  });
}

test("both languages meet the chip's refusal", async ({ playground }) => {
  for (const { status, stderr } of await runBoth(playground, "panel=pool&poolDtype=bfloat16&chip=Ascend910A")) {
    expect(status).toBe(1);
    expect(stderr).toMatch(/has dtype bfloat16; expected/);
  }
});

test("the JavaScript runs in the console as it stands", async ({ page, playground }) => {
  await playground.open("panel=expand&expandShape=2,1&expandSize=2,3");
  await playground.button("To console").click();
  await playground.button("Run").click();
  await expect(page.getByRole("log")).toHaveText("1 1 1 2 2 2");
});
