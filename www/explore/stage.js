// One vibrating shape, which can be orbited and plucked.

import { contextOf, html } from "../dom.js";
import { pluck, scenePose } from "./body.js";
import { clock, onFrame, redraw, swing } from "./clock.js";
import { backgroundOf, camera, paintPose } from "./paint.js";
import { Spheres, viewRows } from "./spheres.js";
import { state, watch } from "./state.js";

/** More pixels than this would cost frames on a machine with no GPU. */
const MOST_PIXELS = 1_000_000;
const RING_CYCLES = 6;

/** @param {"scene" | "pinnedScene"} key */
export function stage(key) {
  const label = "The shape, vibrating. Arrow keys turn it; Enter plucks it.";
  const canvas = html("canvas", { tabindex: 0, role: "application", "aria-label": label });
  const element = html("div", { class: "stage" }, canvas);
  const context = contextOf(canvas, { alpha: false });
  const spheres = new Spheres();
  /** @type {import("./body.js").Pose | null} */
  let pose = null;
  /** @type {{ since: number, at: ReturnType<typeof pluck> } | undefined} */
  let ringing;

  new ResizeObserver(
    ([
      {
        contentRect: { width, height },
      },
    ]) => {
      const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height || 1)));
      [canvas.width, canvas.height] = [width, height].map((side) => Math.max(1, Math.round(side * density)));
      redraw();
    },
  ).observe(canvas);

  watch([key, "mode", "colouring", "arrows"], () => {
    const scene = state[key];
    pose = scene && scenePose(scene, state.mode, state.colouring);
    ringing = undefined;
    canvas.hidden = !scene;
    redraw();
  });

  onFrame(() => {
    if (ringing && clock.cycles - ringing.since > RING_CYCLES) ringing = undefined;
    element.classList.toggle("ringing", Boolean(ringing));
    const shown = ringing?.at(clock.cycles - ringing.since) ?? pose;
    const look = {
      amount: ringing ? 1 : swing(),
      background: backgroundOf(element),
      solid: Boolean(state[key]?.solid),
      arrows: state.arrows,
    };
    if (shown) paintPose(context, spheres, shown, look);
  });

  /** @param {(x: number, y: number, depth: number) => number} distance The pseudoatom for which this is least is plucked. */
  const pluckAt = (distance) => {
    const [scene, { places }] = [state[key], spheres];
    if (!scene) return;
    const distances = Array.from({ length: scene.atoms.length / 3 }, (_, i) =>
      distance(places[3 * i], places[3 * i + 1], places[3 * i + 2]),
    );
    const atom = distances.indexOf(distances.reduce((a, b) => Math.min(a, b)));
    ringing = { since: clock.cycles, at: pluck(scene, atom, viewRows(camera).slice(3, 6)) };
    redraw();
  };
  /**
   * @param {number} across
   * @param {number} down
   */
  const orbit = (across, down) => {
    camera.yaw -= across / 140;
    camera.pitch = Math.max(0, Math.min(Math.PI, camera.pitch - down / 140));
    redraw();
  };
  followDrags(canvas, orbit, (x, y) =>
    pluckAt((u, v, depth) => Math.hypot(u - x, v - y) - (20 * depth) / (pose?.reach ?? 1)),
  );
  canvas.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] }[event.key];
    if (step) orbit(step[0], step[1]);
    else if (event.key === "Enter") pluckAt((x) => -x);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  return { element, canvas, pluck: () => pluckAt((x) => -x) };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(across: number, down: number) => void} onDrag
 * @param {(x: number, y: number) => void} onTap In the canvas's own pixels.
 */
function followDrags(canvas, onDrag, onTap) {
  let [lastX, lastY, travelled] = [0, 0, 0];
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    [lastX, lastY, travelled] = [event.clientX, event.clientY, 0];
  });
  canvas.addEventListener("pointermove", ({ pointerId, isPrimary, clientX, clientY }) => {
    if (!isPrimary || !canvas.hasPointerCapture(pointerId)) return;
    onDrag(clientX - lastX, clientY - lastY);
    [lastX, lastY, travelled] = [clientX, clientY, travelled + Math.hypot(clientX - lastX, clientY - lastY)];
  });
  canvas.addEventListener("pointerup", ({ offsetX, offsetY }) => {
    const density = canvas.width / canvas.clientWidth;
    if (travelled < 5) onTap(offsetX * density, offsetY * density);
  });
}
