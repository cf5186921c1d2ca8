// Times one job through the page, through the command and by a peer.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../scripts/setup.js";
import { settled } from "../tests/browser/drive.js";

/** A peer that takes longer than this is reported as not finishing. */
export const PEER_SECONDS = 60;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median of seven runs, or of as few as three for a slow job. */
export async function repeated(secondsOfOneRun) {
  const times = [];
  while (times.length < 3 || (times.length < 7 && times.reduce((a, b) => a + b, 0) < 2))
    times.push(await secondsOfOneRun());
  return median(times);
}

export async function stopwatch(action) {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

export function makeRig({ shared, python, lobula, browser, url, scratch }) {
  const runPython = (...args) => {
    const settings = {
      encoding: "utf8",
      timeout: 1000 * PEER_SECONDS,
      env: { ...process.env, PYTHONDONTWRITEBYTECODE: "1" },
    };
    try {
      return JSON.parse(execFileSync(python, ["-W", "ignore", ...args], settings));
    } catch (error) {
      if (error.code !== "ETIMEDOUT" && error.signal !== "SIGKILL") throw error;
      return undefined;
    }
  };
  const peer = (...args) => runPython(join(ROOT, "benches/peers.py"), shared, ...args);

  /** Runs `use` on a newly opened page that has had a second to settle. */
  async function onPage(use, { moving = false, hash = "" } = {}) {
    const context = await browser.createBrowserContext();
    const page = await context.newPage();
    page.setDefaultTimeout(300_000);
    await page.setViewport({ width: 1366, height: 768 });
    // The animation is timed on its own; elsewhere it would take a core from the job.
    if (!moving) await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
    await page.goto(url + hash);
    await settled(page);
    await sleep(1000);
    return use(page).finally(() => context.close());
  }

  /** `window.lobula.measure` on all the files, which one worker takes in turn. */
  async function measureOn(page, paths, options) {
    await page.evaluate(
      (files) => {
        window.files = files.map(
          (base64) => new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], "mask"),
        );
      },
      paths.map((path) => readFileSync(path).toString("base64")),
    );
    return page.evaluate(async (given) => {
      const start = performance.now();
      const rows = await Promise.all(window.files.map((file) => window.lobula.measure(file, given)));
      const seconds = (performance.now() - start) / 1000;
      if (rows[0][0].error) throw new Error(rows[0][0].error);
      return seconds;
    }, options);
  }

  function runCommand(args, threads = 1) {
    const env = { ...process.env, RAYON_NUM_THREADS: String(threads) };
    return JSON.parse(execFileSync(python, [join(ROOT, "benches/command.py"), lobula, ...args], { env }));
  }
  const command = (args, threads) => repeated(() => runCommand(args, threads).seconds);

  return {
    shared,
    scratch,
    browser,
    url,
    onPage,
    measureOn,
    command,
    runCommand,
    peer,
    /** The fastest of the reference's solvers, with its name. */
    modesPeer(path, all) {
      const times = runPython(join(shared, "reference/peers.py"), ...(all ? ["--all"] : []), path);
      const names = {
        scipy_lanczos: "SciPy eigsh",
        scipy_shift_invert: "SciPy shift-invert",
        lowest_modes: "Dense LAPACK",
        prody_anm: "ProDy",
      };
      const ranked = Object.entries(names)
        .filter(([key]) => times?.[key])
        .map(([key, name]) => [name, times[key]]);
      return ranked.sort((a, b) => a[1] - b[1])[0] ?? [names.scipy_lanczos, undefined];
    },
    /** The seconds through the page and through the command, on one thread each. */
    async measure(paths, options = {}) {
      const flags = [
        options.native && "--native",
        options.threeD && "--3d",
        options.only && `--only=${options.only}`,
      ].filter(Boolean);
      const page = await onPage((opened) => repeated(() => measureOn(opened, paths, options)));
      return { page, command: await command(["measure", "--format=json", ...flags, ...paths]) };
    },
  };
}
