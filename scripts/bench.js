// npm run bench [-- GROUP...] [-- --write]

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { needBrowsers } from "./browsers.js";
import { ROOT, fail, needPython, run } from "./setup.js";
import { buildCore, buildSite, targetFolder } from "./site.js";

const shared = join(ROOT, "../shared");
if (!existsSync(shared)) fail(`The benchmarks need the reference code and public data in ${shared}.`);
needBrowsers(["chromium"]);
const python =
  needPython("bench-python", "benches/requirements.txt") ?? fail("The peers need Python 3, with venv and pip.");
run([python, "-m", "pip", "install", "--quiet", "--no-build-isolation", "pyradiomics==3.0.1"]);
run(["cargo", "build", "--release", "--locked", "--bin", "lobula"]);
buildCore();
await buildSite();

const { benchmark } = await import("../benches/run.js");
const groups = process.argv.slice(2).filter((word) => !word.startsWith("--"));
const tables = await benchmark({ shared, python, lobula: join(targetFolder(), "release/lobula") }, groups);
console.log(`\n${tables}`);
if (process.argv.includes("--write")) {
  const page = join(ROOT, "docs/speed.md");
  writeFileSync(
    page,
    readFileSync(page, "utf8").replace(/(?<=<!-- measured -->\n).*(?=<!-- end -->)/s, () => `${tables}\n`),
  );
}
