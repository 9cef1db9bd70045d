import { expect } from "@playwright/test";
import { test } from "./playground.ts";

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

test("fits two columns of the visitor's own", async ({ page, playground }) => {
  await playground.open("panel=fit&fitDegree=1");
  await playground.upload("sales.csv", "year,sales\n2000,10\n2010,30\n2020,50\n");
  await expect(page.locator(".formula")).toHaveText("y = 30 + 20t, where t = (x − 2010) / 10");
  await playground.upload("wide.csv", "1,2,3\n");
  await expect(playground.problem).toContainText("needs two columns, x and y, but your data has shape [1, 3]");
});
