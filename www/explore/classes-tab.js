// The user's own classes: examples in, a classifier out.

import { Bridge, Cancelled } from "../bridge.js";
import { button, contextOf, fill, html } from "../dom.js";
import { acceptFiles, picker } from "../files.js";
import { complain, sentence } from "../messages.js";
import { GREY } from "../palette.js";
import { edit, state, watch } from "./state.js";
import { SIDE, fitted, paintStrokes } from "./strokes.js";
import { read } from "./uploads.js";

/**
 * @typedef {import("./strokes.js").Sketch} Sketch
 * @typedef {import("./state.js").OwnClass} OwnClass
 */

const bridge = new Bridge();
/** @type {WeakMap<Sketch, Promise<Float64Array>>} */
const known = new WeakMap();

/** @param {Sketch} sketch */
function featuresOf(sketch) {
  const features = known.get(sketch) ?? bridge.call("spectrumFeatures", sketch);
  known.set(sketch, features);
  return features;
}

/**
 * @param {string} name
 * @param {(examples: Sketch[]) => Sketch[]} change
 */
const changeExamples = (name, change) =>
  edit({
    classes: state.classes.map((each) => (each.name === name ? { name, examples: change(each.examples) } : each)),
  });

/**
 * @param {string} name
 * @param {[string, () => Promise<Sketch>][]} sources Each with a name for its errors.
 */
async function addExamples(name, sources) {
  /** @type {Sketch[]} */
  const added = [];
  for (const [label, get] of sources) {
    try {
      const sketch = await get();
      await featuresOf(sketch);
      added.push(sketch);
    } catch (error) {
      complain(error, label);
    }
  }
  if (added.length > 0) changeExamples(name, (examples) => [...examples, ...added]);
}

/** @param {Sketch} sketch */
function picture(sketch) {
  const canvas = html("canvas", { width: 60, height: 60 });
  const context = Object.assign(contextOf(canvas), { fillStyle: GREY });
  context.scale(60 / SIDE, 60 / SIDE);
  paintStrokes(context, fitted(sketch, 0.95).strokes);
  return canvas;
}

/** @param {OwnClass} own */
function card({ name, examples }) {
  /** @param {import("../files.js").Upload[]} uploads */
  const addFiles = (uploads) =>
    addExamples(
      name,
      uploads.map((upload) => [upload.path, async () => (await read([upload])).look.nodules[0]]),
    );
  const pictures = examples.map((sketch, index) => {
    const label = `Remove example ${index + 1} of ${name}`;
    return button(picture(sketch), () => changeExamples(name, (all) => all.filter((_, i) => i !== index)), {
      "aria-label": label,
      title: "Remove",
    });
  });
  const element = html(
    "div",
    { class: "own-class", role: "group", "aria-label": name },
    html(
      "div",
      { class: "row" },
      html("strong", { class: "name" }, name),
      button("Add this shape", () => addExamples(name, [[state.subject.name, async () => state.subject.sketch]])),
      picker("Files…", addFiles, { multiple: true }),
      button("✕", () => edit({ classes: state.classes.filter((each) => each.name !== name) }), {
        "aria-label": `Delete ${name}`,
      }),
    ),
    html("div", { class: "examples" }, ...pictures),
  );
  acceptFiles(element, addFiles);
  return element;
}

async function judge() {
  const { classes, subject } = state;
  const examples = await Promise.all(classes.map((own) => Promise.all(own.examples.map(featuresOf))));
  const report = await bridge.call("ownClasses", examples, await featuresOf(subject.sketch).catch(() => undefined));
  return [
    report.class !== null &&
      html("h2", {}, "This shape: ", html("span", { id: "own-class" }, classes[report.class].name)),
    html("p", {}, `Leaving each example out in turn, ${report.right} of ${report.total} are classed right.`),
    html("h3", {}, "What separates them best"),
    html(
      "ol",
      {},
      ...report.best_features.map((feature) =>
        html("li", {}, `${feature.name} (F = ${feature.separation.toFixed(1)})`),
      ),
    ),
  ];
}

export function classesTab() {
  const name = html("input", {
    type: "text",
    "aria-label": "New class's name",
    placeholder: "New class's name",
    required: true,
    maxlength: 60,
  });
  const form = html("form", { class: "row" }, name, html("button", {}, "Add class"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const wanted = name.value.trim();
    if (wanted && !state.classes.some((own) => own.name === wanted))
      edit({ classes: [...state.classes, { name: wanted, examples: [] }] });
    name.value = "";
  });
  const [cards, verdict] = [html("div"), html("div", { class: "own-verdict", "aria-live": "polite" })];
  watch(["classes"], () => fill(cards, ...state.classes.map(card)));
  let newest = 0;
  watch(["classes", "subject", "tab", "editing"], async () => {
    if (state.tab !== "classes" || state.editing) return;
    const number = ++newest;
    const account = await judge().catch((error) =>
      error instanceof Cancelled ? [] : [html("p", { class: "hint" }, sentence(error))],
    );
    if (number === newest) fill(verdict, ...account);
  });
  const intro = html(
    "p",
    {},
    "The method is not only for nodules. Name some classes, then draw or drop a few examples of each.",
  );
  return html("div", { class: "classes" }, intro, form, cards, verdict);
}
