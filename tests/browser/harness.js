// Opens the built page in Chromium, and does to it what a person would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./drive.js";
import { serve } from "../../scripts/serve.js";
import { ROOT } from "../../scripts/setup.js";
import { DIST } from "../../scripts/site.js";

export * from "./drive.js";

export const scratch = mkdtempSync(join(tmpdir(), "lobula-"));
const server = await serve(DIST);
const browser = await launch();
export const SITE = server.url;

after(async () => {
  await browser.close();
  server.stop();
  rmSync(scratch, { recursive: true });
});

const SHARED = join(ROOT, "../shared");
assert.ok(existsSync(SHARED) || !process.env.CI, `CI needs the public test files in ${SHARED}`);
export const shared = (path) => join(SHARED, path);
/** Options for a test that reads the public test files. */
export const withShared = { skip: !existsSync(SHARED) && `needs the public test files in ${SHARED}` };

/** What the command prints as JSON, whatever its exit code. */
export function command(...args) {
  const cargo = ["run", "--quiet", "--locked", "--bin", "lobula", "--", ...args];
  try {
    return JSON.parse(execFileSync("cargo", cargo, { cwd: ROOT, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 }));
  } catch (error) {
    assert.ok(error.stdout, error.stderr);
    return JSON.parse(error.stdout);
  }
}

/**
 * A page with its own storage, closed when the test ends. The test fails on an uncaught error, or on a
 * request for anything but the site's own files.
 */
export async function open(t, { url = SITE, width = 1366, height = 768, before } = {}) {
  const downloads = mkdtempSync(join(scratch, "downloads-"));
  const context = await browser.createBrowserContext({
    downloadBehavior: { policy: "allow", downloadPath: downloads },
  });
  const page = Object.assign(await context.newPage(), { downloads, requests: [] });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => /^(https?|wss?):/.test(request.url()) && page.requests.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual([...faults, ...page.requests.filter((address) => !address.startsWith(new URL(url).origin))], []);
  });
  await page.setViewport({ width, height });
  await before?.(page);
  await page.goto(url);
  await page.waitForSelector('#explore[aria-busy="false"]');
  return page;
}

/** The path and bytes of the file that `act` makes the page save. */
export async function saved(page, act) {
  const finished = () =>
    readdirSync(page.downloads).filter((name) => !name.startsWith(".") && !name.endsWith(".crdownload"));
  finished().forEach((name) => rmSync(join(page.downloads, name)));
  await act();
  for (let waited = 0; finished().length === 0; waited += 50) {
    assert.ok(waited < 60_000, "nothing was saved");
    await sleep(50);
  }
  const path = join(page.downloads, finished()[0]);
  return { path, name: basename(path), bytes: readFileSync(path) };
}

/** Numbers agree to `tolerance`, relatively; all else exactly. */
export function assertAlike(actual, expected, tolerance, path = "") {
  if (typeof expected === "number") {
    assert.ok(
      Math.abs(actual - expected) <= tolerance * Math.abs(expected) + 1e-12,
      `${path}: ${actual} is not ${expected}`,
    );
  } else if (expected && typeof expected === "object") {
    assert.deepEqual(Object.keys(actual), Object.keys(expected), path);
    for (const key of Object.keys(expected)) assertAlike(actual[key], expected[key], tolerance, `${path}/${key}`);
  } else {
    assert.equal(actual, expected, path);
  }
}
