// A person's actions on the page, for the tests and the benchmarks.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import puppeteer from "puppeteer-core";
import { CHROMIUM_FLAGS, find } from "../../scripts/browsers.js";

export const launch = () =>
  puppeteer.launch({ executablePath: find("chromium"), args: CHROMIUM_FLAGS, protocolTimeout: 600_000 });

export const text = (page, selector) => page.$eval(selector, (element) => element.textContent);

export const waitForText = (page, selector, pattern) =>
  page.waitForFunction(
    (where, source) => new RegExp(source, "i").test(document.querySelector(where)?.textContent ?? ""),
    {},
    selector,
    pattern.source,
  );

/** Until Explore's result belongs to its shape. */
export const settled = (page) => page.waitForSelector('#explore[aria-busy="false"]');

/** Clicks the visible control with this text or label. */
export async function press(page, name) {
  const findControl = (wanted) =>
    [...document.querySelectorAll("button, a, summary, label")].find(
      (control) => control.checkVisibility() && [control.ariaLabel, control.textContent.trim()].includes(wanted),
    );
  await (await page.waitForFunction(findControl, {}, name)).click();
}

export const slide = (page, label, value) =>
  page.evaluate(
    (wanted, to) => {
      const input = [...document.querySelectorAll(".slider")].find(
        (each) => each.checkVisibility() && each.textContent.startsWith(wanted),
      ).control;
      input.value = to;
      for (const type of ["input", "change"]) input.dispatchEvent(new Event(type));
    },
    label,
    value,
  );

/** Points round a closed curve, as shares of the pad's side. */
export const curve = (radius, steps = 60, aspect = 1) =>
  Array.from({ length: steps }, (_, i) => {
    const angle = (2 * Math.PI * i) / steps;
    return [0.5 + radius(angle) * Math.cos(angle), 0.5 + (radius(angle) * Math.sin(angle)) / aspect];
  });
export const CIRCLE = curve(() => 0.3);
export const ELLIPSE = curve(() => 0.4, 60, 3);
export const STAR = curve((angle) => 0.28 + 0.11 * Math.cos(5 * angle));

export async function draw(page, points) {
  const pad = await page.$("#pad");
  await pad.scrollIntoView();
  const { x, y, width } = await pad.boundingBox();
  for (const [index, [across, down]] of points.entries()) {
    await page.mouse.move(Math.round(x + across * width), Math.round(y + down * width));
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
  await settled(page);
}

export const upload = async (page, selector, ...paths) => (await page.$(selector)).uploadFile(...paths);

/** Drops files or folders from the disk on the page, as the system does. */
export async function drop(page, ...files) {
  const session = await page.createCDPSession();
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 20, data });
  await session.detach();
}

/** `window.lobula.measure` on a file from the disk. */
export const measure = (page, path, options) =>
  page.evaluate(
    (bytes, name, given) => window.lobula.measure(new File([new Uint8Array(bytes)], name), given),
    [...readFileSync(path)],
    basename(path),
    options,
  );
