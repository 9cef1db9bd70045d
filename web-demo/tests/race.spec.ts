import { expect } from "@playwright/test";
import { test } from "./playground.ts";

const SECONDS = { ns: 1e-9, µs: 1e-6, ms: 1e-3, s: 1 };

test("every contestant agrees on the answer, and the ratios follow from the times", async ({ page, playground }) => {
  await page.setViewportSize({ width: 320, height: 740 });
  await page.goto("./#panel=race");
  await playground.button("Cancel").click();
  await expect(playground.problem).toHaveText("Cancelled.");
  await playground.button("Race again").click();
  await expect(page.getByRole("table").nth(8).or(playground.problem)).toBeVisible({ timeout: 150_000 });
  await expect(playground.problem).toHaveCount(0);
  await expect(page.getByRole("table").first().getByRole("rowheader")).toHaveText([
    "laneops, plan",
    "laneops, plain call",
    "plain loop",
    "ml-matrix",
  ]);

  for (const table of await page.getByRole("table").all()) {
    expect(await table.evaluate(({ parentElement: box }) => box.scrollWidth - box.clientWidth)).toBe(0);
    const rows = (await table.getByRole("row").allInnerTexts()).map((row) => /([\d.]+) (\S*s)\s+([\d.]+)×/.exec(row));
    const times = rows.map(([, value, unit]) => Number(value) * SECONDS[unit]);
    const bestRival = Math.min(...times.slice(2));
    for (const [i, row] of rows.entries())
      expect(Math.abs((Number(row[3]) * times[i]) / bestRival - 1)).toBeLessThan(0.07);
  }
});
