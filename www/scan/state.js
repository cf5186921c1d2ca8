// What the Scan view shows. Values are replaced, never changed in place, so undo can keep the old ones.

/**
 * @typedef {import("../../pkg/lobula.js").Region} Region
 * @typedef {[number, number]} Point
 * @typedef {{ level: number, width: number }} Window
 */

/** In Hounsfield units, as in OHIF. */
export const WINDOWS = { lung: { level: -600, width: 1500 }, soft: { level: 40, width: 400 } };

export const state = {
  scan: /** @type {import("./scan.js").Scan | null} */ (null),
  /** The slice that is asked for, counted from the head. */
  slice: 0,
  /** The slice that is on screen, which clicks and outlines refer to. */
  shown: /** @type {{ slice: number, values: Float32Array } | null} */ (null),
  window: WINDOWS.lung,
  zoom: 1,
  /** The column and row in the middle of the screen. Cells' centres are at whole numbers. */
  centre: /** @type {Point} */ ([0, 0]),
  /** Where the pointer or the keyboard's crosshair is. */
  cursor: /** @type {{ at: Point, byKeys: boolean } | null} */ (null),
  tool: /** @type {"outline" | "brush" | "eraser"} */ ("outline"),
  /** The brush's diameter, in the scan's unit. */
  brush: 4,
  stroke: /** @type {import("../../pkg/lobula.js").BrushStroke | null} */ (null),
  /** They live here, not in the worker, so that its death loses none. */
  nodules: /** @type {Region[]} */ ([]),
  chosen: /** @type {Region | null} */ (null),
};

/** @typedef {typeof state} State */

const changes = new EventTarget();

/**
 * Calls `listener` now, and after each change to one of `keys`.
 * @param {(keyof State)[]} keys
 * @param {() => void} listener
 */
export function watch(keys, listener) {
  for (const key of keys) changes.addEventListener(key, listener);
  listener();
}

/** @param {Partial<State>} next */
export function update(next) {
  const before = { ...state };
  Object.assign(state, next);
  for (const key of /** @type {(keyof State)[]} */ (Object.keys(next)))
    if (before[key] !== next[key]) changes.dispatchEvent(new Event(key));
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @param {number} slice */
export const scrollTo = (slice) => state.scan && update({ slice: clamp(slice, 0, state.scan.facts.size[2] - 1) });
