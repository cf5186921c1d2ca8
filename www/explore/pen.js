// Turns a mouse, pen, finger or the arrow keys into presses on the pad.

import { SIDE } from "./strokes.js";

/**
 * @typedef {[number, number]} Point In the drawing's own pixels.
 * @typedef {{ down(at: Point, adding: boolean): void, move(at: Point): void, up(): void, hover(at?: Point): void }} Hand
 */

const KEY_STEP = 6;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {HTMLElement} pad
 * @param {Hand} hand
 */
export function followPen(pad, hand) {
  /** @type {number | "keys" | undefined} Who is pressing; a second finger or a palm is ignored. */
  let pressing;
  /** @type {Point} */
  let cursor = [SIDE / 2, SIDE / 2];

  /**
   * @param {PointerEvent} event
   * @returns {Point}
   */
  const locate = (event) => {
    const { left, top, width, height } = pad.getBoundingClientRect();
    return [((event.clientX - left) / width) * SIDE, ((event.clientY - top) / height) * SIDE];
  };
  /** @param {number | "keys"} who */
  const release = (who) => {
    if (pressing !== who) return;
    pressing = undefined;
    hand.up();
  };

  pad.addEventListener("pointerdown", (event) => {
    release("keys");
    if (pressing !== undefined || event.button !== 0) return;
    pressing = event.pointerId;
    pad.setPointerCapture(pressing);
    hand.down(locate(event), event.shiftKey);
  });
  pad.addEventListener("pointermove", (event) => {
    if (pressing === event.pointerId) hand.move(locate(event));
    hand.hover(event.pointerType === "touch" ? undefined : locate(event));
  });
  pad.addEventListener("pointerleave", () => hand.hover());
  pad.addEventListener("pointerup", (event) => release(event.pointerId));
  pad.addEventListener("pointercancel", (event) => release(event.pointerId));
  pad.addEventListener("blur", () => (release("keys"), hand.hover()));
  pad.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (arrow) {
      cursor = /** @type {Point} */ (
        cursor.map((at, axis) => Math.min(SIDE, Math.max(0, at + KEY_STEP * arrow[axis])))
      );
      if (pressing === "keys") hand.move(cursor);
    } else if (event.key !== " " && event.key !== "Enter") {
      return;
    } else if (pressing === undefined) {
      pressing = "keys";
      hand.down(cursor, event.shiftKey);
    } else {
      release("keys");
    }
    event.preventDefault();
    event.stopPropagation();
    hand.hover(cursor);
  });
}
