// Each view as a person uses it.

import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DIST } from "../scripts/site.js";
import { curve, draw, press } from "../tests/browser/drive.js";
import { batchSeconds } from "./batch.js";
import { median, repeated, stopwatch } from "./rig.js";
import { measureScan, timeOpening, writeSeries } from "./scan.js";

const CORES = availableParallelism();

export async function experiments(rig) {
  const rows = [];
  for (const name of ["classes", "invariance", "harmonics", "noise", "patients"]) {
    const run = (page) => stopwatch(async () => (await press(page, "Run"), page.waitForSelector(".plot")));
    rows.push({
      job: `Study: ${name}, all cores`,
      page: await rig.onPage(run, { hash: `#experiments/${name}` }),
      command: await rig.command(["experiment", name], CORES),
      peer: name === "noise" ? ["SciPy ndimage", rig.peer("noise")] : undefined,
    });
  }
  return rows;
}

export async function scan(rig) {
  const folder = join(rig.scratch, "series");
  writeSeries(folder);
  const found = await rig.onPage((page) => measureScan(page, folder));
  const opening = (series) => repeated(() => rig.onPage((page) => timeOpening(page, series), { hash: "#scan" }));
  const small = join(rig.shared, "data/ct/lidc_dicom/LIDC-IDRI-0001");
  const outline = ["outline", small, "--seed=315,366,8", "-o", join(rig.scratch, "mask.nii.gz")];
  return [
    {
      job: "Opening a CT series, 512 × 512 × 600",
      page: await opening(folder),
      command: await rig.command(["info", folder]),
      peer: ["SimpleITK", rig.peer("series", folder)],
    },
    {
      job: "Opening a CT series, 512 × 512 × 16",
      page: await opening(small),
      command: await rig.command(["info", small]),
      peer: ["SimpleITK", rig.peer("series", small)],
    },
    {
      job: "One click to an outline (the command also opens 16 slices)",
      page: found.clickMilliseconds / 1000,
      command: await rig.command(outline),
    },
    {
      fact: "The page's memory before and at its peak, with 315 MB of voxels",
      value: `${found.idleMegabytes.toFixed(0)} MB; ${found.peakMegabytes.toFixed(0)} MB`,
    },
    { fact: "Scrolling that series", value: `${found.framesPerSecond.toFixed(0)} slices a second` },
  ];
}

export async function batch(rig) {
  const folder = join(rig.shared, "data/lidc/consensus");
  const page = await rig.onPage((opened) => batchSeconds(opened, folder));
  return [
    {
      job: "Batch of 1,870 LIDC masks, all cores",
      page,
      command: await rig.command(["measure", "--format=csv", folder], CORES),
    },
  ];
}

/** Counts frames, results and long tasks, for `window.rates`. */
function startCounting() {
  const [start, counts] = [performance.now(), { frames: 0, results: 0, longest: 0 }];
  const tick = () => (counts.frames++, requestAnimationFrame(tick));
  requestAnimationFrame(tick);
  new MutationObserver(() => counts.results++).observe(document.getElementById("self-overlap"), { childList: true });
  const note = (list) => (counts.longest = Math.max(counts.longest, ...list.getEntries().map((task) => task.duration)));
  new PerformanceObserver(note).observe({ type: "longtask" });
  window.rates = () => {
    const seconds = (performance.now() - start) / 1000;
    return { frames: counts.frames / seconds, results: counts.results / seconds, longest: counts.longest };
  };
}

export async function explore(rig) {
  const during = (action) =>
    rig.onPage(
      async (page) => {
        const before = (await page.metrics()).TaskDuration;
        await page.evaluate(startCounting);
        const seconds = await stopwatch(() => action(page));
        return {
          ...(await page.evaluate(() => window.rates())),
          busy: ((await page.metrics()).TaskDuration - before) / seconds,
        };
      },
      { moving: true },
    );
  const idle = await during(() => new Promise((resolve) => setTimeout(resolve, 4000)));
  const drawing = await during((page) =>
    draw(
      page,
      curve((angle) => 0.3 + 0.1 * Math.cos(5 * angle), 240),
    ),
  );
  const startUp = async (url) => {
    const context = await rig.browser.createBrowserContext();
    const page = await context.newPage();
    await page.evaluateOnNewDocument(() => {
      window.moving = new Promise((resolve) => {
        const look = () =>
          requestAnimationFrame(document.querySelector(".thumbnails button") ? () => resolve(performance.now()) : look);
        look();
      });
    });
    await page.goto(url);
    return page.evaluate(() => window.moving).finally(() => context.close());
  };
  const starts = [];
  for (const url of [rig.url, pathToFileURL(join(DIST, "lobula.html")).href]) {
    starts.push(`${median([await startUp(url), await startUp(url), await startUp(url)]).toFixed(0)} ms`);
  }
  return [
    { fact: "From opening to a moving nodule, hosted and as one file", value: starts.join("; ") },
    {
      fact: "Animation with no GPU",
      value: `${idle.frames.toFixed(0)} frames a second, ${((1000 * idle.busy) / idle.frames).toFixed(1)} ms each`,
    },
    {
      fact: "While drawing",
      value: `${drawing.results.toFixed(0)} results and ${drawing.frames.toFixed(0)} frames a second`,
    },
    {
      fact: "Longest task on the main thread while drawing",
      value: drawing.longest ? `${drawing.longest} ms` : "under 50 ms",
    },
  ];
}
