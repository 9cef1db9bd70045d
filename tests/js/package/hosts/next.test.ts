// The pages and routes are in app/app, as Next.js wants them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { beforeAll, inject, test } from "vitest";
import { visit } from "../browser/chromium.ts";
import { expectTour } from "../support/expect-tour.ts";
import { createApp } from "../support/install.ts";
import { run, userEnvironment } from "../support/run.ts";

let origin: string | undefined;

beforeAll(async () => {
  // Turbopack reads nothing outside the project, so this one has its own copy of the tools, by hard links if it can.
  const app = await createApp();
  const tools = join(import.meta.dirname, "../node_modules");
  await run(app, "cp", "-al", tools, ".").catch(() => run(app, "cp", "-a", tools, "."));
  await run(app, "cp", "-a", join(inject("app"), "node_modules/laneops"), "node_modules");
  const next = join(app, "node_modules/.bin/next");
  await run(app, next, "build");

  const server = spawn(next, ["start", "--hostname=127.0.0.1", "--port=0"], { cwd: app, env: userEnvironment });
  const exited = once(server, "exit");
  for await (const line of createInterface(server.stdout)) {
    origin = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
    if (origin) break;
  }
  return async () => {
    server.kill();
    await exited;
    await rm(app, { recursive: true });
  };
});

test.each([1, 2])("a route handler built by Turbopack runs on %i thread(s)", async (threads) => {
  expectTour(await (await fetch(`${origin}/tour?threads=${threads}`)).json(), threads);
});

test("a client component built by Turbopack runs", async () => {
  expectTour(await visit(`${origin}/client`), 1);
});
