// The Scan view, as a person uses it.

import assert from "node:assert/strict";
import { readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { placeOf, writeSeries } from "../../benches/scan.js";
import { drop, open, press, saved, scratch, settled, shared, slide, text, upload } from "./harness.js";
import { command, waitForText, withShared } from "./harness.js";

const LIDC = shared("data/ct/lidc_dicom");
const SERIES = join(scratch, "series");
writeSeries(SERIES, 41);
/** The middle of a ball of radius 8 mm in that series. */
const BALL = [350, 190];

const number = async (page, selector) => parseFloat((await text(page, selector)).replace(",", "").replace("−", "-"));
const count = (page) => page.$$eval("#nodules button", (buttons) => buttons.length);
const frame = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
const onSlice = (page, slice) => waitForText(page, "#slice-number", new RegExp(`Slice ${slice} of`));

async function hold(page, modifier, act) {
  await page.keyboard.down(modifier);
  await act();
  await page.keyboard.up(modifier);
}

/** The volume on show, once `act` has changed it. */
async function volumeAfter(page, act) {
  const shown = () => document.getElementById("nodule-volume")?.textContent;
  const before = await page.evaluate(shown);
  await act();
  await page.waitForFunction(`![undefined, ${JSON.stringify(before)}].includes((${shown})())`);
  return number(page, "#nodule-volume");
}

const click = (page, cell, size) =>
  volumeAfter(page, async () => page.mouse.click(...(await placeOf(page, cell, size))));

async function drag(page, from, to, button = "left") {
  await page.mouse.move(...(await placeOf(page, from)));
  await page.mouse.down({ button });
  await page.mouse.move(...(await placeOf(page, to)), { steps: 4 });
  await page.mouse.up({ button });
}

async function valueAt(page, cell, size) {
  await page.mouse.move(...(await placeOf(page, cell, size)));
  await frame(page);
  return number(page, "#slice-value");
}

async function openSeries(t, options) {
  const page = await open(t, options);
  await drop(page, SERIES);
  await onSlice(page, 21);
  return page;
}

async function savedMask(page) {
  const file = await saved(page, () => press(page, "Save masks"));
  const bytes = gunzipSync(file.bytes);
  return { ...file, header: bytes.subarray(0, 352), labels: bytes.subarray(352) };
}

test("a dropped DICOM folder and one click give a result, with no network request", withShared, async (t) => {
  const page = await open(t);
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  await page.setOfflineMode(true);
  page.requests.length = 0;
  await drop(page, join(LIDC, "LIDC-IDRI-0001"));
  await onSlice(page, 9);
  assert.equal(await valueAt(page, [315, 366]), 117);
  await click(page, [315, 366]);
  assert.match(await text(page, "#nodule-result"), /More irregular than \d+% of LIDC nodules of/);
  assert.deepEqual(page.requests, []);

  const mask = await savedMask(page);
  const truth = gunzipSync(readFileSync(join(LIDC, "LIDC-IDRI-0001_consensus.nii.gz"))).subarray(352);
  const sum = (term) => mask.labels.reduce((total, label, i) => total + term(label, truth[i]), 0);
  assert.equal(mask.labels.length, truth.length);
  assert.ok(sum((a, b) => 2 * a * b) / sum((a, b) => a + b) > 0.8);
  const [row] = command("measure", mask.path, "--format", "json");
  assert.equal(await text(page, "#nodule-overlap"), row.self_overlap.toFixed(3));
  assert.equal(await text(page, "#nodule-class"), row.shape_class);

  await press(page, "Vibrate in 3D");
  await waitForText(page, "#size", /Volume/);
});

test("one of several series is chosen, and a mask in its folder is shown", withShared, async (t) => {
  const page = await open(t);
  await drop(page, LIDC);
  await page.waitForSelector(".answers");
  const answers = await page.$$eval(".answers button", (all) => all.map((each) => each.textContent));
  assert.equal(answers.length, 2);
  await page.click(`.answers button:nth-child(${1 + answers.findIndex((each) => each.endsWith("0003"))})`);
  await press(page, "Show LIDC-IDRI-0003_consensus.nii.gz");
  await page.waitForSelector("#nodule-volume");
  assert.equal(await text(page, "#unsaved"), "saved");
  await press(page, "Other series…");
  await page.click(`.answers button:nth-child(${1 + answers.findIndex((each) => each.endsWith("0001"))})`);
  await waitForText(page, "#scan-name + p", /0001/);
  assert.equal(await count(page), 0);
});

test("an RTSTRUCT dropped on its scan becomes a nodule", withShared, async (t) => {
  const page = await open(t);
  await drop(page, shared("data/ct/ibsi_ct/dicom"));
  await waitForText(page, "#slice-number", /Slice/);
  const volume = await volumeAfter(page, () => drop(page, shared("data/ct/ibsi_ct/rtstruct.dcm")));
  const [row] = command("measure", shared("data/ct/ibsi_ct/mask.nii.gz"), "--3d", "--format", "json");
  assert.ok(Math.abs(volume / row.volume - 1) < 0.01);
});

test("the brush and the eraser correct an outline, and undo and redo retrace them", async (t) => {
  const page = await openSeries(t);
  const outlined = await click(page, BALL);
  assert.ok(Math.abs(outlined / ((4 / 3) * Math.PI * 8 ** 3) - 1) < 0.2, `${outlined}`);
  await press(page, "Brush");
  const brushed = await volumeAfter(page, () => drag(page, BALL, [390, 190]));
  await press(page, "Eraser");
  const erased = await volumeAfter(page, () => drag(page, [380, 190], [395, 190]));
  assert.ok(outlined < erased && erased < brushed);
  assert.equal(await volumeAfter(page, () => press(page, "Undo")), brushed);
  assert.equal(await volumeAfter(page, () => hold(page, "Control", () => page.keyboard.press("z"))), outlined);
  assert.equal(await volumeAfter(page, () => press(page, "Redo")), brushed);
  await press(page, "Remove");
  await waitForText(page, "#unsaved", /none/);
  assert.equal(await volumeAfter(page, () => press(page, "Undo")), brushed);
});

test("saved masks have a label each and no identity, and come back the same", async (t) => {
  const page = await openSeries(t);
  const first = await click(page, BALL);
  await click(page, [160, 300]);
  const { name, path, header, labels } = await savedMask(page);
  assert.equal(name, "nodules.nii.gz");
  assert.doesNotMatch(header.toString("latin1"), /NOBODY|Synthetic|2\.25/);
  const at = ([x, y]) => labels[(20 * 512 + y) * 512 + x];
  assert.deepEqual([labels.length, at(BALL), at([160, 300]), at([256, 256])], [512 * 512 * 41, 1, 2, 0]);
  assert.equal(await volumeAfter(page, () => drop(page, path)), first);
  assert.equal(await count(page), 4);
  await press(page, "Save masks");
  await waitForText(page, "#message", /overlap, so 2 were saved/);
});

test("a cancelled, refused or failed opening keeps the scan and its nodules", async (t) => {
  // A worker that never hears of the scan stands for a slow disk.
  const before = (page) =>
    page.evaluateOnNewDocument(() => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (call) {
        if (!(window.stalled && call.name === "openScan")) post.call(this, call);
      };
    });
  const page = await openSeries(t, { before });
  await click(page, BALL);
  const [other, cut, junk] = ["other", "cut", "junk.dcm"].map((name) => join(scratch, name));
  writeSeries(other, 5);
  writeSeries(cut, 5);
  truncateSync(join(cut, "3.dcm"), 100_000);
  writeFileSync(junk, "no scan");

  await drop(page, other);
  await waitForText(page, "#scan-question", /One outline is not saved/);
  await page.keyboard.press("Escape");
  await page.evaluate(() => (window.stalled = true));
  await drop(page, other);
  await press(page, "Discard and open");
  await page.waitForSelector("#scan-dialog progress");
  await press(page, "Cancel");
  await page.evaluate(() => (window.stalled = false));
  await drop(page, cut);
  await press(page, "Discard and open");
  await waitForText(page, "#message", /3\.dcm.*truncated/);
  await drop(page, junk);
  await waitForText(page, "#message", /junk\.dcm.*unknown/);
  await page.mouse.click(...(await placeOf(page, [5, 5])));
  await waitForText(page, "#message", /air/);
  await slide(page, "Slice", 30);
  await waitForText(page, "#slice-number", /30 of 41/);
  assert.equal(await count(page), 1);

  await drop(page, other);
  assert.equal((await saved(page, () => press(page, "Save masks and open"))).name, "nodules.nii.gz");
  await waitForText(page, "#slice-number", /of 5/);
});

test("a slice that is deleted after it was chosen is named, though many are read at once", async (t) => {
  const page = await openSeries(t);
  await click(page, BALL);
  const folder = join(scratch, "shrinking");
  writeSeries(folder, 5);
  await drop(page, folder);
  await waitForText(page, "#scan-question", /not saved/);
  rmSync(join(folder, "3.dcm"));
  await press(page, "Discard and open");
  await waitForText(page, "#message", /3\.dcm.*moved or changed/);
});

test("a dead worker loses no nodule, and the scan is read again", async (t) => {
  const page = await openSeries(t);
  await click(page, BALL);
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function () {
      Worker.prototype.postMessage = post;
      this.terminate();
    };
  });
  await page.keyboard.press("ArrowDown");
  await onSlice(page, 22);
  await click(page, [160, 300]);
  assert.equal(await count(page), 2);
});

/** 60 × 40 × 30 mm in NIfTI's axes, whose values grow to the patient's left, back and head. */
function writeRamp(order, signs) {
  const steps = order.map((axis) => [1, 2, 3][axis]);
  const size = order.map((axis) => [60, 20, 10][axis]);
  const header = Buffer.alloc(352);
  header.writeInt32LE(348);
  [3, ...size, 1, 1, 1, 1].forEach((value, i) => header.writeInt16LE(value, 40 + 2 * i));
  [4, 16].forEach((value, i) => header.writeInt16LE(value, 70 + 2 * i));
  [1, ...steps, 1, 1, 1, 1, 352].forEach((value, i) => header.writeFloatLE(value, 76 + 4 * i));
  header.writeInt16LE(1, 254);
  order.forEach((axis, i) => header.writeFloatLE(signs[i] * steps[i], 280 + 16 * axis + 4 * i));
  header.write("n+1", 344);
  const values = Int16Array.from({ length: 12_000 }, (_, n) => {
    const index = [n % size[0], Math.floor(n / size[0]) % size[1], Math.floor(n / size[0] / size[1])];
    const place = (i) => (signs[i] > 0 ? index[i] : size[i] - 1 - index[i]);
    const [right, front, up] = [0, 1, 2].map((axis) => place(order.indexOf(axis)));
    return -1000 + (59 - right) + 100 * (19 - front) + 2000 * up;
  });
  const path = join(scratch, `ramp-${order.join("")}.nii`);
  writeFileSync(path, Buffer.concat([header, Buffer.from(values.buffer)]));
  return path;
}

test("a grey volume is shown radiologically, in true aspect, whatever its axis order", async (t) => {
  const page = await open(t);
  const ramps = [writeRamp([0, 1, 2], [1, 1, 1]), writeRamp([2, 0, 1], [-1, -1, 1]), writeRamp([1, 2, 0], [-1, 1, 1])];
  for (const path of ramps) {
    await drop(page, path);
    await waitForText(page, "#scan-name + p", new RegExp(path.slice(-7)));
    await onSlice(page, 6);
    await page.keyboard.press("Home");
    await onSlice(page, 1);
    assert.equal((await page.$$eval("[id^=letter-]", (all) => all.map((each) => each.textContent))).join(""), "RLAP");
    // Rows are 2 mm apart, so 34.5 mm down is the middle of row 17.
    assert.equal(await valueAt(page, [50, 34.5], [60, 40]), -1000 + 50 + 100 * 17 + 2000 * 9);
    const [[left], [right]] = [await placeOf(page, [0, 0], [60, 40]), await placeOf(page, [10, 0], [60, 40])];
    assert.equal(await text(page, "#scale-bar"), "10 mm");
    assert.ok(Math.abs((await (await page.$("#scale-bar")).boundingBox()).width - (right - left)) < 1);
  }
});

test("the wheel, a finger, zoom, pan and the windows move the view", async (t) => {
  const page = await openSeries(t);
  const grey = () =>
    page.$eval("#slice", (it) => it.getContext("2d").getImageData(it.width / 2, it.height / 2, 1, 1).data[0]);
  assert.ok(Math.abs((await grey()) - 236) < 6);
  await press(page, "Soft tissue");
  await frame(page);
  assert.ok(Math.abs((await grey()) - 128) < 15);
  await drag(page, [200, 200], [260, 200], "right");
  await waitForText(page, "#slice-window", /W [5-9]\d\d +L 40/);

  assert.ok((await valueAt(page, BALL)) > 0);
  await page.mouse.wheel({ deltaY: 100 });
  await onSlice(page, 22);
  await hold(page, "Control", async () => {
    for (let notch = 0; notch < 5; notch++) await page.mouse.wheel({ deltaY: -100 });
  });
  await waitForText(page, "#scale-bar", /^20 mm/);
  assert.ok((await valueAt(page, BALL)) > 0);
  await drag(page, BALL, [280, 190]);
  assert.ok((await valueAt(page, [280, 190])) > 0 && (await valueAt(page, BALL)) < -800);

  const [x, y] = await placeOf(page, [256, 256]);
  await page.touchscreen.touchStart(x, y);
  await page.touchscreen.touchMove(x, y + 44);
  await page.touchscreen.touchEnd();
  await onSlice(page, 27);
  assert.equal(await count(page), 0);
});

test("the keyboard alone places the click and the brush", async (t) => {
  const page = await openSeries(t);
  const [[fromX, fromY], [toX, toY]] = [await placeOf(page, [255.5, 255.5]), await placeOf(page, BALL)];
  await hold(page, "Shift", async () => {
    for (let x = fromX; x < toX; x += 3) await page.keyboard.press("ArrowRight");
    for (let y = fromY; y > toY; y -= 3) await page.keyboard.press("ArrowUp");
  });
  const outlined = await volumeAfter(page, () => page.keyboard.press("Enter"));
  await page.keyboard.type("e]]]]");
  assert.ok((await volumeAfter(page, () => page.keyboard.press("Enter"))) < outlined);
});

test("the simulated scan is labelled, accessible, and fits a phone", async (t) => {
  const page = await open(t, { width: 390, height: 800 });
  await press(page, "Scan");
  await press(page, "Try a simulated scan");
  await press(page, "Outline its three nodules");
  await waitForText(page, "#nodule-result h2", /Simulated nodule 3/);
  assert.ok(await page.$eval("#simulated", (label) => label.checkVisibility()));
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(
    violations.filter(({ impact }) => ["serious", "critical"].includes(impact)).map(({ id }) => id),
    [],
  );
  assert.equal((await savedMask(page)).name, "simulated-nodules.nii.gz");
});

test("one mask stays in Explore, slices go to Scan, and several masks or a table to Batch", withShared, async (t) => {
  const page = await open(t);
  await drop(page, shared("data/ct/ibsi_ct/mask.nii.gz"));
  await waitForText(page, "#explore .name", /mask\.nii\.gz/);
  await settled(page);
  await upload(page, "#upload", ...[0, 1, 2].map((slice) => join(SERIES, `${slice}.dcm`)));
  await waitForText(page, "#slice-number", /of 3/);
  assert.equal(await page.evaluate(() => location.hash), "#scan");
  const table = join(scratch, "table.csv");
  writeFileSync(table, "Image,Mask\nseries,mask.nii.gz\n");
  for (const files of [
    [1, 2].map((n) => shared(`data/ct/pyradiomics/lung${n}_label.nrrd`)),
    [table],
    [SERIES, table],
  ]) {
    await press(page, "Explore");
    await page.waitForSelector("#explore", { visible: true });
    await drop(page, ...files);
    await page.waitForFunction(() => location.hash === "#batch");
  }
});
