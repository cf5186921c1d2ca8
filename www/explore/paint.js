// One frame of a vibrating shape.

import { viewRows } from "./spheres.js";

/** Shared, so that shapes side by side turn together. */
export const camera = { yaw: -0.2, pitch: 0.8 };
const ARROW_SPACING = 3;

/**
 * An element's background, packed for the renderer.
 * @param {Element} element
 */
export function backgroundOf(element) {
  const [red, green, blue] = (getComputedStyle(element).backgroundColor.match(/\d+/g) ?? []).map(Number);
  return red | (green << 8) | (blue << 16);
}

/**
 * Arrows along the motion, from pseudoatoms a few cells apart on the side that faces the viewer.
 * @param {CanvasRenderingContext2D} context
 * @param {import("./body.js").Pose} pose
 * @param {Float32Array} places
 * @param {number} scale
 */
function drawArrows(context, { atoms, motion, reach }, places, scale) {
  const [xx, xy, , yx, yy, yz, zx, zy, zz] = viewRows(camera);
  const spacing = Math.max(ARROW_SPACING, reach / 6);
  /** @type {Map<number, [number, number]>} The foremost pseudoatom near each point of a grid, chosen at rest. */
  const chosen = new Map();
  for (let at = 0; at < atoms.length; at += 3) {
    const [x, y, z] = [atoms[at], atoms[at + 1], atoms[at + 2]];
    const [u, v] = [(xx * x + xy * y) / spacing, (yx * x + yy * y + yz * z) / spacing];
    const key = Math.round(u) * 1000 + Math.round(v);
    const merit = zx * x + zy * y + zz * z - 3 * spacing * Math.hypot(u - Math.round(u), v - Math.round(v));
    if (merit > (chosen.get(key)?.[1] ?? -Infinity)) chosen.set(key, [at, merit]);
  }
  context.beginPath();
  for (const [at] of chosen.values()) {
    const [x, y, z] = [0, 1, 2].map((axis) => 1.3 * scale * motion[at + axis]);
    const [dx, dy] = [xx * x + xy * y, yx * x + yy * y + yz * z];
    const [tipX, tipY, head] = [
      places[at] + dx,
      places[at + 1] + dy,
      Math.min(0.4, (0.05 * scale * reach) / Math.hypot(dx, dy)),
    ];
    context.moveTo(places[at], places[at + 1]);
    context.lineTo(tipX, tipY);
    context.moveTo(tipX - head * (dx + 0.6 * dy), tipY - head * (dy - 0.6 * dx));
    context.lineTo(tipX, tipY);
    context.lineTo(tipX - head * (dx - 0.6 * dy), tipY - head * (dy + 0.6 * dx));
  }
  const width = (scale * reach) / 90;
  Object.assign(context, { lineCap: "round", lineJoin: "round", strokeStyle: "#fff", lineWidth: 1.8 * width }).stroke();
  Object.assign(context, { strokeStyle: "#14181d", lineWidth: width }).stroke();
}

/**
 * Paints a pose to fill a canvas.
 * @param {CanvasRenderingContext2D} context
 * @param {import("./spheres.js").Spheres} spheres
 * @param {import("./body.js").Pose} pose
 * @param {{ amount: number, background: number, solid: boolean, arrows?: boolean }} look
 */
export function paintPose(context, spheres, pose, { amount, background, solid, arrows }) {
  const { width, height } = context.canvas;
  const tall = solid ? 1.12 : Math.abs(Math.cos(camera.pitch)) + 0.24 * Math.abs(Math.sin(camera.pitch)) + 0.06;
  const scale = Math.min(width / 1.16, height / tall) / (2 * pose.reach + 3);
  spheres.clear(width, height, background);
  spheres.draw(pose, amount, camera, scale);
  context.putImageData(spheres.image, 0, 0);
  if (arrows) drawArrows(context, pose, spheres.places, scale);
}
