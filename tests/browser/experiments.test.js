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

test("a study can be cancelled, follows the window, exports its plots and opens its shapes", async (t) => {
  const page = await open(t, { url: `${SITE}#experiments` });
  await press(page, "Run");
  await press(page, "Cancel");
  await page.waitForSelector('#study-classes .report[aria-busy="false"]:empty');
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
