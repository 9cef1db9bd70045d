import { expect } from "@playwright/test";
import { test } from "./playground.ts";

test("runs the example, shows errors as text, and survives an endless loop", async ({ page, playground }) => {
  await playground.open("panel=console");
  const output = page.getByRole("log");
  async function run(source: string) {
    await playground.settled();
    await page.getByLabel("Your JavaScript").fill(source);
    await page.keyboard.press("ControlOrMeta+Enter");
  }

  await playground.button("Run").click();
  await expect(output).toContainText("bfloat16 2.71875");
  await run('console.log("<b>plain</b>"); ops.qr([1, 2, 3]);');
  await expect(output.locator("p")).toHaveText(["<b>plain</b>", /^OpError: qr: a has rank 1/]);
  await run("const = 1");
  await expect(output).toContainText("SyntaxError");

  await run("for (;;) console.log(1);");
  await expect(output).toContainText("Only the first 500 lines");
  await playground.button("Cancel").click();
  await expect(output).toContainText("Cancelled.");

  await playground.upload("m.csv", "1,2\n3,6\n");
  await expect(page.getByRole("status")).toContainText("m.csv");
  await run("console.log(ops.toArray(ops.mean(data)));");
  await expect(output).toHaveText("3");
});
