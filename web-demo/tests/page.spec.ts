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
  await page.getByLabel("Pivoting").check();
  await expect(playground.problem).toHaveCount(0);
});

test("Back returns to the last panel, and undoes no work", async ({ page, playground }) => {
  await playground.open("panel=expand");
  await playground.button("QR").click();
  await page.getByLabel("Row 1, column 1").fill("3");
  await page.goBack();
  await expect(playground.cells("out")).toHaveCount(40);
  await playground.button("QR").click();
  await expect(page.getByLabel("Row 1, column 1")).toHaveValue("3");
});

test("the keyboard alone reaches a panel and changes it", async ({ page, playground }) => {
  await playground.open("panel=expand&quantizeSample=weights");
  for (let i = 0; i < 3; i++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(playground.figure("After")).toContainText("float8_e4m3fn");
  // Past the nine other panels, the file button and the three controls.
  for (let i = 0; i < 14; i++) await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  await expect(playground.figure("After")).toContainText("float8_e5m2");
});

test("no panel is wider than a phone", async ({ page, playground }) => {
  await page.setViewportSize({ width: 320, height: 740 });
  await playground.open("quantizeSample=weights");
  for (const panel of await page.getByRole("navigation").getByRole("button").all()) {
    await panel.click();
    await expect(page.locator("main").locator("canvas, td, svg, .cm-line").first()).toBeVisible();
    const overflow = await page
      .locator("html, .card, .events figure")
      .evaluateAll((boxes) => Math.max(...boxes.map((box) => box.scrollWidth - box.clientWidth)));
    expect(overflow, await panel.innerText()).toBe(0);
  }
});
