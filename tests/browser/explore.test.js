import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  CIRCLE,
  ELLIPSE,
  STAR,
  assertAlike,
  command,
  draw,
  drop,
  measure,
  open,
  press,
  scratch,
  settled,
  shared,
  slide,
  text,
  upload,
  waitForText,
  withShared,
} from "./harness.js";
import { lobed, oval, writePicture } from "./pictures.js";

const LOBED = writePicture(scratch, "lobed.bmp", 80, lobed);
const OVAL = writePicture(scratch, "<b>oval<b>.bmp", 80, oval);
const stagePixels = (page) => page.$eval(".stage:not([hidden]) canvas", (canvas) => canvas.toDataURL());

test("it opens on a real nodule that is moving, and fits a laptop's screen", async (t) => {
  const page = await open(t);
  assert.match(await text(page, "#shape-name"), /^LIDC/);
  const first = await stagePixels(page);
  await page.waitForFunction(
    (old) => document.querySelector(".stage:not([hidden]) canvas").toDataURL() !== old,
    {},
    first,
  );
  assert.equal((await page.$$(".thumbnails button")).length, 19);
  const scrolling = await page.$$eval(
    "html, main, #explore > section",
    (all) => all.filter((each) => each.scrollHeight > each.clientHeight).length,
  );
  assert.equal(scrolling, 0);
});

test("the lasso, brush and eraser change the class, and undo and redo follow", async (t) => {
  const page = await open(t);
  for (const [points, name] of [
    [STAR, "irregular"],
    [ELLIPSE, "elliptical"],
    [CIRCLE, "circular"],
  ]) {
    await draw(page, points);
    assert.equal(await text(page, "#shape-class"), name);
  }
  const round = await text(page, "#size");
  await press(page, "Brush");
  for (const end of [
    [0.97, 0.5],
    [0.2, 0.1],
    [0.2, 0.9],
  ])
    await draw(page, [[0.5, 0.5], end]);
  assert.equal(await text(page, "#shape-class"), "irregular");
  const spiked = await text(page, "#size");
  await press(page, "Eraser");
  await draw(page, [
    [0.5, 0.1],
    [0.5, 0.4],
  ]);
  assert.notEqual(await text(page, "#size"), spiked);
  for (let i = 0; i < 4; i++) await press(page, "Undo");
  await settled(page);
  assert.equal(await text(page, "#size"), round);
  for (let i = 0; i < 3; i++) await press(page, "Redo");
  await settled(page);
  assert.equal(await text(page, "#size"), spiked);
});

test("a finger draws, and so do the keys", async (t) => {
  const page = await open(t);
  const { x, y, width } = await (await page.$("#pad")).boundingBox();
  const [start, ...rest] = ELLIPSE.map(([across, down]) => [x + across * width, y + down * width]);
  await page.touchscreen.touchStart(...start);
  for (const point of rest) await page.touchscreen.touchMove(...point);
  await page.touchscreen.touchEnd();
  await waitForText(page, "#shape-class", /elliptical/);
  await page.focus("#pad");
  const sides = ["Right", "Down", "Left"].flatMap((way) => Array(10).fill(`Arrow${way}`));
  for (const key of ["Space", ...sides, "Space"]) await page.keyboard.press(key);
  await waitForText(page, "#size", /area 3,600 px/);
  await waitForText(page, "#spoken", /Your drawing: .* Self-overlap/);
});

test("a picture can be uploaded, dropped or pasted, and its name stays text", async (t) => {
  const page = await open(t);
  await upload(page, "#upload", OVAL);
  await waitForText(page, "#shape-class", /elliptical/);
  assert.equal(await text(page, "#shape-name"), "<b>oval<b>.bmp");
  await drop(page, LOBED);
  await waitForText(page, "#shape-class", /irregular/);
  assert.equal(
    await text(page, "#self-overlap"),
    command("measure", LOBED, "--format", "json")[0].self_overlap.toFixed(3),
  );
  await page.evaluate(
    (bytes) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png"));
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    [...readFileSync(OVAL)],
  );
  await waitForText(page, "#shape-class", /elliptical/);
});

test("in a grey picture the user picks the nodule and moves the threshold", async (t) => {
  const glow = (x, y) =>
    20 +
    ((7 * x + 13 * y) % 9) +
    200 * Math.exp(-((Math.hypot(x - 55, y - 55) / 14) ** 2)) +
    200 * Math.exp(-((Math.hypot((x - 70) / 4, y - 105) / 6) ** 2));
  const page = await open(t);
  await upload(page, "#upload", writePicture(scratch, "screenshot.bmp", 120, glow));
  await waitForText(page, "#shape-class", /circular/);
  await draw(page, [[70 / 120, 105 / 120]]);
  await waitForText(page, "#shape-class", /elliptical/);
  const area = async () => Number(/area ([\d,]+)/.exec(await text(page, "#size"))[1].replace(",", ""));
  const before = await area();
  await slide(page, "Threshold", 190);
  await waitForText(page, ".notes", /cut at 190/);
  assert.ok((await area()) < before / 2);
});

test("bad input names its cause, the drawing stays, and the next request works", async (t) => {
  const page = await open(t);
  await draw(page, STAR);
  const drawn = await text(page, "#size");
  const huge = readFileSync(LOBED);
  [18, 22].forEach((at) => huge.writeInt32LE(9000, at));
  const files = [
    ["", /empty/],
    [readFileSync(LOBED).subarray(0, 900), /truncated/],
    ["plain words", /format/],
    [huge, /64 megapixels/],
  ];
  const pictures = [
    [() => 0, /blank/],
    [(x, y) => 255 * (x === 3 && y === 3), /4 pixels/],
  ];
  for (const [index, [content, cause]] of [...files, ...pictures].entries()) {
    const path =
      typeof content === "function" ? writePicture(scratch, `${index}.bmp`, 9, content) : join(scratch, `${index}.png`);
    if (typeof content !== "function") writeFileSync(path, content);
    await upload(page, "#upload", path);
    await waitForText(page, "#message", cause);
    assert.equal(await text(page, "#size"), drawn);
  }
  await press(page, "Clear");
  await waitForText(page, ".problem", /blank/);
  await draw(page, [
    [0.02, 0.02],
    [0.02, 0.98],
    [0.98, 0.98],
    [0.98, 0.2],
  ]);
  await press(page, "Settings");
  await press(page, "Native: the pixels as given");
  await waitForText(page, ".problem", /limit of 20000/);
  await press(page, "Reset");
  await draw(page, CIRCLE);
  assert.equal(await text(page, "#shape-class"), "circular");
});

test("a stroke that ends in a shape with no result says why, but only once it ends", async (t) => {
  const page = await open(t);
  await draw(page, CIRCLE);
  await press(page, "Settings");
  await press(page, "Native: the pixels as given");
  await settled(page);
  await (await page.$("#pad")).scrollIntoView();
  const { x, y, width } = await (await page.$("#pad")).boundingBox();
  const moveTo = (across, down) => page.mouse.move(x + across * width, y + down * width);
  await moveTo(0.02, 0.02);
  await page.mouse.down();
  for (const corner of [
    [0.02, 0.98],
    [0.98, 0.98],
    [0.98, 0.2],
  ])
    await moveTo(...corner);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  await settled(page);
  assert.equal(await text(page, ".problem"), "");
  await page.mouse.up();
  await waitForText(page, ".problem", /limit of 20000/);
});

test("calls that queue in the worker each get their own answer, though one fails", async (t) => {
  const page = await open(t);
  const answers = await page.evaluate(
    (pictures) => {
      const calls = Array.from({ length: 30 }, (_, i) =>
        window.lobula.measure(new File([new Uint8Array(pictures[i % 2])], `${i}`), i === 7 ? { blurs: "many" } : {}),
      );
      return Promise.all(
        calls.map((call) =>
          call.then(
            ([row]) => `${row.input} ${row.shape_class}`,
            () => "failed",
          ),
        ),
      );
    },
    [OVAL, LOBED].map((path) => [...readFileSync(path)]),
  );
  const expected = (_, i) => (i === 7 ? "failed" : `${i} ${["elliptical", "irregular"][i % 2]}`);
  assert.deepEqual(answers, Array.from({ length: 30 }, expected));
});

test("the next request works after the workers have died, with or without notice", async (t) => {
  const page = await open(t);
  await measure(page, OVAL);
  await Promise.all(page.workers().map((worker) => worker.evaluate(() => void setTimeout(close))));
  await draw(page, ELLIPSE);
  assert.equal(await text(page, "#shape-class"), "elliptical");
  assert.equal((await measure(page, OVAL))[0].shape_class, "elliptical");
  const crash = () => void setTimeout(() => reportError(new Error("out of memory")));
  page.removeAllListeners("pageerror");
  await Promise.all(page.workers().map((worker) => worker.evaluate(crash).catch(() => {})));
  await draw(page, STAR);
  assert.equal(await text(page, "#shape-class"), "irregular");
});

test("the page matches the reference values and the command", withShared, async (t) => {
  const page = await open(t);
  for (const [name, expected] of Object.entries(JSON.parse(readFileSync(shared("reference/values.json"))))) {
    const path = shared(`reference/masks/${name}`);
    const [row] = await measure(page, path, { native: true, cutoff: expected.cutoff, threeD: name.includes("3d") });
    for (const field of ["eigenvalues", "self_overlap", "apr", "projection"].filter((each) => each in expected)) {
      assertAlike(
        row[field],
        expected[field],
        field !== "projection" ? 1e-6 : expected.tied ? 0.02 : 1e-3,
        `${name} ${field}`,
      );
    }
    assertAlike(
      (await measure(page, path))[0],
      { ...command("measure", path, "--format", "json")[0], input: name },
      1e-6,
      name,
    );
  }
});

test("two shapes stand side by side, and noise and blurs change the result", async (t) => {
  const page = await open(t);
  await press(page, "Compare");
  await press(page, "Simulated circular");
  await page.waitForFunction(() =>
    /irregular.*circular/s.test([...document.querySelectorAll(".caption")].map((each) => each.textContent).join()),
  );
  const overlaps = [];
  for (const [label, value] of [
    ["Blurs", 10],
    ["Noise", 8],
    ["Blurs", 60],
  ]) {
    await slide(page, label, value);
    await settled(page);
    overlaps.push(Number(await text(page, "#self-overlap")));
  }
  assert.ok(overlaps[0] > overlaps[1] && overlaps[1] > overlaps[2], String(overlaps));
});

test("own classes learn from drawings and files", async (t) => {
  const page = await open(t);
  await press(page, "Your classes");
  for (const name of ["<i>Leaf", "Star"]) await page.type(".classes form input", `${name}\n`);
  await upload(page, '[aria-label="<i>Leaf"] input', OVAL);
  await upload(page, '[aria-label="Star"] input', LOBED);
  await page.waitForFunction(() => document.querySelectorAll(".examples button").length === 2);
  await draw(page, STAR);
  await waitForText(page, "#own-class", /Star/);
  await draw(page, ELLIPSE);
  await waitForText(page, "#own-class", /<i>Leaf/);
  await press(page, "Add this shape");
  await waitForText(page, ".own-verdict", /2 of 3 are classed right/);
});

test("after 2,000 rapid edits and cancels the result is the shape's, and memory is flat", async (t) => {
  const page = await open(t);
  const storm = (count) =>
    page.evaluate(async (edits) => {
      const examples = document.querySelectorAll(".gallery button");
      const solid = [...document.querySelectorAll(".checkbox")].find((each) => each.textContent === "3D");
      const [undo, redo] = ["Undo", "Redo"].map((name) => document.querySelector(`[aria-label="${name}"]`));
      for (let i = 0; i < edits; i++) {
        // Slow 3D solves are among them, so that some are stopped under way.
        (i % 50 === 20 || i % 50 === 30 ? solid : ([undo, redo][i % 7] ?? examples[(i * 5) % 12])).click();
        await new Promise((resolve) => setTimeout(resolve, i % 4));
      }
    }, count);
  const memory = async () => {
    await settled(page);
    const usages = [await page.createCDPSession(), ...page.workers().map((worker) => worker.client)].map(
      async (session) => {
        await session.send("HeapProfiler.collectGarbage");
        const { usedSize, backingStorageSize, embedderHeapUsedSize } = await session.send("Runtime.getHeapUsage");
        return usedSize + backingStorageSize + embedderHeapUsedSize;
      },
    );
    try {
      return (await Promise.all(usages)).reduce((a, b) => a + b) / 1e6;
    } catch (error) {
      // A worker that was stopped in mid-solve stays listed for a few seconds. Count again without it.
      if (error.name !== "TargetCloseError") throw error;
      return memory();
    }
  };
  await storm(500);
  await draw(page, STAR);
  const [expected, before] = [await text(page, ".result"), await memory()];
  await storm(2000);
  await draw(page, STAR);
  assert.equal(await text(page, ".result"), expected);
  const after = await memory();
  t.diagnostic(`${before.toFixed(1)} MB before, ${after.toFixed(1)} MB after`);
  assert.ok(after < before + 5, `${before} MB grew to ${after} MB`);
});
