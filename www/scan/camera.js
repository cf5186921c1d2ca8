// Where the slice lies on the canvas. Screen positions are CSS pixels from the canvas's middle.

import { clamp, state, update } from "./state.js";

/** @typedef {import("./state.js").Point} Point */

const MOST_ZOOM = 40;
/** The canvas's size. */
export const screen = { width: 1, height: 1 };

/** Screen pixels to one column, to one row and to one millimetre. */
export function scales() {
  const { size, spacing } = state.scan?.facts ?? { size: [1, 1], spacing: [1, 1] };
  const unit = state.zoom * Math.min(screen.width / (size[0] * spacing[0]), screen.height / (size[1] * spacing[1]));
  return [unit * spacing[0], unit * spacing[1], unit];
}

/** @type {(point: Point) => Point} */
export const toCell = ([x, y]) => [state.centre[0] + x / scales()[0], state.centre[1] + y / scales()[1]];

/** @type {(cell: Point) => Point} */
export const toScreen = ([x, y]) => [(x - state.centre[0]) * scales()[0], (y - state.centre[1]) * scales()[1]];

/**
 * The nearest point on the slice.
 * @param {Point} cell
 * @returns {Point}
 */
export function onSlice([x, y]) {
  const [width, height] = state.scan?.facts.size ?? [1, 1];
  return [clamp(x, 0, width - 1), clamp(y, 0, height - 1)];
}

/**
 * The voxel on show at a point, if the point is on the slice.
 * @param {Point} cell
 * @returns {[number, number, number] | null}
 */
export function voxelAt(cell) {
  const [x, y] = cell.map(Math.round);
  const [nearX, nearY] = onSlice([x, y]);
  return state.shown && x === nearX && y === nearY ? [nearX, nearY, state.shown.slice] : null;
}

/** @param {Point} shift How far the image moves on screen. */
export const pan = ([x, y]) => update({ centre: onSlice(toCell([-x, -y])) });

/**
 * @param {number} factor
 * @param {Point} fixed The cell that stays where it is on screen.
 */
export function zoomBy(factor, fixed = state.centre) {
  const zoom = clamp(state.zoom * factor, 1, MOST_ZOOM);
  if (zoom === 1) return fit();
  const [x, y] = fixed.map((at, axis) => at + ((state.centre[axis] - at) * state.zoom) / zoom);
  update({ zoom, centre: onSlice([x, y]) });
}

/**
 * Zooms on the crosshair or, without one, towards the chosen nodule.
 * @param {number} factor
 */
export function zoomStep(factor) {
  const { cursor, chosen } = state;
  if (!cursor && chosen && factor > 1)
    update({ centre: [chosen.corner[0] + chosen.size[0] / 2, chosen.corner[1] + chosen.size[1] / 2] });
  zoomBy(factor, cursor?.at);
}

export function fit() {
  const [width, height] = state.scan?.facts.size ?? [1, 1];
  update({ zoom: 1, centre: [(width - 1) / 2, (height - 1) / 2] });
}
