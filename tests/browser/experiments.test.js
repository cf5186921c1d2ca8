import assert from "node:assert/strict";
import { test } from "node:test";
import { SITE, assertAlike, command, open, press, saved, settled, slide, text, waitForText } from "./harness.js";

const finished = (page, name) =>
  page.waitForSelector(`#study-${name} .report[aria-busy="false"] .plot`, { timeout: 120_000 });

for (const name of ["classes", "invariance", "harmonics", "noise", "patients"]) {
  test(`${name} gives the command's numbers for the same seed`, async (t) => {
    const page = await open(t, { url: `${SITE}#experiments/${name}` });
    await page.waitForSelector(`#study-${name}`);
    if (name !== "harmonics") await slide(page, "Seed", 7);
    await press(page, "Run");
    await finished(page, name);
    const { report } = command("experiment", name, "--seed", "7", "--format", "json");
    assert.equal(await text(page, `#study-${name} .findings p`), report.paragraph);
    const save = () => page.$eval(`#study-${name} .report > details:last-child button`, (button) => button.click());
    const lines = String((await saved(page, save)).bytes)
      .trim()
      .split("\n")
      .slice(1);
    const numbers = (cells) =>
      cells
        .filter((cell) => cell !== "" && cell !== null)
        .map(Number)
        .filter(Number.isFinite);
    assertAlike(
      lines.map((line) => numbers(line.split(","))),
      report.tables.at(-1).rows.map(numbers),
      1e-6,
    );
  });
}

for (const tasksDone of [0, 3]) {
  test(`a study that is cancelled after ${tasksDone} tasks goes no further`, async (t) => {
    const page = await open(t, { url: `${SITE}#experiments` });
    await page.waitForSelector("#study-classes");
    // Both clicks are made inside the page, so that the moment does not depend on the machine's speed.
    await page.$eval(
      "#study-classes .row",
      async ({ children: [run, cancel, progress] }, count) => {
        run.click();
        while (progress.value < count)
          await new Promise((resolve) => new MutationObserver(resolve).observe(progress, { attributes: true }));
        cancel.click();
      },
      tasksDone,
    );
    // By the end of another study, this one would have moved on.
    await page.evaluate(() => (location.hash = "experiments/invariance"));
    await page.waitForSelector("#study-invariance:not([hidden])");
    await press(page, "Run");
    await finished(page, "invariance");
    assert.equal(await page.$eval("#study-classes progress", (progress) => progress.value), tasksDone);
    assert.ok(await page.$('#study-classes .report[aria-busy="false"]:empty'));
  });
}

test("a study runs after a cancel, follows the window, exports its plots and opens its shapes", async (t) => {
  const page = await open(t, { url: `${SITE}#experiments` });
  await page.waitForSelector("#study-classes");
  await page.$eval("#study-classes .row", ({ children: [run, cancel] }) => (run.click(), cancel.click()));
  await press(page, "Run");
  await finished(page, "classes");
  await slide(page, "To mode", 12);
  await waitForText(page, ".findings p", /modes 11 to 12/);
  const { bytes } = await saved(page, () => press(page, "Save “Test set” as SVG"));
  assert.match(String(bytes), /^<svg xmlns=.*projection/);
  await (await page.$(".plot g path")).click();
  await waitForText(page, "#shape-name", /Simulated circular 1/);
  await settled(page);
  assert.match(page.url(), /#explore$/);
  assert.equal(await text(page, "#shape-class"), "circular");
});
