import { expect } from "@playwright/test";
import { rowsOf, test } from "./playground.ts";

test("the curve follows a point that is dragged or nudged", async ({ page, playground }) => {
  await playground.open("panel=fit&fitDegree=1&fitPoints=[[-0.5,0],[0,0.6],[0.5,0.3]]");
  const formula = page.locator(".formula");
  await expect(formula).toHaveText("y = 0.3 + 0.3x");
  await expect(playground.reading("RMS error")).toHaveText("0.212");

  const box = await page.locator(".handles").boundingBox();
  await playground.button("Point 2 at 0, 0.6").hover();
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height * 0.8, { steps: 5 });
  await page.mouse.up();
  await expect(formula).toHaveText("y = −0.1 + 0.3x");

  await playground.button("Point 3 at 0.5, 0.3").press("ArrowUp");
  await expect(formula).toHaveText("y = −0.08333 + 0.35x");
});

test("the rank is limited by the number of points", async ({ page, playground }) => {
  await playground.open("panel=fit");
  await expect(playground.reading("Rank")).toHaveText("4 of 4");
  await page.getByLabel("Degree").press("End");
  await expect(playground.reading("Rank")).toHaveText("9 of 10");
  expect(await playground.number("RMS error")).toBeLessThan(1e-12);
  await playground.button("Add a point").click();
  await expect(playground.reading("Rank")).toHaveText("10 of 10");
});

/** Evaluates the formula as it is written on the page. */
async function formulaOn(page) {
  const text = (await page.locator(".formula").innerText()).slice(4).replaceAll("−", "-").replace(/\s/g, " ");
  const body = text
    .replace(/(\d)([x(])/g, "$1*$2")
    .replace(/[²³⁴⁵⁶⁷⁸⁹]/g, (power) => `**${2 + "²³⁴⁵⁶⁷⁸⁹".indexOf(power)}`);
  return new Function("x", `return ${body}`);
}

const csv = (rows: unknown[][]) => ["x,y", ...rows].join("\n");

test("gives labelled coefficients in x, and the fitted values", async ({ page, playground }) => {
  await playground.open("panel=fit&fitDegree=1");
  await playground.use("sales.csv", "year,staff,sales\n2000,1,10\n2010,7,30\n2020,2,50\n");
  await page.getByLabel("y", { exact: true }).selectOption("sales");
  await expect(page.locator(".formula")).toHaveText("y = −3990 + 2x");
  const coefficients = await playground.download("coefficients", "CSV");
  expect(coefficients.name).toBe("sales-coefficients.csv");
  expect(rowsOf(coefficients).map(([term, value]) => [term, Math.fround(value) || value])).toEqual([
    ["term", "coefficient"],
    ["x^0", -3990],
    ["x^1", 2],
  ]);
  const fitted = rowsOf(await playground.download("fitted", "CSV"));
  expect(fitted[0]).toEqual(["year", "sales", "fitted", "residual"]);
  expect(Number(fitted[2][2])).toBeCloseTo(30, 9);

  await playground.use("days.csv", "day,n\n1970-01-02,5\n1970-01-04,9\n");
  await expect(page.locator(".formula")).toHaveText("y = 3 + 2x");
  await expect(page.locator(".chart")).toContainText("Jan");
});

test("the written formula draws the curve, and its axes can be read", async ({ page, playground }) => {
  await playground.open("panel=fit&fitDegree=4");
  for (const [first, step] of [
    [2000, 1],
    [1717200000, 60],
  ]) {
    const rows = Array.from({ length: 30 }, (_, i) => [first + i * step, 101325.3 + 0.01 * i ** 3 + 0.2 * (-1) ** i]);
    await playground.use(`from-${first}.csv`, csv(rows));
    const formula = await formulaOn(page);
    for (const [x, y] of rows) expect(Math.abs(formula(x) - y)).toBeLessThan(0.3);
    const ticks = page.locator('[aria-label="x-axis tick label"] text');
    await expect(ticks.first()).toHaveText(`${first}`);
    expect(new Set(await ticks.allTextContents()).size).toBe(await ticks.count());
    const [labels, chart] = await Promise.all(
      ['[aria-label="y-axis tick label"]', ".chart"].map((part) => page.locator(part).boundingBox()),
    );
    expect(labels.x).toBeGreaterThanOrEqual(chart.x - 0.5);
  }
  await expect(page.locator("hgroup")).not.toContainText("Drag");
});

test("the chart of many points keeps an outlier", async ({ page, playground }) => {
  await playground.open("panel=fit&fitDegree=0");
  await playground.use("long.csv", csv(Array.from({ length: 5000 }, (_, i) => [i, i === 1234 ? 900 : 1])));
  await expect(page.locator("circle").first()).toBeVisible();
  const heights = await page.locator("circle").evaluateAll((dots) => dots.map((dot) => Number(dot.getAttribute("cy"))));
  expect(heights.filter((height) => height < 100)).toHaveLength(1);
});
