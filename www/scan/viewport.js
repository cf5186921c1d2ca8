// The slice, with what is written on it.

import { html } from "../dom.js";
import { complain } from "../messages.js";
import { scales, screen, voxelAt } from "./camera.js";
import { draw } from "./drawing.js";
import { followKeys } from "./keys.js";
import { followPointer } from "./pointer.js";
import { state, update, watch } from "./state.js";

/**
 * An image with nothing as dark as lung is not in Hounsfield units, and would be white in the lung window.
 * @param {Float32Array} values
 */
function fitWindow(values) {
  const [least, most] = [Math.min, Math.max].map((end) => values.reduce((so, value) => end(so, value)));
  if (least > -500 && most > least) update({ window: { level: (least + most) / 2, width: most - least } });
}

/** Asks for one slice at a time, and always for the newest, so that fast scrolling builds up no queue. */
function fetchSlices() {
  let busy = false;
  watch(["scan", "slice"], async () => {
    if (busy) return;
    busy = true;
    while (state.scan && state.shown?.slice !== state.slice) {
      const { scan, slice } = state;
      const values = await scan.slice(slice).catch((error) => complain(error));
      if (scan !== state.scan) continue;
      if (!values) break;
      if (!state.shown) fitWindow(values);
      // Frees the last slice at once: left to the collector, they pile up while scrolling.
      /** @type {{ transfer?: (length: number) => unknown } | undefined} */ (state.shown?.values.buffer)?.transfer?.(0);
      update({ shown: { slice, values } });
    }
    busy = false;
  });
}

function valueUnderCursor() {
  const { scan, shown, cursor } = state;
  const voxel = cursor && voxelAt(cursor.at);
  if (!scan || !shown || !voxel) return "";
  const value = Math.round(shown.values[voxel[1] * scan.facts.size[0] + voxel[0]]);
  const entry = scan.origin?.entry;
  const isCt = scan.facts.placement.unit === "mm" && (entry?.kind !== "series" || entry.description.startsWith("CT"));
  return `${value < 0 ? "−" : ""}${Math.abs(value)}${isCt ? " HU" : ""}`;
}

/** The longest round length that fits a quarter of the screen. */
function scaleLength() {
  const most = screen.width / 4 / scales()[2];
  const power = 10 ** Math.floor(Math.log10(most));
  return Number((power * ([5, 2].find((step) => step * power <= most) ?? 1)).toPrecision(1));
}

export function viewport() {
  const canvas = html("canvas", {
    id: "slice",
    tabindex: 0,
    role: "application",
    "aria-label": "The scan. Arrows scroll; Shift and arrows move a crosshair; Enter uses the tool there.",
  });
  const label = (/** @type {string} */ id) => html("span", { id });
  const letters = ["left", "right", "top", "bottom"].map((edge) => label(`letter-${edge}`));
  const [number, value, levels, scale] = ["slice-number", "slice-value", "slice-window", "scale-bar"].map(label);
  const simulated = html("strong", { id: "simulated" }, "Simulated scan");
  const element = html("div", { class: "viewport" }, canvas, ...letters, number, value, levels, scale, simulated);
  /** @type {(target: HTMLElement, text: string) => unknown} */
  const write = (target, text) => target.textContent !== text && (target.textContent = text);

  let frame = 0;
  const render = () => {
    frame = 0;
    draw(canvas);
    const { scan, shown, window } = state;
    if (!scan) return;
    simulated.hidden = scan.origin !== null;
    letters.forEach((letter, i) => write(letter, scan.facts.letters?.[i] ?? ""));
    write(number, shown ? `Slice ${shown.slice + 1} of ${scan.facts.size[2]}` : "");
    write(value, valueUnderCursor());
    write(levels, `W ${Math.round(window.width)}  L ${Math.round(window.level)}`.replace("-", "−"));
    write(scale, `${scaleLength()} ${scan.facts.placement.unit}`);
    scale.style.width = `${scaleLength() * scales()[2]}px`;
  };
  watch(["scan", "shown", "window", "zoom", "centre", "cursor", "tool", "brush", "stroke", "nodules", "chosen"], () => {
    frame ||= requestAnimationFrame(render);
  });
  new ResizeObserver(([{ contentRect }]) => {
    const { width, height } = contentRect;
    if (width * height === 0) return;
    Object.assign(screen, { width, height });
    const density = Math.min(2, devicePixelRatio);
    Object.assign(canvas, { width: Math.round(width * density), height: Math.round(height * density) });
    render();
  }).observe(canvas);

  fetchSlices();
  followPointer(canvas);
  followKeys(canvas, () => `Slice ${state.slice + 1}. ${valueUnderCursor()}`);
  return element;
}
