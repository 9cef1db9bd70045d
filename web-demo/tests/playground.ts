import { readFile } from "node:fs/promises";
import { crc32, deflateSync } from "node:zlib";
import { test as base, expect, type Page } from "@playwright/test";

/** The page as a visitor sees it. */
class Playground {
  constructor(readonly page: Page) {}

  get problem() {
    return this.page.getByRole("alert");
  }

  async open(settings = "") {
    await this.page.goto(`./#${settings}`);
    await this.settled();
  }

  async settled() {
    await expect(this.page.getByRole("region", { name: "Result" })).toHaveAttribute("aria-busy", "false");
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  figure(name: string) {
    return this.page.getByRole("figure", { name, exact: true });
  }

  cells(figure: string) {
    return this.figure(figure).getByRole("cell");
  }

  reading(name: string) {
    return this.page
      .locator("dl > div", { has: this.page.locator("dt", { hasText: new RegExp(`^${name}`) }) })
      .locator("dd");
  }

  async number(name: string) {
    return Number((await this.reading(name).innerText()).replace("≈", "").replaceAll("−", "-"));
  }

  async copy(button: string) {
    const clipboard = () => this.page.evaluate(() => navigator.clipboard.readText());
    await this.page.evaluate(() => navigator.clipboard.writeText("stale"));
    await this.button(button).click();
    await expect.poll(clipboard).not.toBe("stale");
    return clipboard();
  }

  card(dtype: string) {
    return this.page.locator(".format", { has: this.page.getByRole("radio", { name: dtype, exact: true }) });
  }

  async paste(text: string) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+V");
  }

  /** Opens a file that raises no question, and waits for its result. */
  async use(name: string, contents: string | Buffer, mimeType = "") {
    await this.upload(name, contents, mimeType);
    await expect(this.page.getByRole("status").first()).toContainText(name);
    await this.settled();
  }

  upload(name: string, contents: string | Buffer, mimeType = "") {
    return this.page.getByLabel("Open a file").setInputFiles({ name, mimeType, buffer: Buffer.from(contents) });
  }

  async download(tensor: string, format: ".npy" | "CSV" | ".safetensors") {
    await this.page.getByLabel("Download").selectOption(tensor);
    return this.save(format);
  }

  async save(button: string) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
  }
}

/** Every test also fails on an uncaught error, or on a request for anything outside the site. */
export const test = base.extend<{ playground: Playground }>({
  async playground({ page, baseURL }, use) {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      if (request.url().startsWith("http") && !request.url().startsWith(baseURL)) faults.push(request.url());
    });
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
});

/** A .npy file, version 1. `descr` is written as Python would. */
export function npy(descr: string, shape: string, values: ArrayBufferView, order = "C") {
  const header = `{'descr': ${descr}, 'fortran_order': ${order === "F" ? "True" : "False"}, 'shape': (${shape}), }`;
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, "latin1"),
    Buffer.from(values.buffer),
  ]);
}

/** An RGB PNG, with a gAMA chunk if `gamma` is given. */
export function png(width: number, height: number, pixelAt: (x: number, y: number) => number[], gamma?: number) {
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer).swap32();
  function chunk(type: string, body: Buffer) {
    const named = Buffer.concat([Buffer.from(type), body]);
    return Buffer.concat([words(body.length), named, words(crc32(named))]);
  }
  const rows = Buffer.alloc(height * (1 + 3 * width));
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) rows.set(pixelAt(x, y), y + 1 + 3 * (y * width + x));
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.concat([words(width, height), Buffer.of(8, 2, 0, 0, 0)])),
    ...(gamma ? [chunk("gAMA", words(gamma * 100_000))] : []),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** The rows of a downloaded CSV file. */
export const rowsOf = ({ bytes }: { bytes: Buffer }) =>
  `${bytes}`
    .trim()
    .split("\r\n")
    .map((line) => line.split(","));

/** Numbers as the page writes them. */
export const shown = (...values: number[]) => values.map((value) => `${value}`.replace("-", "−"));
