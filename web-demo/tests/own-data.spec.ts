import { expect } from "@playwright/test";
import { toSafetensors } from "laneops";
import { npy, png, shown, test } from "./playground.ts";

const MATRIX = shown(1.5, 2, 3, 4, 5, -6);

test("reads .npy of any order and dtype, and names the dtype", async ({ page, playground }) => {
  await playground.open("panel=sqrt");
  const swapped = Float32Array.of(1.5, 101325.3);
  Buffer.from(swapped.buffer).swap32();
  for (const [file, summary, cells] of [
    [npy("'<f8'", "2, 3", Float64Array.of(1.5, 4, 2, 5, 3, -6), "F"), "float64 [2, 3]", MATRIX],
    [npy("'<i8'", "2, 1", BigInt64Array.of(7n, -8n)), "int64 [2, 1]", shown(7, -8)],
    [npy("'>f4'", "2,", swapped), "float32 [2]", shown(1.5, 101325.3)],
    [npy("'<f2'", "1, 2", Uint16Array.of(0x3c00, 0xc000)), "float16 [1, 2]", shown(1, -2)],
    [npy("'|b1'", "2, 2", Uint8Array.of(1, 1, 0, 1), "F"), "bool [2, 2]", shown(1, 0, 1, 1)],
    [npy("'|i1'", "7,", Int8Array.of(1, 2, 3, 4, 5, 6, 7)), "int8 [7]", shown(1, 2, 3, 4, 5, 6, 7)],
    [npy("'<c8'", "1,", Float32Array.of(-3, 4)), "complex64 [1]", ["−3 + 4i"]],
  ]) {
    await playground.upload("a.npy", file);
    await expect(page.getByRole("status")).toHaveText(`a.npy ${summary}`);
    await expect(playground.cells("x")).toHaveText(cells);
  }
  await expect(playground.cells("√x")).toHaveText(["1 + 2i"]);
});

test("reads any tensor of a safetensors file, and a list in brackets", async ({ page, playground }) => {
  await playground.open("panel=sqrt");
  const half = { data: Uint16Array.of(0x3f80, 0x4080), shape: [2], dtype: "bfloat16" };
  await playground.use("model.safetensors", Buffer.from(toSafetensors({ first: [9], half })));
  await expect(playground.cells("√x")).toHaveText(shown(3));
  await page.getByLabel("Tensor").selectOption("half");
  await expect(playground.cells("√x")).toHaveText(shown(1, 2));
  await playground.use("list.txt", "[[1, 4], [9, 16]]");
  await expect(playground.cells("√x")).toHaveText(shown(1, 2, 3, 4));
});

test("a file that cannot be used is refused with the cause, and the last one stays", async ({ playground }) => {
  await playground.open("panel=qr");
  await playground.use("good.csv", "1.5,2,3\n4,5,-6\n");
  for (const [name, contents, cause, type] of [
    ["big.csv", Buffer.alloc(17e6), "it is 17.0 MB, and the playground takes up to 16 MB"],
    ["short.npy", npy("'<f8'", "2, 3", new Float64Array(5)), "needs 48 bytes, but it holds 40"],
    ["records.npy", npy("[('x', '<f8')]", "1,", new Float64Array(1)), "record array"],
    ["arrays.npz", "PK\x03\x04\0\0", "a .npz file is an archive"],
    ["empty.npy", npy("'<f4'", "0, 3", new Float32Array(0)), "holds no values"],
    ["text.npy", "1,2,3,4,5,6,7", "does not start as a .npy file does"],
    ["cut.safetensors", "abc", "truncated"],
    ["book.xlsx", "PK\x03\x04\0\0", "Save a spreadsheet as CSV"],
    ["broken.png", "no picture", "cannot decode", "image/png"],
  ]) {
    await playground.upload(name, contents, type);
    await expect(playground.problem).toContainText(cause);
    await expect(playground.cells("A")).toHaveText(MATRIX);
  }
  await playground.button("Dismiss").click();
  await expect(playground.problem).toHaveCount(0);

  await playground.upload("<i>name.csv", "1,2\n3,<img src=x>\n");
  await expect(playground.problem).toContainText('Line 2, column 2 is "<img src=x>"');
  await playground.button("Remove").click();
  await expect(playground.cells("A")).toHaveText(MATRIX);
});

test("asks about pasted cells that have two readings, and obeys the controls", async ({ page, playground }) => {
  await playground.open("panel=qr");
  await page.getByLabel("Row 1, column 1").focus();
  await playground.paste("name\ta\tb\r\nfirst\t950\t990\r\nsecond\t1.020\t1.150\r\n");
  await expect(playground.problem).toHaveText('Which number is "1.020"?');
  await expect(playground.figure("A")).toHaveCount(0);
  await playground.button("1020").click();
  await expect(playground.cells("A")).toHaveText(shown(950, 990, 1020, 1150));
  await expect(page.locator(".preview .read")).toHaveText(shown(950, 990, 1020, 1150));
  await expect(page.getByRole("status")).toHaveText(
    'Pasted cells float64 [2, 2], 1 heading row skipped, "name" left out, decimal commas',
  );
  await page.getByLabel("Decimal point").click();
  await expect(playground.cells("A")).toHaveText(shown(950, 990, 1.02, 1.15));
  await page.getByRole("checkbox", { name: "a", exact: true }).click();
  await expect(playground.cells("A")).toHaveText(shown(990, 1.15));
  await page.getByLabel("Heading rows").fill("2");
  await page.keyboard.press("Enter");
  await expect(playground.cells("A")).toHaveText(shown(1.15));

  await playground.upload("book.txt", Buffer.from("\uFEFF7\t8\r\n", "utf16le"));
  await expect(playground.cells("A")).toHaveText(shown(7, 8));
});

test("a read shows progress, and can be stopped", async ({ page, playground }) => {
  await playground.open("panel=qr");
  await page.route("**/worker-*.js", () => {});
  await playground.upload("slow.csv", "1;2\n");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await playground.button("Stop reading").click();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
});

test("pool averages a picture's own pixels, whatever its tag and size", async ({ page, playground }) => {
  await playground.open("panel=pool");
  await playground.use(
    "linear.png",
    png(4, 12, () => [51, 102, 204], 1),
    "image/png",
  );
  await expect(page.locator("output")).toHaveText(shown(0.2, 0.4, 0.8));
  const { width, height } = await page.getByLabel("The values of Red").boundingBox();
  expect(height / width).toBeCloseTo(3, 1);

  await playground.use(
    "stripes.png",
    png(3072, 50, (x) => Array(3).fill(x % 3 === 0 ? 0 : 255)),
    "image/png",
  );
  await expect(page.locator("output")).toHaveText(Array(3).fill(/^0\.66666\d+$/));
});

test("takes a dropped picture", async ({ page, playground }) => {
  await playground.open("panel=pool");
  const dataTransfer = await page.evaluateHandle(async () => {
    const canvas = new OffscreenCanvas(2, 1);
    canvas
      .getContext("2d")
      .putImageData(new ImageData(Uint8ClampedArray.of(255, 0, 51, 255, 255, 255, 0, 255), 2), 0, 0);
    const transfer = new DataTransfer();
    transfer.items.add(new File([await canvas.convertToBlob()], "two.png", { type: "image/png" }));
    return transfer;
  });
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(page.locator("output")).toHaveText(shown(1, 0.5, 0.1));
  await playground.button("Quantize").click();
  await expect(playground.figure("Before")).toContainText("float32 [3, 1, 2], 24 B");
});

test("a downloaded result can be opened again, in every format", async ({ playground }) => {
  await playground.open("panel=qr&qrDtype=float16");
  const files = [];
  for (const format of [".npy", "CSV", ".safetensors"]) files.push(await playground.download("r", format));
  for (const { name, bytes } of files) {
    await playground.upload(name, bytes);
    await expect(playground.cells("A")).toHaveText(shown(-14, -21, 14, 0, -175, 70, 0, 0, -35));
    await playground.button("Remove").click();
  }
});
