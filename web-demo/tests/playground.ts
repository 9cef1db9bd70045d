import { readFile } from "node:fs/promises";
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

  upload(name: string, contents: string | Buffer, mimeType = "") {
    return this.page.getByLabel("Open a file").setInputFiles({ name, mimeType, buffer: Buffer.from(contents) });
  }

  async download(tensor: string, format: ".npy" | "CSV") {
    await this.page.getByLabel("Download").selectOption(tensor);
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.button(format).click()]);
    return readFile(await file.path());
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

/** Numbers as the page writes them. */
export const shown = (...values: number[]) => values.map((value) => `${value}`.replace("-", "−"));
