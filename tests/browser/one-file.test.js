import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { writeSeries } from "../../benches/scan.js";
import { find } from "../../scripts/browsers.js";
import { DIST } from "../../scripts/site.js";
import { ENGINES } from "./engines.js";
import { STAR, assertAlike, command, drop, open, scratch, waitForText } from "./harness.js";
import { oval, writePicture } from "./pictures.js";

// Alone in another folder, as on a USB stick.
const FILE = join(scratch, "my copy.html");
copyFileSync(join(DIST, "lobula.html"), FILE);
const OVAL = writePicture(scratch, "oval.bmp", 80, oval);
writeSeries(join(scratch, "series"), 41);
const SLICES = Array.from({ length: 41 }, (_, z) => join(scratch, "series", `${z}.dcm`));
/** What the first browser found in the scan. */
let scanNumbers;

for (const [name, start] of Object.entries(ENGINES)) {
  const skip = !find(name) && !process.env.CI && `${name} is not installed`;
  test(
    `${name} draws, uploads and opens a scan from file://, with the same numbers and no request`,
    { skip },
    async (t) => {
      const browser = await start();
      t.after(browser.close);
      const read = (selector) =>
        browser.evaluate((where) => document.querySelector(where)?.textContent ?? "", selector);
      const until = async (selector, pattern) => {
        for (let tries = 0; tries < 600 && !pattern.test(await read(selector)); tries++) await sleep(100);
        assert.match(await read(selector), pattern, await read("#message"));
      };
      const box = (selector) =>
        browser.evaluate((where) => document.querySelector(where).getBoundingClientRect().toJSON(), selector);

      await browser.goto(pathToFileURL(FILE).href);
      await until("#shape-class", /irregular/);
      await browser.evaluate(() => {
        window.blocked = [];
        addEventListener("securitypolicyviolation", (event) => window.blocked.push(event.blockedURI));
      });
      await browser.upload("#upload", OVAL);
      await until("#shape-class", /elliptical/);
      const rows = await browser.evaluate(
        (bytes) => window.lobula.measure(new File([new Uint8Array(bytes)], "oval")).then(JSON.stringify),
        [...readFileSync(OVAL)],
      );
      assertAlike(JSON.parse(rows), [{ ...command("measure", OVAL, "--format", "json")[0], input: "oval" }], 1e-9);
      assert.equal(await read("#self-overlap"), JSON.parse(rows)[0].self_overlap.toFixed(3));

      const pad = await box("#pad");
      await browser.trace(STAR.map(([x, y]) => [pad.x + x * pad.width, pad.y + y * pad.width].map(Math.round)));
      await until('#explore[aria-busy="false"] #shape-class', /irregular/);
      assert.equal(await read("#shape-name"), "Your drawing");

      await browser.upload("#upload", ...SLICES);
      await until("#slice-number", /Slice 21 of 41/);
      // The middle of a ball, to the nearest screen pixel; layouts differ, so the voxel may too.
      const slice = await box("#slice");
      const scale = Math.min(slice.width, slice.height) / 512;
      await browser.trace([
        [slice.x + slice.width / 2 + 94.5 * scale, slice.y + slice.height / 2 - 65.5 * scale].map(Math.round),
      ]);
      await until('#nodule-result[aria-busy="false"] #nodule-class', /circular/);
      const numbers = [
        parseFloat((await read("#nodule-volume")).replace(",", "")),
        Number(await read("#nodule-overlap")),
      ];
      assertAlike(numbers, (scanNumbers ??= numbers), 0.01);

      const seen = await browser.evaluate(() => [
        ...window.blocked,
        ...performance.getEntriesByType("resource").map((entry) => entry.name),
      ]);
      assert.deepEqual([...browser.requests, ...seen.filter((address) => !/^(blob|data):/.test(address))], []);
    },
  );
}

test("a folder can be dropped on the page from file://", async (t) => {
  const page = await open(t, { url: pathToFileURL(FILE).href });
  await drop(page, join(scratch, "series"));
  await waitForText(page, "#slice-number", /Slice 21 of 41/);
});
