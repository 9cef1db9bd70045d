// Packs the built package, and installs the tarball beside a copy of app/ outside the checkout.
import { cp, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { repository, run } from "./run.ts";

export async function createApp() {
  const app = await realpath(await mkdtemp(join(tmpdir(), "laneops-app-")));
  await cp(join(import.meta.dirname, "../app"), app, { recursive: true });
  await run(app, "npm", "init", "--yes", "--init-type=module");
  return app;
}

export default async function setup({ provide }) {
  const app = await createApp();
  const packed = await run(repository, "npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", app);
  const tarball = join(app, packed.trim());
  await run(app, "npm", "install", "--offline", "--no-audit", tarball);
  provide("app", app);
  provide("tarball", tarball);
  return () => rm(app, { recursive: true });
}
