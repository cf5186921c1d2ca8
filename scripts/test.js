// npm test: every check, the quickest first.

import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHROMIUM_FLAGS, find, needBrowsers } from "./browsers.js";
import { ROOT, WASM, needActionlint, needLinters, needPackages, needPython, needWasmTools, run } from "./setup.js";
import { buildCore, buildSite, targetFolder } from "./site.js";

needPackages();
needLinters();
needBrowsers(["chromium", "chromedriver"], ["firefox", "webkit"]);
const wasmTools = needWasmTools();
const python = needPython("test-python", "tests/requirements.txt");

run(["cargo", "fmt", "--check"]);
run(["node", "node_modules/prettier/bin/prettier.cjs", "--check", "."]);
run(["node", "node_modules/eslint/bin/eslint.js", "--max-warnings=0", "."]);
run(["cargo", "clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
run(["cargo", "clippy", "--locked", "--target", WASM, "--lib", "--test", "worker", "--", "-D", "warnings"], wasmTools);
// The fuzz targets are a package of their own, hidden so that `cargo install --git` finds only the command.
copyFileSync(join(ROOT, "Cargo.lock"), join(ROOT, ".fuzz/Cargo.lock"));
const fuzz = ["--manifest-path", ".fuzz/Cargo.toml"];
run(["cargo", "fmt", "--check", ...fuzz]);
run(["cargo", "clippy", ...fuzz, "--target-dir", targetFolder(), "--", "-D", "warnings"]);
const actionlint = needActionlint();
if (actionlint) run([actionlint]);
run(["cargo", "test", "--locked"]);

const capabilities = join(targetFolder(), "webdriver.json");
writeFileSync(
  capabilities,
  JSON.stringify({ "goog:chromeOptions": { binary: find("chromium"), args: CHROMIUM_FLAGS } }),
);
const driver = {
  CHROMEDRIVER: find("chromedriver"),
  WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities,
  WASM_BINDGEN_TEST_TIMEOUT: "180",
};
run(["cargo", "test", "--locked", "--target", WASM, "--test", "worker"], { ...wasmTools, ...driver });

buildCore();
await buildSite();
for (const project of ["tsconfig.json", "tsconfig.worker.json"])
  run(["node", "node_modules/typescript/bin/tsc", "-p", project]);
const files = readdirSync(join(ROOT, "tests/browser")).filter((name) => name.endsWith(".test.js"));
const runner = ["node", "--test", "--test-concurrency=1", "--test-reporter=spec"];
run([...runner, ...files.map((name) => `tests/browser/${name}`)], { ...process.env, TEST_PYTHON: python ?? "" });
