// Every mode as a small moving picture, with the window marked.

import { button, contextOf, fill, html } from "../dom.js";
import { modePose } from "./body.js";
import { clock, onFrame, redraw, swing } from "./clock.js";
import { backgroundOf, paintPose } from "./paint.js";
import { Spheres } from "./spheres.js";
import { state, update, watch } from "./state.js";

const MOST_ATOMS = 700;
const [WIDTH, HEIGHT] = [96, 66];

/**
 * Every `stride`th point, from `first`.
 * @param {Float32Array} triples
 * @param {number} first
 * @param {number} stride
 */
function thin(triples, first, stride) {
  const kept = new Float32Array(3 * Math.ceil((triples.length / 3 - first) / stride));
  for (let to = 0, from = 3 * first; to < kept.length; to += 3, from += 3 * stride) {
    kept[to] = triples[from];
    kept[to + 1] = triples[from + 1];
    kept[to + 2] = triples[from + 2];
  }
  return kept;
}

/** @param {number} number */
function thumbnail(number) {
  const canvas = html("canvas", { width: WIDTH, height: HEIGHT });
  const element = button(canvas, () => update({ mode: number }), { "aria-label": `Mode ${number}` });
  element.append(html("span", {}, String(number)));
  return {
    element,
    context: contextOf(canvas, { alpha: false }),
    pose: /** @type {import("./body.js").Pose | undefined} */ (undefined),
  };
}

export function thumbnails() {
  const element = html("div", { class: "thumbnails", role: "group", "aria-label": "Modes" });
  const spheres = new Spheres();
  /** @type {ReturnType<typeof thumbnail>[]} */
  let all = [];
  let turn = 0;

  watch(["scene", "mode", "options"], () => {
    const {
      scene,
      options: {
        window: [first, last],
      },
    } = state;
    element.classList.toggle("idle", !scene);
    if (!scene) return;
    if (all.length !== scene.modes.length)
      fill(element, ...(all = scene.modes.map((mode) => thumbnail(mode.number))).map((each) => each.element));
    scene.modes.forEach(({ number }, i) => {
      all[i].element.ariaPressed = String(number === state.mode);
      all[i].element.classList.toggle("in-window", number >= first && number <= last);
      all[i].pose = undefined;
    });
    redraw();
  });

  onFrame(() => {
    const { scene } = state;
    if (!scene) return;
    // A slab's middle layer shows its motion; a large shape needs only some of that.
    const layers = scene.solid ? 1 : 3;
    const sparse = Math.ceil(scene.atoms.length / 3 / layers / MOST_ATOMS);
    /** @param {Float32Array} triples */
    const sample = (triples) => thin(triples, layers >> 1, layers * sparse);
    const look = { amount: swing(), background: backgroundOf(element), solid: scene.solid };
    turn++;
    all.forEach((each, i) => {
      // Half of them in each frame: at this size thirty frames a second look the same.
      if (clock.playing && (i + turn) % 2) return;
      each.pose ??= modePose(sample(scene.atoms), sample(scene.modes[i].motion), 0.85 * Math.sqrt(sparse));
      paintPose(each.context, spheres, each.pose, look);
    });
  });
  return element;
}
