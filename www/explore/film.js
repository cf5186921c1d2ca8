// The blur as a filmstrip.

import { contextOf, html } from "../dom.js";
import { BLUE, GREY, ORANGE, channels } from "../palette.js";

const SIDE = 120;
/** By a frame's pixel codes: nothing, shaved off, filled in, kept. */
const COLOURS = [[0, 0, 0, 0], ...[ORANGE, BLUE, GREY].map((hex) => [...channels(hex), 255])];
const PACKED = new Uint32Array(new Uint8Array(COLOURS.flat()).buffer);

export function filmstrip() {
  const element = html("div", { class: "film", role: "img" });
  const source = html("canvas");
  const cells = Array.from({ length: 5 }, () => {
    const [canvas, caption] = [html("canvas", { width: SIDE, height: SIDE }), html("span", { class: "hint" })];
    return { box: element.appendChild(html("div", {}, canvas, caption)), context: contextOf(canvas), caption };
  });

  /** @param {import("../../pkg/lobula.js").Film} film */
  function show({ size: [width, height], turn, frames }) {
    Object.assign(source, { width, height });
    const span = Math.max(...[0, 1].map((axis) => Math.abs(turn[axis]) * width + Math.abs(turn[axis + 2]) * height));
    const scale = SIDE / Math.min(span, 1.1 * Math.max(width, height));
    element.ariaLabel = frames.map((frame) => `after ${frame.blurs} blurs ${frame.overlap.toFixed(3)}`).join(", ");
    cells.forEach(({ box, context, caption }, i) => {
      box.hidden = i >= frames.length;
      if (box.hidden) return;
      const pixels = Uint32Array.from(frames[i].pixels, (code) => PACKED[code]);
      contextOf(source).putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width), 0, 0);
      context.reset();
      context.imageSmoothingEnabled = false;
      context.setTransform(scale * turn[0], scale * turn[1], scale * turn[2], scale * turn[3], SIDE / 2, SIDE / 2);
      context.drawImage(source, -width / 2, -height / 2);
      caption.textContent = String(frames[i].blurs);
    });
  }
  return { element, show };
}
