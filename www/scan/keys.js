// The keyboard: everything that the pointer can do.

import { isTyping } from "../dom.js";
import { speak } from "../messages.js";
import { fit, onSlice, pan, screen, toCell, toScreen, zoomStep } from "./camera.js";
import { paint, removeChosen, travel } from "./nodules.js";
import { clickAt, strokeAt } from "./pointer.js";
import { WINDOWS, clamp, scrollTo, state, update } from "./state.js";

export const BRUSHES = { min: 1, max: 20, step: 1 };

/** @type {Record<string, import("./state.js").Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {number} step */
const resize = (step) => update({ brush: clamp(state.brush + step, BRUSHES.min, BRUSHES.max) });

/** @param {EventTarget | null} target */
const ignoresArrows = (target) => target instanceof Element && target.matches("body, a, button");

function applyTool() {
  if (!state.cursor) return update({ cursor: { at: state.centre, byKeys: true } });
  const { at } = state.cursor;
  if (state.tool === "outline") clickAt(at);
  else paint(strokeAt(at));
}

/** @type {Record<string, (() => unknown) | undefined>} */
const COMMANDS = {
  arrowup: () => scrollTo(state.slice - 1),
  arrowdown: () => scrollTo(state.slice + 1),
  arrowleft: () => scrollTo(state.slice - 1),
  arrowright: () => scrollTo(state.slice + 1),
  pageup: () => scrollTo(state.slice - 10),
  pagedown: () => scrollTo(state.slice + 10),
  home: () => scrollTo(0),
  end: () => scrollTo(Infinity),
  enter: applyTool,
  " ": applyTool,
  delete: removeChosen,
  backspace: removeChosen,
  escape: () => update({ chosen: null }),
  "+": () => zoomStep(1.5),
  "=": () => zoomStep(1.5),
  "-": () => zoomStep(1 / 1.5),
  0: fit,
  1: () => update({ window: WINDOWS.soft }),
  2: () => update({ window: WINDOWS.lung }),
  o: () => update({ tool: "outline" }),
  b: () => update({ tool: "brush" }),
  e: () => update({ tool: "eraser" }),
  "[": () => resize(-1),
  "]": () => resize(1),
};

/**
 * The image follows the crosshair once it nears the edge.
 * @param {import("./state.js").Point} heading
 * @param {number} pixels
 */
function moveCrosshair([dx, dy], pixels) {
  const from = toScreen(state.cursor?.at ?? state.centre);
  const at = onSlice(toCell([from[0] + dx * pixels, from[1] + dy * pixels]));
  update({ cursor: { at, byKeys: true } });
  const [x, y] = toScreen(at);
  const [right, bottom] = [0.45 * screen.width, 0.45 * screen.height];
  if (state.zoom > 1) pan([clamp(x, -right, right) - x, clamp(y, -bottom, bottom) - y]);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {() => string} whereabouts
 */
export function followKeys(canvas, whereabouts) {
  addEventListener("keydown", (event) => {
    if (!canvas.checkVisibility() || isTyping(event) || document.querySelector("dialog[open]")) return;
    const key = event.key.toLowerCase();
    const arrow = ARROWS[event.key];
    // AltGr, which some keyboards need for brackets, comes as Ctrl and Alt together.
    if (event.metaKey || event.ctrlKey !== event.altKey) {
      if (event.altKey || !["z", "y"].includes(key)) return;
      travel(key === "y" || event.shiftKey ? "redo" : "undo");
    } else if (event.target !== canvas && !(arrow && ignoresArrows(event.target))) return;
    else if (arrow && event.shiftKey) moveCrosshair(arrow, event.repeat ? 8 : 3);
    else if (COMMANDS[key]) COMMANDS[key]();
    else return;
    event.preventDefault();
    if (arrow) speak(whereabouts());
  });
}
