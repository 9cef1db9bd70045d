import { expect } from "@playwright/test";
import { test } from "./playground.ts";

async function run(page, source: string) {
  await page.getByLabel("Your JavaScript").fill(source);
  await page.keyboard.press("ControlOrMeta+Enter");
}

test("runs the example, and shows errors as text with their lines", async ({ page, playground }) => {
  await playground.open("panel=console&chip=Ascend910B2");
  const output = page.getByRole("log");
  await run(page, 'console.log("<b>plain</b>");\nops.qr([1, 2, 3]);');
  await expect(output.locator("p")).toHaveText(["<b>plain</b>", /^OpError: qr: a has rank 1.*\(line 2\)$/]);
  await run(page, "\n\nconst = 1");
  await expect(output).toHaveText(/^SyntaxError.*\(line 3\)$/);
  await run(page, 'for (let i = 0; i < 600; i++) console.log(i);\nthrow new Error("late");');
  await expect(output.locator("p").last()).toHaveText("Error: late (line 2)");
  await run(page, 'import { load } from "laneops";\nconsole.log((await load()).info().soc);');
  await expect(output).toContainText("Ascend910B");

  await playground.use("m.csv", "1;2\n3;6\n");
  await run(page, "console.log(ops.toArray(ops.mean(data)));");
  await expect(output).toHaveText("3");
});

test("an endless loop can be stopped, though it starts after the top level ends", async ({ page, playground }) => {
  await playground.open("panel=console");
  await run(page, "setTimeout(() => { for (;;) console.log(1); }, 50);");
  await expect(page.getByRole("log")).toContainText("Only the first 500 lines");
  await playground.button("Stop").click();
  await expect(page.getByRole("log").locator("p").last()).toHaveText("Stopped.");
  await expect.poll(() => page.workers().length).toBe(0);
});

test("code outlasts a reload, and being replaced twice", async ({ page, playground }) => {
  await playground.open("panel=console");
  await playground.button("Run").click();
  await expect(page.getByRole("log")).toContainText("bfloat16 2.71875");
  await page.getByLabel("Your JavaScript").fill("console.log(6 * 7);");
  for (const panel of ["Expand", "QR"]) {
    await playground.button(panel).click();
    await playground.button("To console").click();
  }
  await page.reload();
  await expect(page.getByLabel("Your JavaScript")).toContainText("ops.qr");
  await playground.button("Earlier code").click({ clickCount: 2 });
  await playground.button("Run").click();
  await expect(page.getByRole("log")).toHaveText("42");
});
