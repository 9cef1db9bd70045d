import { expect } from "@playwright/test";
import { shown, test } from "./playground.ts";

test("a link restores what was on screen", async ({ page, playground }) => {
  await playground.open("panel=expand");
  await playground.button("QR").click();
  await page.getByLabel("Chip").selectOption("Ascend910B2");
  await page.getByLabel("Row 1, column 1").fill("3");
  await page.getByLabel("Row 2, column 1").fill("0");
  const link = await playground.copy("Copy link");

  await page.goto("about:blank");
  await page.goto(link);
  await expect(playground.cells("R").first()).toHaveText(shown(-5));
  await expect(page.getByLabel("Chip")).toHaveValue("Ascend910B2");
});

test("a damaged link keeps its good settings and names the others", async ({ page, playground }) => {
  await playground.open('panel=qr&chip=<b>&qrSize=1e9&qrCells=[["1"],["2","3"]]&qrPositive=true&fitPoints=[[');
  await expect(playground.problem).toContainText("chip, qrCells, qrSize, fitPoints");
  await expect(playground.cells("R").first()).toHaveText(shown(14));
  await expect(page.getByLabel("Chip")).toHaveValue("generic");
});

test("the keyboard alone reaches a panel and changes it", async ({ page, playground }) => {
  await playground.open("panel=expand&quantizeSample=weights");
  for (let i = 0; i < 3; i++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(playground.figure("After")).toContainText("float8_e4m3fn");
  // Past the seven other panels, the file button and the two switches.
  for (let i = 0; i < 11; i++) await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  await expect(playground.figure("After")).toContainText("float8_e5m2");
});

test("no panel is wider than a phone", async ({ page, playground }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await playground.open("quantizeSample=weights");
  for (const panel of await page.getByRole("navigation").getByRole("button").all()) {
    await panel.click();
    await expect(page.locator("main").locator("canvas, td, svg, .cm-line").first()).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), await panel.innerText()).toBe(360);
  }
});
