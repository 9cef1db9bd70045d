import { expect } from "@playwright/test";
import { npy, shown, test } from "./playground.ts";

test("pool takes each channel to its mean", async ({ page, playground }) => {
  await playground.open("panel=pool");
  await expect(playground.reading("Output")).toHaveText("[1, 6, 1, 1]");
  await page.getByLabel("Channels").fill("2");
  await page.getByLabel("Side").fill("1");
  await expect(playground.reading("Input")).toHaveText("[1, 2, 1, 1]");
  // 0.6 cos 0 + 0.4 cos 1.75, and 0.6 cos 1.1 + 0.4 cos 2.
  await expect(page.locator("output")).toHaveText([/^0\.52870\d+$/, /^0\.10569\d+$/]);
  await playground.upload("m.csv", "1;2\n3;10\n");
  await expect(page.locator("output")).toHaveText(shown(4));
  await playground.use("batch.npy", npy("'<f4'", "2, 2, 1, 2", Float32Array.of(1, 3, 5, 7, 9, 11, 13, 15)));
  await expect(playground.cells("Means")).toHaveText(shown(2, 6, 10, 14));
});

test("expand draws the broadcast, and explains what it cannot do", async ({ page, playground }) => {
  await playground.open("panel=expand");
  await expect(playground.cells("out")).toHaveCount(40);
  const size = page.getByLabel("Expand to");
  await page.getByLabel("Shape of x").fill("2, 1");
  await size.fill("-1, 3");
  await expect(playground.cells("out")).toHaveText(shown(1, 1, 1, 2, 2, 2));
  await expect(playground.reading("Axis 1 repeats")).toHaveText("1 → 3");

  await page.getByLabel("Chip").selectOption("Ascend910A");
  await expect(playground.problem).toContainText("-1");
  await size.fill("3, 3");
  await expect(playground.problem).toContainText("does not broadcast");
  await size.fill("2, 1.5");
  await expect(playground.problem).toHaveText(['"1.5" is not a whole number.']);
  await size.fill("2, 99999999999");
  await expect(playground.problem).toHaveText("There is room to draw 1000 cells.");
  await size.fill("2, 0");
  await expect(playground.figure("out")).toContainText("No elements");
});

test("sqrt jumps across the negative axis", async ({ playground }) => {
  await playground.open("panel=sqrt&sqrtPoint=[-4,0]");
  await expect(playground.reading("√z")).toHaveText("0 + 2i");
  await playground.button("z at −4, 0").first().press("ArrowDown");
  await expect(playground.reading("√z")).toHaveText(/^0\.04998\d+ − 2\.00062\di$/);
  await playground.upload("m.csv", "4,2.25\n-1,0\n");
  await expect(playground.cells("√x")).toHaveText(shown(2, 1.5, Number.NaN, 0));
});
