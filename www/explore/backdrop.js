// A grey picture on the pad, with the outline found in it.

import { contextOf, html } from "../dom.js";
import { boundsOf, ringsPath } from "../outlines.js";
import { ORANGE } from "../palette.js";
import { SIDE } from "./strokes.js";

/** @typedef {import("../../pkg/lobula.js").Backdrop} Backdrop */

/**
 * From the picture's pixels to the pad's.
 * @param {Backdrop} backdrop
 * @param {boolean} close Whether to fill the pad with the nodule, not the whole picture.
 */
export function placeBackdrop({ size, outline }, close) {
  const [[left, right], [top, bottom]] = close ? boundsOf(outline) : size.map((side) => [0, side]);
  const span = Math.max(right - left, bottom - top);
  const scale = SIDE / (close ? Math.min(Math.max(...size), 2 * span + 16) : span);
  return new DOMMatrix()
    .translate(SIDE / 2, SIDE / 2)
    .scale(scale)
    .translate(-(left + right) / 2, -(top + bottom) / 2);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Backdrop} backdrop
 * @param {DOMMatrix} place
 */
export function paintBackdrop(context, { size, preview, preview_size: [width, height], outline }, place) {
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let i = 0; i < preview.length; i++) pixels[i] = 0xff000000 | (preview[i] * 0x10101);
  const picture = html("canvas", { width, height });
  contextOf(picture).putImageData(image, 0, 0);
  context.save();
  context.transform(place.a, 0, 0, place.d, place.e, place.f);
  context.drawImage(picture, 0, 0, size[0], size[1]);
  // The outline is in pixel centres, and the image in pixel corners.
  context.translate(0.5, 0.5);
  Object.assign(context, { strokeStyle: ORANGE, lineWidth: 1.3 / place.a });
  context.stroke(new Path2D(ringsPath(outline)));
  context.restore();
}
