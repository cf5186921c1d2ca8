// The Scan view on a large series: time to open, memory, scrolling, and a click. docs/speed.md has the results.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { drop, press } from "../tests/browser/drive.js";

const SIDE = 512;
const [PIXEL_MM, SLICE_MM] = [0.7, 0.6];
/** Column, row and radius in millimetres of each ball, on the middle slice. */
const BALLS = [
  [150, 200, 4],
  [160, 300, 6],
  [350, 190, 8],
  [360, 300, 11],
  [130, 255, 5],
];

/** One element, in explicit VR little endian. */
function element(group, number, type, value) {
  const pad = type === "UI" ? "\0" : " ";
  let body = typeof value === "string" ? Buffer.from(value + pad.repeat(value.length % 2)) : value;
  if (type === "US") body = Buffer.from(Uint16Array.of(value).buffer);
  const head = Buffer.alloc(type === "OW" ? 12 : 8);
  head.writeUInt16LE(group, 0);
  head.writeUInt16LE(number, 2);
  head.write(type, 4);
  if (type === "OW") head.writeUInt32LE(body.length, 8);
  else head.writeUInt16LE(body.length, 6);
  return Buffer.concat([head, body]);
}

/** A body with two lungs and noise, stored as Hounsfield units plus 1,024. */
function chest() {
  let seed = 1;
  return Int16Array.from({ length: SIDE * SIDE }, (_, i) => {
    const [x, y] = [(i % SIDE) - 256, Math.floor(i / SIDE) - 256];
    const inLung = Math.hypot((Math.abs(x) - 105) / 80, y / 130) < 1;
    seed = (seed * 48271) % 0x7fffffff;
    return (inLung ? 174 : Math.hypot(x / 230, y / 170) < 1 ? 1064 : 24) + (seed % 41) - 20;
  });
}

/** Writes a synthetic CT of 512 × 512 × `slices` into `folder`, one DICOM file a slice. */
export function writeSeries(folder, slices = 600) {
  mkdirSync(folder, { recursive: true });
  const background = chest();
  for (let z = 0; z < slices; z++) {
    const pixels = background.slice();
    const height = (z - (slices - 1 - (slices >> 1))) * SLICE_MM;
    for (const [column, row, radius] of BALLS.filter((ball) => Math.abs(height) < ball[2]))
      for (let y = -20; y <= 20; y++)
        for (let x = -20; x <= 20; x++)
          if (Math.hypot(x * PIXEL_MM, y * PIXEL_MM, height) < radius) pixels[(row + y) * SIDE + column + x] += 880;
    const elements = [
      [0x02, 0x10, "UI", "1.2.840.10008.1.2.1"],
      [0x08, 0x16, "UI", "1.2.840.10008.5.1.4.1.1.2"],
      [0x08, 0x18, "UI", `2.25.${slices}${1000 + z}`],
      [0x08, 0x60, "CS", "CT"],
      [0x08, 0x103e, "LO", "Synthetic"],
      [0x10, 0x10, "PN", "NOBODY^SYNTHETIC"],
      [0x20, 0x0e, "UI", `2.25.${slices}`],
      [0x20, 0x32, "DS", `-179\\-179\\${height.toFixed(1)}`],
      [0x20, 0x37, "DS", "1\\0\\0\\0\\1\\0"],
      [0x28, 0x02, "US", 1],
      [0x28, 0x04, "CS", "MONOCHROME2"],
      [0x28, 0x10, "US", SIDE],
      [0x28, 0x11, "US", SIDE],
      [0x28, 0x30, "DS", `${PIXEL_MM}\\${PIXEL_MM}`],
      [0x28, 0x100, "US", 16],
      [0x28, 0x101, "US", 16],
      [0x28, 0x102, "US", 15],
      [0x28, 0x103, "US", 1],
      [0x28, 0x1052, "DS", "-1024"],
      [0x28, 0x1053, "DS", "1"],
      [0x7fe0, 0x10, "OW", Buffer.from(pixels.buffer)],
    ];
    const parts = [Buffer.alloc(128), Buffer.from("DICM"), ...elements.map((each) => element(...each))];
    writeFileSync(join(folder, `${z}.dcm`), Buffer.concat(parts));
  }
}

/** Where a column and row lie on the screen, while a slice of this size, with square pixels, fits the view. */
export async function placeOf(page, [column, row], [width, height] = [SIDE, SIDE]) {
  const box = await (await page.$("#slice")).boundingBox();
  const scale = Math.min(box.width / width, box.height / height);
  return [
    box.x + box.width / 2 + (column - (width - 1) / 2) * scale,
    box.y + box.height / 2 + (row - (height - 1) / 2) * scale,
  ];
}

/** Follows the private memory of the largest renderer, which holds the page and its workers. NaN except on Linux. */
async function watchMemory(page) {
  const session = await page.browser().target().createCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const privateOf = (path) => (existsSync(path) ? /RssAnon:\s*(\d+)/.exec(readFileSync(path, "utf8"))?.[1] : null);
  const resident = () => Math.max(...ids.map((id) => privateOf(`/proc/${id}/status`) ?? 0)) || NaN;
  const before = resident();
  let peak = before;
  const timer = setInterval(() => (peak = Math.max(peak, resident())), 20).unref();
  return () => (clearInterval(timer), [before, Math.max(peak, resident())].map((kibibytes) => kibibytes * 1024e-6));
}

/** Turns the wheel a notch on every frame, and counts the different slices that are drawn each second. */
async function scrollRate(frames) {
  const [canvas, label] = ["slice", "slice-number"].map((id) => document.getElementById(id));
  const seen = new Set();
  const start = await new Promise(requestAnimationFrame);
  let now = start;
  for (let frame = 0; frame < frames; frame++) {
    canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: 100 }));
    now = await new Promise(requestAnimationFrame);
    seen.add(label.textContent);
  }
  return (1000 * seen.size) / (now - start);
}

/** From the release of the button to the frame that draws the outline. */
async function timeClick(page, ball) {
  await page.evaluate(() => {
    window.clickTime = new Promise((resolve) => {
      let released;
      addEventListener("pointerup", (event) => (released = event.timeStamp), { once: true });
      const drawn = () => requestAnimationFrame(() => resolve(performance.now() - released));
      new MutationObserver(drawn).observe(document.getElementById("nodules"), { childList: true });
      setTimeout(() => resolve(Infinity), 20_000);
    });
  });
  await page.mouse.click(...(await placeOf(page, ball)));
  const time = await page.evaluate(() => window.clickTime);
  await page.waitForSelector('#nodule-result[aria-busy="false"]');
  return time;
}

/** The seconds from dropping a folder on the Scan view to the frame that shows its first slice. */
export async function timeOpening(page, folder) {
  await page.evaluate(() => {
    window.openingTime = new Promise((resolve) => {
      let dropped;
      addEventListener("drop", (event) => (dropped = event.timeStamp), { capture: true });
      const label = document.getElementById("slice-number");
      const drawn = () => label.textContent && resolve((performance.now() - dropped) / 1000);
      new MutationObserver(drawn).observe(label, { childList: true });
    });
  });
  await drop(page, folder);
  return page.evaluate(() => window.openingTime);
}

/** The figures for the 600 slices that `writeSeries` put in `folder`, on a freshly loaded page. */
export async function measureScan(page, folder) {
  await press(page, "Scan");
  const memory = await watchMemory(page);
  await timeOpening(page, folder);
  const clicks = [];
  for (const ball of BALLS) clicks.push(await timeClick(page, ball));
  clicks.sort((a, b) => a - b);
  const framesPerSecond = await page.evaluate(scrollRate, 280);
  const [idleMegabytes, peakMegabytes] = memory();
  return {
    idleMegabytes,
    peakMegabytes,
    framesPerSecond,
    clickMilliseconds: clicks[2],
  };
}
