// The mouse, the wheel and fingers on the slice.

import { pan, toCell, voxelAt, zoomBy } from "./camera.js";
import { outlineAt, paint } from "./nodules.js";
import { scrollTo, state, update } from "./state.js";

/** @typedef {import("./state.js").Point} Point */

/** In screen pixels: how far a press may wander and still be a click, and a finger's or a touchpad's way to the next slice. */
const [SLOP, FINGER_STEP, TOUCHPAD_STEP] = [5, 8, 30];

/** @param {Point} at */
export const strokeAt = (at) => ({
  points: [at],
  slice: state.shown?.slice ?? state.slice,
  radius: state.brush / 2,
  erase: state.tool === "eraser",
});

/** @param {Point} at */
export function clickAt(at) {
  const voxel = voxelAt(at);
  if (voxel) outlineAt(voxel);
}

/** Turns a distance that comes in small parts into whole slices. */
function scroller() {
  let owed = 0;
  return (/** @type {number} */ slices) => {
    owed += slices;
    scrollTo(state.slice + Math.trunc(owed));
    owed %= 1;
  };
}

/** @param {HTMLCanvasElement} canvas */
export function followPointer(canvas) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  /** @type {"click" | "paint" | "pan" | "scroll" | "window" | "pinch"} */
  let gesture = "click";
  const scroll = scroller();
  /** @type {(event: MouseEvent) => Point} */
  const locate = ({ clientX, clientY }) => {
    const { x, y, width, height } = canvas.getBoundingClientRect();
    return [clientX - x - width / 2, clientY - y - height / 2];
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (!state.shown) return;
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, locate(event));
    if (pressed.size > 1) gesture = "pinch";
    else if (event.button === 2) gesture = "window";
    else if (event.button === 1 || event.shiftKey) gesture = "pan";
    else gesture = state.tool === "outline" ? "click" : "paint";
    const at = toCell(locate(event));
    update({ cursor: { at, byKeys: false }, stroke: gesture === "paint" ? strokeAt(at) : null });
  });

  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), locate(event)];
    if (from) drag(event, from, to);
    update({ cursor: { at: toCell(to), byKeys: false } });
  });

  /** @type {(event: PointerEvent, from: Point, to: Point) => void} */
  const drag = (event, from, to) => {
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    if (gesture === "click" && Math.hypot(dx, dy) < SLOP) return;
    if (gesture === "click") gesture = event.pointerType === "touch" ? "scroll" : "pan";
    const { stroke, window } = state;
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    pressed.set(event.pointerId, to);
    if (gesture === "pan") pan([dx, dy]);
    else if (gesture === "scroll") scroll(dy / FINGER_STEP);
    else if (gesture === "window")
      update({ window: { width: Math.max(1, window.width + 4 * dx), level: window.level + 2 * dy } });
    else if (gesture === "paint" && stroke) update({ stroke: { ...stroke, points: [...stroke.points, toCell(to)] } });
    else if (gesture === "pinch" && other) {
      const span = (/** @type {Point} */ [x, y]) => Math.max(1, Math.hypot(x - other[0], y - other[1]));
      pan([dx / 2, dy / 2]);
      zoomBy(span(to) / span(from), toCell([(to[0] + other[0]) / 2, (to[1] + other[1]) / 2]));
    }
  };

  canvas.addEventListener("pointerup", (event) => {
    const at = pressed.get(event.pointerId);
    pressed.delete(event.pointerId);
    if (at && gesture === "click") clickAt(toCell(at));
    else if (at && gesture === "paint" && state.stroke) paint(state.stroke);
  });
  canvas.addEventListener("pointercancel", (event) => (pressed.delete(event.pointerId), update({ stroke: null })));
  canvas.addEventListener("pointerleave", () => state.cursor?.byKeys || update({ cursor: null }));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  /** @param {WheelEvent} event */
  const turn = (event) => {
    event.preventDefault();
    // A wheel's notch is one slice, however many pixels or lines it claims.
    const isNotch = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL || Math.abs(event.deltaY) >= TOUCHPAD_STEP;
    const amount = isNotch ? Math.sign(event.deltaY) : event.deltaY / TOUCHPAD_STEP;
    if (event.ctrlKey || event.metaKey) zoomBy(1.25 ** -amount, toCell(locate(event)));
    else scroll(amount);
  };
  canvas.addEventListener("wheel", turn, { passive: false });
}
