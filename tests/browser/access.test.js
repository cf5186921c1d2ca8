import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";
import { SITE, open, press, settled, waitForText } from "./harness.js";

/** Each brings a part of the page into use. */
const SCENES = {
  explore: (page) => press(page, "Settings"),
  margin: async (page) => (await press(page, "Margin"), page.waitForSelector(".similar")),
  classes: async (page) => (
    await press(page, "Your classes"),
    page.type(".classes form input", `${"Long name ".repeat(6)}\n`)
  ),
  share: (page) => press(page, "Share"),
  tour: (page) => press(page, "Tour"),
  async experiments(page) {
    for (const name of ["End", "Experiments", "Spherical harmonics"]) await press(page, name);
    await page.waitForSelector("#study-harmonics", { visible: true });
    await press(page, "Run");
    await page.waitForSelector(".plot");
  },
  "empty scan": (page) => press(page, "Scan"),
  async scan(page) {
    await press(page, "Try a simulated scan");
    await waitForText(page, "#slice-number", /Slice/);
  },
  "empty batch": (page) => press(page, "Batch"),
  async batch(page) {
    await press(page, "Try a sample of LIDC nodules");
    await waitForText(page, "#batch-status", /^Done/);
  },
  about: (page) => press(page, "About"),
};

/** What sticks out of the window sideways, apart from what a box of its own scrolls. */
function overflowing() {
  const scrolls = (element) =>
    element?.matches("[role=region][tabindex], .stage, .pad, svg") || (element && scrolls(element.parentElement));
  const sticksOut = (element) => {
    const { left, right } = element.getBoundingClientRect();
    return element.checkVisibility() && (left < -1 || right > innerWidth + 1) && !scrolls(element.parentElement);
  };
  const wide = [...document.querySelectorAll("html, main, .panel:not([role=region][tabindex])")].filter(
    (each) => each.scrollWidth > each.clientWidth + 1,
  );
  return [...wide, ...[...document.querySelectorAll("body *")].filter(sticksOut)].map(
    (each) => each.cloneNode().outerHTML,
  );
}

for (const [theme, width, height] of [
  ["light", 390, 844],
  ["dark", 390, 844],
  ["light", 1920, 1080],
  ["dark", 1920, 1080],
]) {
  test(`${theme} at ${width} pixels: axe finds nothing serious, and nothing overflows`, async (t) => {
    const features = [
      { name: "prefers-color-scheme", value: theme },
      { name: "prefers-reduced-motion", value: "reduce" },
    ];
    const page = await open(t, { width, height, before: (made) => made.emulateMediaFeatures(features) });
    page.setDefaultTimeout(120_000);
    await page.evaluate(axe.source);
    const faults = [];
    for (const [name, reach] of Object.entries(SCENES)) {
      await reach(page);
      await settled(page);
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      faults.push(...serious.map(({ id, nodes }) => `${name}: ${id} in ${nodes[0].html}`));
      faults.push(...(await page.evaluate(overflowing)).map((element) => `${name}: overflow in ${element}`));
    }
    assert.deepEqual(faults, []);
  });
}

test("with reduced motion the shape holds still until it is played", async (t) => {
  const page = await open(t, {
    before: (made) => made.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]),
  });
  const pixels = async () => (
    await sleep(400),
    page.$eval(".stage:not([hidden]) canvas", (canvas) => canvas.toDataURL())
  );
  const still = await pixels();
  assert.ok(still === (await pixels()));
  await press(page, "Play");
  assert.ok(still !== (await pixels()));
});

test("a browser without WebAssembly SIMD gets a plain message", async (t) => {
  const page = await open(t);
  await page.evaluateOnNewDocument(() => (WebAssembly.validate = () => false));
  await page.goto(`${SITE}index.html`);
  await waitForText(page, "main", /too old for Lobula/);
});
