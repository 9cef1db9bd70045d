import { chromium } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";
import which from "which";

export const executablePath = process.env.CHROMIUM ?? which.sync("chromium");
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());

/** Opens a page and waits for what it, or its worker, posts. An uncaught error fails at once. */
export async function visit(address: string, before?: () => void) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  if (before) await page.addInitScript(before);
  return new Promise((resolve, reject) => {
    page.on("pageerror", reject);
    page.on("request", (request) => request.url().endsWith("/report") && resolve(request.postDataJSON()));
    page.goto(address, { timeout: 0 }).catch(reject);
  });
}
