import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  ELLIPSE,
  STAR,
  assertAlike,
  draw,
  measure,
  open,
  press,
  saved,
  scratch,
  settled,
  slide,
  text,
  upload,
  waitForText,
} from "./harness.js";
import { lobed, writePicture } from "./pictures.js";

const share = async (page, item) => {
  await press(page, "Share");
  await press(page, item);
};
const stored = (page) => page.evaluate(() => localStorage.getItem("lobula.work"));
const untilStored = (page, part) =>
  page.waitForFunction((wanted) => localStorage.getItem("lobula.work")?.includes(wanted), {}, part);

test("a clicker's keys step through the tour, which gives the drawing back", async (t) => {
  const page = await open(t);
  await draw(page, ELLIPSE);
  await press(page, "Present");
  assert.ok(await page.evaluate(() => parseFloat(getComputedStyle(document.body).fontSize) >= 16));
  const keys = [
    "PageDown",
    "PageDown",
    "ArrowRight",
    "PageUp",
    "Space",
    "ArrowDown",
    "PageDown",
    "PageDown",
    "PageDown",
    "PageDown",
  ];
  for (const [index, step] of [1, 2, 3, 2, 3, 4, 5, 6, 7, 8].entries()) {
    await page.keyboard.press(keys[index]);
    assert.equal(await text(page, "#tour .hint"), `${step} of 8`);
    await settled(page);
    if (step === 3) assert.equal(await text(page, "#shape-class"), "circular");
  }
  await page.keyboard.press("PageDown");
  await page.waitForSelector("#tour", { hidden: true });
  await waitForText(page, "#shape-class", /elliptical/);
});

test("a link carries the shape and settings, and no name", async (t) => {
  const page = await open(t);
  await upload(page, "#upload", writePicture(scratch, "patient-name.bmp", 80, lobed));
  await waitForText(page, "#shape-name", /patient/);
  await slide(page, "Blurs", 25);
  await press(page, "Mode 13");
  await share(page, "Copy a link");
  const url = await (await page.waitForSelector("#link")).evaluate((field) => field.value);
  await settled(page);
  const other = await open(t, { url });
  await waitForText(other, "#shape-name", /Shared shape/);
  await settled(other);
  for (const part of [".result", ".character"]) assert.equal(await text(other, part), await text(page, part));
  await waitForText(await open(t, { url: url.slice(0, -30) }), "#message", /cut short/);
});

test("work survives a reload", async (t) => {
  const page = await open(t);
  await draw(page, STAR);
  await slide(page, "Blurs", 31);
  await press(page, "Your classes");
  await page.type(".classes form input", "Stars\n");
  await press(page, "Add this shape");
  await untilStored(page, '"examples":[{');
  const before = await text(page, ".result");
  await page.reload();
  await settled(page);
  assert.equal(await text(page, ".result"), before);
  assert.equal((await page.$$('[aria-label="Stars"] .examples button')).length, 1);
});

test("a saved file opens; a damaged or newer one says so and overwrites nothing", async (t) => {
  const page = await open(t);
  await draw(page, STAR);
  const star = await text(page, ".result");
  const { path, bytes } = await saved(page, () => share(page, "Save work to a file"));
  await press(page, "Simulated bar");
  await untilStored(page, "Simulated bar");
  const kept = await stored(page);
  const newer = String(bytes).replace('"version":1', '"version":2');
  for (const [name, content, cause] of [
    ["cut", bytes.subarray(0, 200), /damaged/],
    ["newer", newer, /newer Lobula/],
  ]) {
    writeFileSync(join(scratch, `${name}.lobula`), content);
    await upload(page, "#upload", join(scratch, `${name}.lobula`));
    await waitForText(page, "#message", cause);
    assert.deepEqual([await text(page, "#shape-name"), await stored(page)], ["Simulated bar", kept]);
  }
  await upload(page, "#upload", path);
  await waitForText(page, "#shape-name", /Your drawing/);
  await settled(page);
  assert.equal(await text(page, ".result"), star);

  await untilStored(page, "Your drawing");
  await page.evaluate((work) => localStorage.setItem("lobula.work", work), newer);
  await page.reload();
  await waitForText(page, "#message", /newer Lobula/);
  await settled(page);
  await draw(page, ELLIPSE);
  assert.equal(await stored(page), newer);
});

test("the view saves as PNG, and a mode as an animated GIF", async (t) => {
  const page = await open(t);
  const decode = ({ bytes }, type) =>
    page.evaluate(
      async (base64, kind) => {
        const decoder = new ImageDecoder({
          data: Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)),
          type: kind,
        });
        const { image } = await decoder.decode();
        return [image.displayWidth, decoder.tracks[0].frameCount];
      },
      bytes.toString("base64"),
      type,
    );
  assert.deepEqual(await decode(await saved(page, () => share(page, "View as PNG")), "image/png"), [1600, 1]);
  assert.deepEqual(await decode(await saved(page, () => share(page, "Mode as GIF")), "image/gif"), [520, 30]);
});

const PRODY = `
import json, sys, numpy, prody
prody.LOGGER.verbosity = "none"
ours, atoms = prody.parseNMD(sys.argv[1])
own = prody.ANM()
own.buildHessian(atoms.getCoords(), cutoff=5.999)
own.calcModes(19)
overlaps = numpy.abs((ours.getEigvecs() * own.getEigvecs()).sum(0))
print(json.dumps([list(each) for each in (1 / ours.getVariances(), own.getEigvals(), overlaps)]))`;
const python = process.env.TEST_PYTHON;

test(
  "ProDy opens the exported modes, and finds the same ones",
  { skip: !python && !process.env.CI && "needs Python with ProDy" },
  async (t) => {
    const page = await open(t);
    const picture = writePicture(scratch, "small.bmp", 27, (x, y) => lobed(3 * x, 3 * y));
    await upload(page, "#upload", picture);
    await waitForText(page, "#shape-name", /small/);
    await press(page, "Settings");
    await press(page, "Native: the pixels as given");
    const { path } = await saved(page, () => share(page, "Modes as .nmd, for VMD and ProDy"));
    const [read, solved, overlaps] = JSON.parse(
      execFileSync(python, ["-W", "ignore", "-c", PRODY, path], { encoding: "utf8" }),
    );
    const [{ eigenvalues }] = await measure(page, picture, { native: true });
    assertAlike([read, solved], [eigenvalues, eigenvalues], 1e-5);
    assertAlike(overlaps, Array(19).fill(1), 1e-4);
  },
);
