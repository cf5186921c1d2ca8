// The Batch view, as a researcher would use it.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../../scripts/setup.js";
import { assertAlike, command, drop, open, press, saved, scratch, text, upload, waitForText } from "./harness.js";

const PICTURE = join(ROOT, "www/public/icon-512.png");
const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** A folder of these files. Those with no text are a picture. */
function folder(name, files) {
  const path = join(scratch, name);
  mkdirSync(path);
  for (const [file, content] of Object.entries(files)) {
    if (content === null) copyFileSync(PICTURE, join(path, file));
    else writeFileSync(join(path, file), content);
  }
  return path;
}

async function openBatch(t, settings) {
  const page = await open(t, settings);
  page.setDefaultTimeout(120_000);
  await press(page, "Batch");
  return page;
}

const status = (page, pattern) => waitForText(page, "#batch-status", pattern);
const savedRows = async (page) => JSON.parse((await saved(page, () => press(page, "Save JSON"))).bytes);

async function assertAccessible(page) {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate(() => window.axe.run());
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}

test("a folder with damaged files finishes, and its CSV is safe", async (t) => {
  const page = await openBatch(t);
  const cut = readFileSync(PICTURE).subarray(0, 200);
  await drop(page, folder("mixed", { "cut.png": cut, "empty.nii": "", "good.png": null, "README.md": "Hello" }));
  await status(page, /Done: 3 inputs, 3 rows, 2 failed/);
  assert.match(await text(page, "#batch .remarks"), /passed over: mixed\/README.md/);
  await upload(page, "#batch-files", join(folder("formula", { "=1+1.png": null }), "=1+1.png"));
  await status(page, /Done: 4 inputs/);
  const lines = String((await saved(page, () => press(page, "Save CSV"))).bytes).split("\n");
  assert.match(lines[0], /input,nodule,label,error,notes,unit,.*,version,settings_native/);
  assert.match(lines[4], /^'=1\+1.png,0,/);
  await press(page, "Clear");
  await press(page, "Undo");
  await status(page, /Done: 4 inputs/);
});

test("a table says which files it lacks, takes them later, and gives the command's rows", async (t) => {
  const page = await openBatch(t);
  const table = "\ufeffCohort\r\nmask;LABEL;Site\r\n\r\nb.png;1,0;Lyon\r\na.png;;Oslo\r\n";
  const path = folder("listed", { "list.csv": table, "a.png": null, "b.png": null });
  await upload(page, "#batch-files", join(path, "list.csv"), join(path, "a.png"));
  await status(page, /Done: 2 inputs, 2 rows, 1 failed/);
  assert.match(await text(page, "#batch .remarks"), /missing: b.png/);
  await upload(page, "#batch-files", join(path, "b.png"));
  await status(page, /Done: 2 inputs, 2 rows\./);
  assertAlike(await savedRows(page), command("measure", join(path, "list.csv"), "--format", "json"), 1e-3);
});

test("a worker that dies costs one row", async (t) => {
  const before = (page) =>
    page.evaluateOnNewDocument(() => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (call) {
        const [job] = call.name === "measureParcel" ? call.args[1].jobs : [];
        // Calling a function that the core lacks is as fatal to a worker as a crash.
        post.call(this, job?.mask.Ok && job.input.endsWith("b.png") ? { ...call, name: "missing" } : call);
      };
    });
  const page = await openBatch(t, { before });
  await drop(page, folder("deadly", { "a.png": null, "b.png": null, "c.png": null, "d.png": null }));
  await status(page, /Done: 4 inputs, 4 rows, 1 failed/);
  assert.match((await savedRows(page))[1].error, /the computation stopped/);
});

test("the sample can be stopped, resumed, sorted, reported on and opened", async (t) => {
  const page = await openBatch(t, { width: 390, height: 800 });
  // From inside the page, since a quick machine could finish before a click arrived from outside.
  await page.$eval("#batch progress", (bar) => {
    const watcher = new MutationObserver(() => {
      if (bar.value === 0) return;
      watcher.disconnect();
      bar.previousElementSibling.click();
    });
    watcher.observe(bar, { attributes: true });
  });
  await press(page, "Try a sample of LIDC nodules");
  await status(page, /Stopped at/);
  await press(page, "Resume");
  await status(page, /Done: 123 inputs, 123 rows\./);
  const rows = await savedRows(page);
  assert.equal(new Set(rows.map((row) => row.input)).size, 123);
  assert.ok((await page.$$("#batch tbody tr")).length < 60);
  await assertAccessible(page);

  await press(page, "Diameter");
  await press(page, "Diameter");
  const largest = rows.reduce((a, b) => (b.diameter > a.diameter ? b : a));
  assert.equal(await text(page, "#batch tbody .input"), largest.input);
  await press(page, `Report on ${largest.input}`);
  await waitForText(page, ".sheet", /not a diagnosis.*Rated irregular.*Lobula \d/);
  assert.ok((await text(page, ".sheet")).includes(largest.self_overlap.toFixed(3)));
  await assertAccessible(page);
  await page.keyboard.press("Escape");

  await press(page, largest.input);
  await waitForText(page, "#self-overlap", new RegExp(largest.self_overlap.toFixed(3)));
  assert.match(page.url(), /#explore/);
  await press(page, "Batch");
  await page.$eval("#batch .plot", (plot) => plot.focus());
  await page.keyboard.press("ArrowRight");
  const name = await text(page, "#batch .tip");
  await page.keyboard.press("Enter");
  await waitForText(page, "#explore .name", new RegExp(name));
});

test("changing an option measures every row again, and the methods follow", async (t) => {
  const page = await openBatch(t);
  await upload(page, "#batch-files", PICTURE);
  await status(page, /Done: 1 input/);
  await press(page, "Whole labels");
  await page.waitForSelector('#batch[aria-busy="false"]');
  assert.equal((await savedRows(page))[0].settings.wholeLabels, true);
  await press(page, "Methods");
  await waitForText(page, "#methods", /Each label in a mask/);
});
