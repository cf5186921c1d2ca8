// Draws the slice, its outlines and the tool.

import { contextOf, html } from "../dom.js";
import { scales, screen, toScreen } from "./camera.js";
import { colourOf, holds } from "./nodules.js";
import { state } from "./state.js";

const greys = html("canvas");
/** What `greys` holds, so that a pan or a stroke does not window the slice again. */
let windowed = { values: new Float32Array(), window: state.window, image: new ImageData(1, 1) };

/**
 * @param {Float32Array} values
 * @param {number[]} size
 */
function applyWindow(values, [width, height]) {
  const { window } = state;
  if (values === windowed.values && window === windowed.window) return;
  let { image } = windowed;
  if (image.width !== width || image.height !== height) {
    image = new ImageData(width, height);
    Object.assign(greys, { width, height });
  }
  const pixels = new Int32Array(image.data.buffer);
  const [black, gain] = [window.level - window.width / 2, 255 / window.width];
  for (let i = 0; i < values.length; i++) {
    const grey = ((values[i] - black) * gain + 0.5) | 0;
    pixels[i] = 0xff000000 | ((grey < 0 ? 0 : grey > 255 ? 255 : grey) * 0x010101);
  }
  contextOf(greys, { alpha: false }).putImageData(image, 0, 0);
  windowed = { values: /** @type {Float32Array<ArrayBuffer>} */ (values), window, image };
}

/** @type {WeakMap<import("./state.js").Region, { slice: number, path: Path2D }>} */
const edges = new WeakMap();

/**
 * The edges of the very voxels that are measured, unsmoothed.
 * @param {import("./state.js").Region} region
 * @param {number} slice
 */
function edgeOf(region, slice) {
  const known = edges.get(region);
  if (known?.slice === slice) return known.path;
  const path = new Path2D();
  const { corner, size } = region;
  for (let y = corner[1]; y <= corner[1] + size[1]; y++) {
    for (let x = corner[0]; x <= corner[0] + size[0]; x++) {
      const inside = holds(region, [x, y, slice]);
      if (inside !== holds(region, [x - 1, y, slice])) path.rect(x - 0.5, y - 0.5, 0, 1);
      if (inside !== holds(region, [x, y - 1, slice])) path.rect(x - 0.5, y - 0.5, 1, 0);
    }
  }
  edges.set(region, { slice, path });
  return path;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} slice
 */
function drawTool(pen, slice) {
  const { stroke, cursor, tool, nodules, chosen } = state;
  const unit = scales()[2];
  if (stroke?.slice === slice) {
    const colour = stroke.erase ? "#ffffff" : colourOf(chosen ? nodules.indexOf(chosen) : nodules.length);
    Object.assign(pen, { strokeStyle: `${colour}80`, lineWidth: 2 * stroke.radius * unit });
    const [x, y] = toScreen(stroke.points[0]);
    pen.stroke(new Path2D(`M${x + 0.01},${y}L${stroke.points.map(toScreen).join("L")}`));
  }
  if (!cursor) return;
  const [x, y] = toScreen(cursor.at);
  const path = new Path2D(cursor.byKeys ? `M${x - 14},${y}h10m8,0h10M${x},${y - 14}v10m0,8v10` : "");
  if (tool !== "outline") {
    path.moveTo(x + (unit * state.brush) / 2, y);
    path.arc(x, y, (unit * state.brush) / 2, 0, 2 * Math.PI);
  }
  Object.assign(pen, { strokeStyle: "#000", lineWidth: 3.5 }).stroke(path);
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 1.5 }).stroke(path);
}

/** @param {HTMLCanvasElement} canvas */
export function draw(canvas) {
  const pen = contextOf(canvas, { alpha: false });
  const { scan, shown } = state;
  pen.resetTransform();
  pen.fillRect(0, 0, canvas.width, canvas.height);
  if (!scan || !shown) return;
  pen.setTransform(
    canvas.width / screen.width,
    0,
    0,
    canvas.height / screen.height,
    canvas.width / 2,
    canvas.height / 2,
  );
  const [[across, down], [left, top]] = [scales(), toScreen([-0.5, -0.5])];
  applyWindow(shown.values, scan.facts.size);
  pen.drawImage(greys, left, top, greys.width * across, greys.height * down);

  pen.lineCap = pen.lineJoin = "round";
  const place = new DOMMatrix([across, 0, 0, down, ...toScreen([0, 0])]);
  state.nodules.forEach((region, index) => {
    if (shown.slice < region.corner[2] || shown.slice >= region.corner[2] + region.size[2]) return;
    const path = new Path2D();
    path.addPath(edgeOf(region, shown.slice), place);
    Object.assign(pen, { strokeStyle: colourOf(index), lineWidth: region === state.chosen ? 2 : 1 }).stroke(path);
  });
  drawTool(pen, shown.slice);
}
