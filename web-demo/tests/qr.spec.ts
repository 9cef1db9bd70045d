import { expect } from "@playwright/test";
import { shown, test } from "./playground.ts";

test("factorises the matrix as it is edited", async ({ page, playground }) => {
  await playground.open("panel=qr");
  await expect(playground.cells("R")).toHaveText(shown(-14, -21, 14, 0, -175, 70, 0, 0, -35));
  expect(await playground.number("Residual")).toBeLessThan(1e-15);
  expect(await playground.number("Orthogonality")).toBeLessThan(2e-15);

  await playground.button("Remove a row").click();
  await playground.button("Remove a column").click();
  await page.getByLabel("Row 2, column 1").fill("5,0");
  await page.getByLabel("Positive diagonal").check();
  await expect(playground.cells("Q")).toHaveText(shown(0.9231, -0.3846, 0.3846, 0.9231));
  await expect(playground.cells("R")).toHaveText(shown(13, 17.15385, 0, 173.7692));

  await page.getByLabel("Pivoting").check();
  await expect(playground.reading("Order")).toHaveText("1 0");
  expect(await playground.number("Residual")).toBeLessThan(1e-15);
  await page.getByLabel("Mode").selectOption("r");
  await expect(playground.figure("Q")).toHaveCount(0);
});

test("a cell that is no number is marked and named", async ({ page, playground }) => {
  await playground.open("panel=qr");
  const cell = page.getByLabel("Row 1, column 2");
  await cell.fill("<b>x");
  await expect(playground.problem).toHaveText('Row 1, column 2 needs a number, not "<b>x".');
  await expect(cell).toHaveAttribute("aria-invalid", "true");
  await cell.fill("250,000");
  await expect(playground.problem).toContainText("may be 250000 or 250");
  await cell.fill("-51");
  await expect(playground.cells("R").first()).toHaveText(shown(-14));
});

test("the residual follows the dtype, and a chip refuses bfloat16", async ({ page, playground }) => {
  await playground.open("panel=qr&qrSample=random&qrDtype=bfloat16");
  // Q and R are each rounded to 8 bits.
  expect(await playground.number("Residual")).toBeGreaterThan(2 ** -11);
  expect(await playground.number("Residual")).toBeLessThan(2 ** -8);
  await page.getByLabel("Chip").selectOption("Ascend910B2");
  await expect(playground.problem).toContainText("bfloat16");
});

test("the slider goes up to 1024", async ({ page, playground }) => {
  await playground.open("panel=qr");
  await page.getByLabel("Random size").press("End");
  await expect(playground.figure("Q")).toContainText("[1024, 1024]");
  await expect(playground.reading("Factorised in")).toHaveText(/^[\d.]+ m?s$/);
  expect(await playground.number("Residual")).toBeGreaterThan(1e-17);
  expect(await playground.number("Residual")).toBeLessThan(1e-14);
  expect(await playground.number("Orthogonality")).toBeLessThan(1e-12);
});

test("cancelling drops the queued run too, and a stale result cannot be saved", async ({ page, playground }) => {
  // Holding back the worker's script makes the run as long as the test needs.
  await page.route("**/worker-*.js", () => {});
  await page.setViewportSize({ width: 320, height: 740 });
  await page.goto("./#panel=qr");
  await page.getByLabel("Positive diagonal").check();
  const box = await page.locator(".working").boundingBox();
  expect([box.x >= 0, box.x + box.width <= 320]).toEqual([true, true]);
  await playground.button("Cancel").click();
  await expect(playground.problem).toContainText("Cancelled.");
  await playground.settled();
  await page.unrouteAll();
  await playground.button("Run again").click();
  await expect(playground.cells("R").first()).toHaveText(shown(14));

  const isDisabledAtOnce = await page.getByLabel("Pivoting").evaluate(async (toggle) => {
    toggle.click();
    await new Promise((resolve) => setTimeout(resolve));
    return document.querySelector(".downloads button").matches(":disabled");
  });
  expect(isDisabledAtOnce).toBe(true);
});
