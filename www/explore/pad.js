// The drawing pad and its tools.

import { THEME_CHANGED } from "../about.js";
import { button, checkbox, choice, contextOf, html, slider } from "../dom.js";
import { paintBackdrop, placeBackdrop } from "./backdrop.js";
import { followPen } from "./pen.js";
import { edit, past, state, travel, update, watch } from "./state.js";
import { BRUSH_WIDTH, SIDE, drawingOf, paintStrokes, scaleOf, sketchOf } from "./strokes.js";
import { pick } from "./uploads.js";

/** @typedef {import("./strokes.js").Stroke} Stroke */

const DRAWING = "Your drawing";
const SHARPNESS = 3;
/** A lasso starts once the pen has moved this far, so that a stray tap wipes nothing. */
const LASSO_START = 4;

export function pad() {
  const label = "Drawing pad. Arrow keys move the pen; Space puts it down and lifts it.";
  const canvas = html("canvas", {
    id: "pad",
    width: SHARPNESS * SIDE,
    height: SHARPNESS * SIDE,
    tabindex: 0,
    role: "application",
    "aria-label": label,
  });
  const cursor = html("div", { class: "cursor", hidden: true });
  const context = contextOf(canvas);
  context.scale(SHARPNESS, SHARPNESS);
  /** @type {Stroke["tool"]} */
  let tool = "lasso";
  const tools = choice("Tool", { lasso: "Lasso", brush: "Brush", eraser: "Eraser" }, (chosen) => (tool = chosen));
  const undo = button("↶", () => travel("undo"), { "aria-label": "Undo", title: "Undo" });
  const redo = button("↷", () => travel("redo"), { "aria-label": "Redo", title: "Redo" });
  const clear = button("Clear", () =>
    edit({ subject: { name: DRAWING, strokes: [], sketch: sketchOf([], scaleOf("px")) } }),
  );
  const close = checkbox("Zoom to the nodule", () => paint());
  const threshold = slider(
    "Threshold",
    { min: 0, max: 255, step: "any" },
    (value) => pick({ threshold: value }),
    (value) => value.toFixed(0),
  );
  const greyControls = html(
    "div",
    { class: "grey-controls" },
    html("p", { class: "hint" }, "Click the nodule in the picture."),
    threshold.element,
    close.element,
  );
  const backdrop = () => state.subject.source?.look.backdrop;
  let place = new DOMMatrix();
  let frame = 0;
  /** @type {Path2D | undefined} */
  let trail;

  function paint() {
    const grey = backdrop();
    context.clearRect(0, 0, SIDE, SIDE);
    context.fillStyle = context.strokeStyle = getComputedStyle(canvas).color;
    if (grey) paintBackdrop(context, grey, (place = placeBackdrop(grey, close.input.checked)));
    else paintStrokes(context, drawingOf(state.subject).strokes);
    if (trail) context.stroke(trail);
  }

  /** @type {((at: import("./pen.js").Point) => void) | undefined} */
  let extend;
  followPen(canvas, {
    down(start, adding) {
      if (backdrop() && tool === "lasso") {
        const { x, y } = place.inverse().transformPoint({ x: start[0], y: start[1] });
        pick({ click: [Math.max(0, Math.floor(x)), Math.max(0, Math.floor(y))], threshold: undefined });
        return;
      }
      const { strokes, scale } =
        tool === "lasso" && !adding ? { strokes: [], scale: scaleOf("px") } : drawingOf(state.subject);
      const stroke = { tool, path: new Path2D(`M${start}`) };
      extend = (at) => {
        stroke.path.lineTo(at[0] + 0.01, at[1]);
        if (tool === "lasso" && !state.editing && Math.hypot(at[0] - start[0], at[1] - start[1]) < LASSO_START) return;
        trail = tool === "lasso" ? stroke.path : undefined;
        const subject = { name: DRAWING, strokes: [...strokes, stroke], sketch: sketchOf([...strokes, stroke], scale) };
        (state.editing ? update : edit)({ subject, editing: true });
      };
      extend(start);
    },
    move: (at) => extend?.(at),
    up() {
      extend = trail = undefined;
      update({ editing: false });
    },
    hover(at) {
      cursor.hidden = !at;
      const [left, top, width] = [...(at ?? [0, 0]), tool === "lasso" ? 4 : BRUSH_WIDTH].map(
        (length) => `${(100 * length) / SIDE}%`,
      );
      Object.assign(cursor.style, { left, top, width });
    },
  });

  watch(["subject", "editing", "classes"], () => {
    const grey = backdrop();
    undo.disabled = past.undo.length === 0;
    redo.disabled = past.redo.length === 0;
    greyControls.hidden = !grey;
    if (grey) {
      Object.assign(threshold.input, { min: grey.range[0], max: grey.range[1] });
      // While the slider is in use, answers lag behind it.
      if (state.subject.source?.picking.threshold === undefined || !threshold.input.matches(":active"))
        threshold.set(grey.threshold);
      if (tool !== "lasso") tools.set((tool = "lasso"));
    }
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(paint);
  });
  addEventListener(THEME_CHANGED, paint);
  return [
    html("div", { class: "row tools" }, tools.element, undo, redo),
    html("div", { class: "pad" }, canvas, cursor, clear),
    greyControls,
  ];
}
