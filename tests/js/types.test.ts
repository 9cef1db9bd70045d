import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/node.js";

test.each([
  ["results are typed by dtype, mistakes do not compile, and the examples do", "usage.json"],
  ["the example that uses files compiles with Node's types", "node.json"],
  ["CommonJS gets the types too, and needs neither those of the DOM nor those of Node", "commonjs.json"],
])("%s", (_, project) => {
  const [tsc, path] = [join(ROOT, "node_modules/.bin/tsc"), join(ROOT, "tests/js/types", project)];
  const { stdout, status } = spawnSync(tsc, ["--project", path], { encoding: "utf8" });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});
