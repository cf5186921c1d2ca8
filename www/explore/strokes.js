// A drawing as a list of strokes, and as the pixels that are measured.

import { contextOf, html } from "../dom.js";

/**
 * @typedef {{ tool: "lasso" | "brush" | "eraser", path: Path2D }} Stroke A lasso is filled; the others are traced.
 * @typedef {import("../../pkg/lobula.js").Sketch} Sketch
 */

/** The side of the drawing, in its own pixels. */
export const SIDE = 200;
export const BRUSH_WIDTH = 13;
/** Past this, the strokes so far are merged into one, so that redrawing stays quick. */
const MOST_STROKES = 100;

const raster = contextOf(html("canvas", { width: SIDE, height: SIDE }), { willReadFrequently: true });

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Stroke[]} strokes
 */
export function paintStrokes(context, strokes) {
  context.save();
  Object.assign(context, {
    lineWidth: BRUSH_WIDTH,
    lineCap: "round",
    lineJoin: "round",
    strokeStyle: context.fillStyle,
  });
  for (const { tool, path } of strokes) {
    context.globalCompositeOperation = tool === "eraser" ? "destination-out" : "source-over";
    if (tool === "lasso") context.fill(path);
    else context.stroke(path);
  }
  context.restore();
}

/**
 * @param {Stroke[]} strokes
 * @param {Pick<Sketch, "axes" | "unit">} scale
 * @returns {Sketch}
 */
export function sketchOf(strokes, { axes, unit }) {
  raster.clearRect(0, 0, SIDE, SIDE);
  paintStrokes(raster, strokes);
  const { data } = raster.getImageData(0, 0, SIDE, SIDE);
  const runs = [0];
  for (let alpha = 3; alpha < data.length; alpha += 4) {
    if (data[alpha] > 127 === (runs.length % 2 === 0)) runs[runs.length - 1]++;
    else runs.push(1);
  }
  return { size: [SIDE, SIDE, 1], axes, unit, runs };
}

/**
 * A sketch's fullest slice as rectangles, in its own pixels, with the box round them.
 * @param {Sketch} sketch
 */
export function pixelsOf({ size: [width, height, depth], runs }) {
  /** @type {[number, number, number][][]} */
  const slices = Array.from({ length: depth }, () => []);
  let at = 0;
  runs.forEach((run, index) => {
    for (const end = at + run; at < end;) {
      const length = index % 2 ? Math.min(end - at, width - (at % width)) : run;
      if (index % 2)
        slices[Math.floor(at / width / height)].push([at % width, Math.floor(at / width) % height, length]);
      at += length;
    }
  });
  const areas = slices.map((rows) => rows.reduce((area, row) => area + row[2], 0));
  const path = new Path2D();
  const box = [width, height, 0, 0];
  for (const [x, y, length] of slices[areas.indexOf(Math.max(...areas))]) {
    path.rect(x, y, length, 1);
    box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x + length), Math.max(box[3], y + 1));
  }
  return { path, box };
}

/**
 * Any sketch as one stroke in the middle of the drawing, with the scale that it then has.
 * @param {Sketch} sketch
 * @param {number} [share] How much of the side it fills.
 */
export function fitted(sketch, share = 0.74) {
  const {
    path: pixels,
    box: [left, top, right, bottom],
  } = pixelsOf(sketch);
  const [across, down] = [sketch.axes[0][0], sketch.axes[1][1]];
  const step = Math.max((right - left) * across, (bottom - top) * down, across) / (share * SIDE);
  const place = new DOMMatrix().translate(SIDE / 2, SIDE / 2).scale(across / step, down / step);
  const path = new Path2D();
  path.addPath(pixels, place.translate(-(left + right) / 2, -(top + bottom) / 2));
  return { strokes: /** @type {Stroke[]} */ ([{ tool: "lasso", path }]), scale: scaleOf(sketch.unit, step) };
}

/**
 * @param {Sketch["unit"]} unit
 * @returns {Pick<Sketch, "axes" | "unit">}
 */
export function scaleOf(unit, millimetres = 1) {
  const step = unit === "mm" ? millimetres : 1;
  return {
    unit,
    axes: [
      [step, 0, 0],
      [0, step, 0],
      [0, 0, step],
    ],
  };
}

/**
 * What a new stroke is added to.
 * @param {import("./state.js").Subject} subject
 * @returns {{ strokes: Stroke[], scale: Pick<Sketch, "axes" | "unit"> }}
 */
export function drawingOf({ strokes, sketch }) {
  if (!strokes) return fitted(sketch);
  return {
    strokes: strokes.length < MOST_STROKES ? strokes : [{ tool: "lasso", path: pixelsOf(sketch).path }],
    scale: sketch,
  };
}
