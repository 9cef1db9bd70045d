import { expect } from "@playwright/test";
import { shown, test } from "./playground.ts";

const MATRIX = shown(1.5, 2, 3, 4, 5, -6);

/** A .npy file, version 1. */
function npy(descr: string, order: "C" | "F", shape: string, values: ArrayBufferView) {
  const header = `{'descr': '${descr}', 'fortran_order': ${order === "F" ? "True" : "False"}, 'shape': (${shape}), }`;
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, "latin1"),
    Buffer.from(values.buffer),
  ]);
}

test("reads .npy in either order and of any real dtype", async ({ playground }) => {
  await playground.open("panel=qr");
  for (const [file, cells] of [
    [npy("<f8", "F", "2, 3", Float64Array.of(1.5, 4, 2, 5, 3, -6)), MATRIX],
    [npy("<i8", "C", "2, 1", BigInt64Array.of(7n, -8n)), shown(7, -8)],
    [npy("<f4", "C", "2, 3", Float32Array.of(1.5, 2, 3, 4, 5, -6)), MATRIX],
    [npy("<f2", "C", "1, 2", Uint16Array.of(0x3c00, 0xc000)), shown(1, -2)],
    [npy("|b1", "F", "2, 2", Uint8Array.of(1, 1, 0, 1)), shown(1, 0, 1, 1)],
  ]) {
    await playground.upload("a.npy", file);
    await expect(playground.cells("A")).toHaveText(cells);
  }
});

test("a file that cannot be used is refused with the cause, and the last one stays", async ({ playground }) => {
  await playground.open("panel=qr");
  await playground.upload("good.csv", "1.5,2,3\n4,5,-6\n");
  for (const [name, contents, cause, type] of [
    ["big.csv", Buffer.alloc(17e6), "it is 17.0 MB, and the playground takes up to 16 MB"],
    ["short.npy", npy("<f8", "C", "2, 3", new Float64Array(5)), "needs 6 values, but it holds 5"],
    ["swapped.npy", npy(">f8", "C", "1,", new Float64Array(1)), "big-endian"],
    ["complex.npy", npy("<c8", "C", "1,", new Float32Array(2)), "real numbers"],
    ["empty.npy", npy("<f4", "C", "0, 3", new Float32Array(0)), "holds no values"],
    ["text.npy", "1,2,3,4,5,6", "Not an .npy file"],
    ["book.xlsx", "PK\x03\x04\0\0", "Save a spreadsheet as CSV"],
    ["broken.png", "no picture", "cannot decode", "image/png"],
    ["<i>name.csv", "1,2\n3,<img src=x>\n", '<i>name.csv: line 2, column 2 is "<img src=x>"'],
  ]) {
    await playground.upload(name, contents, type);
    await expect(playground.problem).toContainText(cause);
    await expect(playground.cells("A")).toHaveText(MATRIX);
  }
  await playground.button("Remove").click();
  await expect(playground.problem).toHaveCount(0);
  await expect(playground.cells("R").first()).toHaveText(shown(-14));
});

test("takes cells pasted from a spreadsheet, and its Unicode text", async ({ page, playground }) => {
  await playground.open("panel=qr");
  await page.evaluate(() => navigator.clipboard.writeText("a\tb\tc\r\n1,5\t2\t3\r\n4\t5\t-6\r\n"));
  await page.getByLabel("Row 1, column 1").press("ControlOrMeta+V");
  await expect(playground.cells("A")).toHaveText(MATRIX);
  await expect(page.getByRole("status")).toHaveText(
    "Pasted cells float64 [2, 3], 1 heading row(s) skipped, decimal commas",
  );

  await playground.upload("book.txt", Buffer.from("\uFEFF7\t8\r\n", "utf16le"));
  await expect(playground.cells("A")).toHaveText(shown(7, 8));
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
  await expect(playground.figure("Before")).toContainText("float32 [1, 2, 3], 24 B");
});

test("a downloaded result can be opened again, in either format", async ({ playground }) => {
  await playground.open("panel=qr&qrDtype=float16");
  const files = { "r.npy": await playground.download("r", ".npy"), "r.csv": await playground.download("r", "CSV") };
  for (const [name, contents] of Object.entries(files)) {
    await playground.upload(name, contents);
    await expect(playground.cells("A")).toHaveText(shown(-14, -21, 14, 0, -175, 70, 0, 0, -35));
    await playground.button("Remove").click();
  }
});
