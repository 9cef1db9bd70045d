import { expect, type Page } from "@playwright/test";
import { test } from "./playground.ts";

const card = (page: Page, dtype: string) =>
  page.locator(".format", { has: page.getByRole("radio", { name: dtype, exact: true }) });
const decibels = async (page: Page, dtype: string) =>
  (await card(page, dtype).locator("b").allInnerTexts()).map(Number.parseFloat);

test("opens on a quantized picture, in which each bit is worth 6 dB", async ({ page, playground }) => {
  await playground.open();
  await expect(playground.figure("Before")).toContainText("float32 [240, 360, 3], 1.04 MB");
  await expect(playground.figure("After")).toContainText("float8_e4m3fn, 259 kB");
  await expect(page.getByText("Saves 778 kB (75%)")).toHaveCount(5);
  await expect(playground.figure("Errors").locator("rect")).toHaveCount(41);
  await expect(playground.reading("Status")).toHaveText("0 ACLNN_SUCCESS");
  await expect(playground.reading("SIMD target")).toContainText("WASM");
  await expect(playground.reading("Path")).toHaveText("direct");
  await expect(playground.reading("Workspace")).toHaveText(/^[\d.]+ k?B$/);
  await expect(playground.reading("Time")).toHaveText(/^[\d.]+ [µm]s$/);

  // No value is negative, so int8 wastes its sign.
  expect((await decibels(page, "uint8"))[0] - (await decibels(page, "int8"))[0]).toBeCloseTo(6, 0);
  await page.getByRole("radio", { name: "uint8" }).check();
  await expect(playground.figure("Errors")).toContainText("at most 0.00196");
});

test("a scale per row suits weights with outliers", async ({ page, playground }) => {
  await playground.open("quantizeDtype=int8");
  await page.getByLabel("Weight matrix").check();
  await page.getByLabel("A scale per channel").check();
  // 96 × 144 codes and 96 float32 scales.
  await expect(playground.figure("After")).toContainText("int8, 14.2 kB");
  const [perTensor, perChannel] = await decibels(page, "int8");
  expect(perChannel).toBeGreaterThan(perTensor + 10);
  // e4m3 has one more bit of mantissa than e5m2.
  expect((await decibels(page, "float8_e4m3fn"))[1] - (await decibels(page, "float8_e5m2"))[1]).toBeCloseTo(6, 0);
});

test("the figures for a small matrix are those worked out by hand", async ({ page, playground }) => {
  await playground.open("quantizeDtype=int8");
  await playground.upload("w.csv", "127,0.25\n-3,10.5\n");
  // The scale is 1, so the errors are 0.25 and 0.5: 10 log(16248.3 / 0.3125) dB.
  await expect(card(page, "int8")).toContainText("Per tensor 47.2 dB");
  await expect(card(page, "int8")).toContainText("Saves 8 B (50%)");
  await expect(playground.figure("Errors")).toContainText("at most 0.5");
  expect(`${await playground.download("out", "CSV")}`).toBe("127,0\r\n-3,10\r\n");

  await playground.upload("huge.csv", "1,-1e300\n");
  await expect(playground.problem).toHaveText("The data reaches 1e+300, which is too large for float32.");
});

test("a chip refuses the formats that it lacks, in words", async ({ page, playground }) => {
  await playground.open("quantizeSample=weights");
  await page.getByLabel("Chip").selectOption("Ascend310P3");
  await expect(playground.problem).toContainText(/float8_e4m3fn; expected .*int8.*Ascend310P/);
  await expect(playground.reading("Status")).toHaveText("161002 ACLNN_ERR_PARAM_INVALID");
  await expect(card(page, "hifloat8")).toContainText("dtype hifloat8");
  await expect(card(page, "int8")).toContainText("dB");

  await page.getByLabel("Chip").selectOption("Ascend950PR_9599");
  await expect(playground.reading("Status")).toHaveText("0 ACLNN_SUCCESS");
  await expect(playground.problem).toHaveCount(0);
});
