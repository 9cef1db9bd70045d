import { expect } from "@playwright/test";
import { shown, test } from "./playground.ts";

test("a click finds a patch's neighbours, and fewer bits find fewer of them", async ({ page, playground }) => {
  await playground.open("panel=search");
  const figures = (dtype: string) => playground.card(dtype).locator("b").allInnerTexts();
  const [exact, int8, int4, bit] = await Promise.all(["float32", "int8", "int4", "bit"].map(figures));
  // 117 × 177 patches of 192 values, and their scales.
  expect([exact, int8, int4, bit].map(([, bytes]) => bytes)).toEqual(["15.9 MB", "4.06 MB", "2.24 MB", "580 kB"]);
  const recalls = [exact, int8, int4, bit].map(([recall]) => Number.parseFloat(recall));
  expect(recalls).toEqual(recalls.toSorted((a, b) => b - a));
  expect([recalls[0], recalls[1] > 95, recalls[3] < 90]).toEqual([100, true, true]);

  await page.locator(".searched").click({ position: { x: 2, y: 2 } });
  await expect(page.locator(".query")).toContainText("patch 0 among 20,709");
  await expect(page.locator(".searched i")).toHaveCount(10);
});

test("the rows of a matrix are ranked by their angle to the query", async ({ page, playground }) => {
  await playground.open("panel=search");
  await playground.use("rows.csv", "1;0\n0;5\n9;1\n-1;0\n2;2\n");
  const matches = playground.card("float32").locator(".matches > *");
  await expect(matches).toHaveText(shown(2, 4, 1, 3));
  await page.getByLabel("Query row").fill("3");
  await page.keyboard.press("Enter");
  await expect(matches).toHaveText(shown(1, 4, 2, 0));
});

test("SVD rebuilds from the chosen rank", async ({ page, playground }) => {
  await playground.open("panel=svd&svdRank=240");
  expect(await playground.number("Relative error")).toBeLessThan(1e-5);
  await page.getByLabel("Rank", { exact: true }).and(page.getByRole("slider")).fill("1");
  // 240 + 360 + 1 numbers for each 240 × 360.
  await expect(playground.reading("Numbers kept")).toHaveText("0.696%");

  await playground.use("m.csv", "0;-4\n3;0\n");
  await expect(playground.cells("Rank 1")).toHaveText(shown(0, -4, 0, 0));
  await expect(playground.reading("Relative error")).toHaveText("0.6");
});
