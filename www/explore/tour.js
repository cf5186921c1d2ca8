// A short guided tour, which a clicker's keys step through.

import { button, byId, html, isTyping } from "../dom.js";
import { go } from "../router.js";
import { edit, state, update } from "./state.js";

/** @typedef {{ say: string, shape: string, beside?: string, pluck?: boolean, set?: Partial<import("./state.js").State> }} Step */

/** @type {Step[]} Shapes are named by a part of their name in the gallery. */
const STEPS = [
  {
    shape: "0023-1",
    say: "This is a real lung nodule. Make each pixel three atoms, join near neighbours with springs, and it can vibrate like a molecule.",
  },
  {
    shape: "0023-1",
    pluck: true,
    say: "Pluck it, and it rings. Any such motion is a sum of simple ones, its normal modes, and the shape alone decides what they are.",
  },
  {
    shape: "circular",
    set: { mode: 12, arrows: true },
    say: "A disc is hard to deform within its plane, so its low modes all leave it, like a cymbal's. That is the blue.",
  },
  {
    shape: "elliptical",
    set: { mode: 10, arrows: true },
    say: "A long shape can also swing sideways, within its plane. That is the orange.",
  },
  {
    shape: "irregular",
    beside: "circular",
    set: { colouring: "fluctuation" },
    say: "Lobes and spikes flap on their own, which softens the low modes. That is how motion tells the three classes apart.",
  },
  {
    shape: "0023-1",
    beside: "0133-2",
    set: { colouring: "shaved" },
    say: "The second method blurs the shape. A smooth nodule survives; a spiky one is shaved. The share that survives is its self-overlap.",
  },
  {
    shape: "0023-1",
    set: { tab: "margin" },
    say: "Measured in millimetres, the margin predicts how radiologists would rate it. That describes shape; it is never a diagnosis.",
  },
  { shape: "star", say: "Now draw your own, on the left. The Experiments view reruns both papers." },
];
const KEYS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };

/**
 * @param {import("../../pkg/lobula.js").Example[]} examples
 * @param {import("./state.js").Options} defaults
 * @param {() => void} pluck
 */
export function tourButton(examples, defaults, pluck) {
  const [words, count] = [html("p", { "aria-live": "polite" }), html("span", { class: "hint" })];
  const [back, next] = [button("Back", () => show(step - 1)), button("Next", () => show(step + 1))];
  const bar = html(
    "aside",
    { id: "tour", class: "panel row", hidden: true, tabindex: -1, "aria-label": "Tour" },
    words,
    count,
    back,
    next,
    button("End", end),
  );
  const start = button("Tour", begin);
  byId("main").before(bar);
  let step = 0;
  /** @type {Partial<import("./state.js").State>} */
  let before = {};

  /** @param {string} [name] */
  const find = (name) => examples.find((example) => name && example.shape.name.includes(name))?.shape ?? null;

  /** @param {number} index */
  function show(index) {
    if (index >= STEPS.length) return end();
    const { say, shape, beside, set } = STEPS[(step = Math.max(0, index))];
    go("explore");
    const subject = find(shape) ?? state.subject;
    update({
      subject,
      pinned: find(beside),
      options: defaults,
      noise: 0,
      mode: 7,
      colouring: "motion",
      arrows: false,
      tab: "result",
      ...set,
    });
    if (STEPS[step].pluck) pluck();
    words.textContent = say;
    count.textContent = `${step + 1} of ${STEPS.length}`;
    back.disabled = step === 0;
    next.textContent = step + 1 === STEPS.length ? "Finish" : "Next";
    bar.focus();
  }

  function begin() {
    const { subject, pinned, options, noise, mode, colouring, arrows, tab } = state;
    if (bar.hidden) before = { subject, pinned, options, noise, mode, colouring, arrows, tab };
    bar.hidden = false;
    update({ touring: true });
    show(0);
  }

  function end() {
    const { subject } = state;
    bar.hidden = true;
    update({ ...before, touring: false });
    // A shape drawn during the tour stays, with the earlier one an undo away.
    if (subject !== before.subject && !examples.some((example) => example.shape === subject)) edit({ subject });
    start.focus();
  }

  addEventListener("keydown", (event) => {
    const move = KEYS[/** @type {keyof KEYS} */ (event.key)];
    const onControl =
      event.target instanceof Element && event.target.matches(event.key === " " ? "button, input, summary" : "input");
    if (bar.hidden) {
      // In a lecture, the clicker starts the tour too.
      if (event.key !== "PageDown" || !document.documentElement.classList.contains("lecture")) return;
      begin();
    } else if (event.key === "Escape") end();
    else if (move && !isTyping(event) && (!onControl || event.key.startsWith("Page"))) show(step + move);
    else return;
    event.preventDefault();
  });
  return start;
}
