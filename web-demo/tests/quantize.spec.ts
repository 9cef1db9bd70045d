import { expect } from "@playwright/test";
import { fromSafetensors, load } from "laneops";
import { npy, rowsOf, test } from "./playground.ts";

const decibels = async (playground, dtype: string) =>
  (await playground.card(dtype).locator("b").allInnerTexts()).map(Number.parseFloat);

test("opens on a quantized picture, in which each bit is worth 6 dB", async ({ page, playground }) => {
  await playground.open();
  await expect(playground.figure("Before")).toContainText("float32 [3, 240, 360], 1.04 MB");
  await expect(playground.figure("After")).toContainText("float8_e4m3fn, 259 kB");
  await expect(page.getByText("Saves 778 kB (75%)")).toHaveCount(5);
  await expect(playground.figure("Errors").locator("rect")).toHaveCount(41);
  await expect(playground.reading("Status")).toHaveText("0 ACLNN_SUCCESS");
  await expect(playground.reading("SIMD target")).toContainText("WASM");
  await expect(playground.reading("Path")).toHaveText("direct");
  await expect(playground.reading("Workspace")).toHaveText(/^[\d.]+ k?B$/);
  await expect(playground.reading("Time")).toHaveText(/^[\d.]+ [µm]s$/);

  // No value is negative, so int8 wastes its sign.
  expect((await decibels(playground, "uint8"))[0] - (await decibels(playground, "int8"))[0]).toBeCloseTo(6, 0);
  await page.getByRole("radio", { name: "uint8" }).check();
  await expect(playground.figure("Errors")).toContainText("at most 0.00196");
});

test("a scale per row suits weights with outliers", async ({ page, playground }) => {
  await playground.open("quantizeDtype=int8");
  await page.getByLabel("Weight matrix").check();
  await page.getByRole("radio", { name: "Per channel", exact: true }).check();
  // 96 × 144 codes and 96 float32 scales.
  await expect(playground.figure("After")).toContainText("int8, 14.2 kB");
  const [perTensor, perChannel] = await decibels(playground, "int8");
  expect(perChannel).toBeGreaterThan(perTensor + 10);
  // e4m3 has one more bit of mantissa than e5m2.
  expect((await decibels(playground, "float8_e4m3fn"))[1] - (await decibels(playground, "float8_e5m2"))[1]).toBeCloseTo(
    6,
    0,
  );
});

test("the figures for a small matrix are those worked out by hand", async ({ playground }) => {
  await playground.open("quantizeDtype=int8");
  await playground.upload("w.csv", "127,0.25\n-3,10.5\n");
  // The scale is 1, so the errors are 0.25 and 0.5: 10 log(16248.3 / 0.3125) dB.
  await expect(playground.card("int8")).toContainText("Per tensor 47.2 dB");
  await expect(playground.card("int8")).toContainText("Saves 24 B (75%)");
  await expect(playground.figure("Errors")).toContainText("at most 0.5");
  expect(rowsOf(await playground.download("int8-restored", "CSV")).join(";")).toBe("127,0;-3,10");

  await playground.upload("huge.csv", "1;-1e300\n");
  await expect(playground.problem).toHaveText("The data reaches 1e+300, which is too large for float32.");
});

test("savings are measured from the file's own dtype, and lost infinities are not called exact", async ({
  playground,
}) => {
  await playground.open("quantizeDtype=int8");
  await playground.use("half.npy", npy("'<f2'", "4, 50", new Uint16Array(200).fill(0x3c00)));
  await expect(playground.figure("Before")).toContainText("float16 [4, 50], 400 B");
  await expect(playground.card("int8")).toContainText("Saves 196 B (49%)");

  await playground.use("mask.csv", "0,-inf\n0,0\n");
  await expect(playground.problem).toContainText("1 infinite or NaN value");
  await expect(playground.card("int8").locator("b")).toHaveText(Array(3).fill("loses ∞ or NaN"));
});

test("one well-named file restores the values", async ({ page, playground }) => {
  const ops = await load();
  await playground.open("quantizeSample=weights&quantizeScales=channel");
  // 96 × 144 values. A row has 5 blocks of 32, or 9 of 16.
  for (const [dtype, block, scales, size] of [
    ["uint8", undefined, [96, 1], "14.6 kB"],
    ["int4", undefined, [96, 5], "7.87 kB"],
    ["float4_e2m1", "16", [96, 9], "7.78 kB"],
    ["bit", "16", [96, 9], "5.18 kB"],
  ]) {
    await page.getByRole("radio", { name: dtype, exact: true }).check();
    if (block) await page.getByLabel("Block size").selectOption(block);
    await expect(playground.figure("After")).toContainText(`${dtype}, ${size}`);
    const { name, bytes } = await playground.download(dtype, ".safetensors");
    expect(name).toBe(`weights-${dtype}.safetensors`);
    const stored = fromSafetensors(bytes).tensors[dtype];
    expect([stored.codes.dtype, stored.scales.shape]).toEqual([dtype, scales]);
    const restored = rowsOf(await playground.download(`${dtype}-restored`, "CSV"));
    expect(ops.toArray(ops.dequantize(stored)).join()).toBe(restored.join());
  }
});

test("a chip refuses the formats that it lacks, in words", async ({ page, playground }) => {
  await playground.open("quantizeSample=weights");
  await page.getByLabel("Chip").selectOption("Ascend310P3");
  await expect(playground.problem).toContainText(/float8_e4m3fn; expected .*int8.*Ascend310P/);
  await expect(playground.reading("Status")).toHaveText("161002 ACLNN_ERR_PARAM_INVALID");
  await expect(playground.card("hifloat8")).toContainText("hifloat8; expected");
  await expect(playground.card("int8")).toContainText("dB");

  await page.getByLabel("Chip").selectOption("Ascend950PR_9599");
  await expect(playground.reading("Status")).toHaveText("0 ACLNN_SUCCESS");
  await expect(playground.problem).toHaveCount(0);
});
