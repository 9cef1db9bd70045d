// The JavaScript on show runs in Node, the C compiles against the install tree, and both print the page's numbers.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { rowsOf, test } from "./playground.ts";

const install = join(import.meta.dirname, "../../build/install");

function runJavaScript(input: string) {
  return spawnSync(process.execPath, ["--input-type=module"], { input, cwd: test.info().outputDir, encoding: "utf8" });
}

function runC(input: string) {
  const program = test.info().outputPath("call");
  const flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", `-I${install}/include`, "-x", "c", "-"];
  const linking = [`-L${install}/lib`, `-Wl,-rpath,${install}/lib`, "-llaneops", "-o", program];
  expect(spawnSync(process.env.CC ?? "cc", [...flags, ...linking], { input, encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: "",
  });
  return spawnSync(program, { cwd: test.info().outputDir, encoding: "utf8" });
}

async function runBoth(playground, settings: string) {
  await playground.open(settings);
  mkdirSync(test.info().outputDir, { recursive: true });
  if (await playground.button("Save its input").isVisible()) {
    const { name, bytes } = await playground.save("Save its input");
    writeFileSync(test.info().outputPath(name), bytes);
  }
  const javascript = runJavaScript(await playground.copy("Copy"));
  await playground.page.getByRole("radio", { name: "C", exact: true }).check();
  return [javascript, runC(await playground.copy("Copy"))];
}

const numbers = (text: string) => text.trim().split(" ").map(Number);

const onScreen =
  (selector: string) =>
  async ({ page }) =>
    (await page.locator(selector).allInnerTexts())
      .join(" ")
      .replace(/−\s?/g, "-")
      .match(/-?[\d.]+(e-?\d+)?/g);
const saved = (name: string) => async (playground) => rowsOf(await playground.download(name, "CSV")).flat();

for (const [settings, pageValues, tolerance = 1e-5] of [
  ["", saved("float8_e4m3fn-restored")],
  ["quantizeSample=weights&quantizeDtype=uint8&quantizeScales=channel&chip=Ascend910B2", saved("uint8-restored")],
  ["quantizeSample=weights&quantizeDtype=float4_e2m1&quantizeScales=block", saved("float4_e2m1-restored")],
  [
    "panel=search",
    async (playground) =>
      rowsOf(await playground.download("int4-nearest", "CSV"))
        .slice(1)
        .map((row) => row[1]),
  ],
  ["panel=svd", saved("s")],
  ["panel=qr&qrDtype=float16", onScreen('[aria-label="R"] td')],
  [
    'panel=qr&qrMode=r&qrPivoting=true&qrPositive=true&qrDtype=float32&qrCells=[["1e20","0.1"],["3e19","-2e19"]]',
    onScreen('[aria-label="R"] td'),
  ],
  ["panel=fit", onScreen(".formula"), 1e-3],
  ["panel=pool&poolDtype=bfloat16", onScreen("output")],
  ["panel=expand&expandShape=&expandDtype=bfloat16", onScreen('[aria-label="out"] td')],
  ["panel=sqrt", onScreen(".readings.column div:nth-child(2) dd")],
]) {
  test(`both languages print the page's numbers for #${settings}`, async ({ page, playground }) => {
    const runs = await runBoth(playground, settings);
    expect(runs).toMatchObject([{ status: 0 }, { status: 0 }]);
    const expected = (await pageValues(playground)).slice(0, 8).map(Number);
    const scale = Math.max(...expected.map(Math.abs));
    for (const text of [runs[0].stdout, runs[1].stdout, await page.locator("samp").innerText()]) {
      expect(numbers(text)).toHaveLength(expected.length);
      for (const [i, value] of numbers(text).entries())
        expect(Math.abs(value - expected[i]), text).toBeLessThan(tolerance * scale);
    }
  });
}

test("both languages meet the chip's refusal", async ({ playground }) => {
  for (const { status, stderr } of await runBoth(playground, "panel=pool&poolDtype=bfloat16&chip=Ascend910A")) {
    expect(status).toBe(1);
    expect(stderr).toMatch(/has dtype bfloat16; expected/);
  }
});

test("the JavaScript runs in the console as it stands, with its input file", async ({ page, playground }) => {
  await playground.open("panel=pool");
  const printed = await page.locator("samp").innerText();
  await playground.button("To console").click();
  await playground.button("Run").click();
  await expect(page.getByRole("log")).toHaveText(printed);
});
