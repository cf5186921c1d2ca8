// The class, the projection and the self-overlap, each with its picture.

import { fill, html, slider, svg } from "../dom.js";
import { speak } from "../messages.js";
import { BLUE, ORANGE } from "../palette.js";
import { marker } from "../plot.js";
import { filmstrip } from "./film.js";
import { key } from "./motion-panel.js";
import { setOptions, state, watch } from "./state.js";

/** @typedef {import("../../pkg/lobula.js").Measures} Measures */

const CLASSES = /** @type {const} */ (["circular", "elliptical", "irregular"]);
const REASONS = {
  circular: "It is about as stiff as a shape of its area can be.",
  elliptical: "It bends easily along its length, as a beam does.",
  irregular: "Its lobes or spikes flap, which softens its low modes.",
};
const WIDTH = 320;

/** @param {number} share */
export const percent = (share) =>
  share > 0.99 ? "over 99%" : share < 0.01 ? "under 1%" : `${Math.round(100 * share)}%`;

const youAreHere = () => svg("circle", { r: 6.5, class: "here" });

/** @param {import("../../pkg/lobula.js").Place[]} training */
function classMap(training) {
  const HEIGHT = 140;
  /** @param {import("../../pkg/lobula.js").Place} place */
  const locate = ({ elongation, irregularity }) => [
    Math.max(8, Math.min(WIDTH - 8, 120 + 40 * elongation)),
    Math.max(8, Math.min(HEIGHT - 8, 78 - 16 * irregularity)),
  ];
  const here = youAreHere();
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      class: "map",
      role: "img",
      "aria-label": "This shape's place among the training shapes",
    },
    svg("path", { d: `M0 78H${WIDTH}M120 78V${HEIGHT}`, class: "rule" }),
    svg("g", { opacity: 0.55 }, ...training.map((place) => marker(CLASSES.indexOf(place.class), locate(place), 2.3))),
    svg("text", { x: WIDTH - 5, y: 14, "text-anchor": "end" }, "irregular"),
    svg("text", { x: 5, y: HEIGHT - 5 }, "circular"),
    svg("text", { x: WIDTH - 5, y: HEIGHT - 5, "text-anchor": "end" }, "elliptical"),
    here,
  );
  /** @param {import("../../pkg/lobula.js").Place} place */
  const show = (place) => here.setAttribute("transform", `translate(${locate(place)})`);
  return { picture, show };
}

/** @param {import("../../pkg/lobula.js").Catalogue["published"]} published */
function projectionStrip(published) {
  /** @param {number} projection */
  const locate = (projection) => Math.max(8, Math.min(WIDTH - 8, (WIDTH * (projection - 0.13)) / 0.32));
  const here = youAreHere();
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} 40`,
      class: "map",
      role: "img",
      "aria-label": "This projection among those of the paper's 30 training shapes",
    },
    svg(
      "g",
      { opacity: 0.7 },
      ...published.map(([value, name], i) => marker(CLASSES.indexOf(name), [locate(value), 7 + (i % 4) * 4], 2.3)),
    ),
    ...[0.2, 0.3, 0.4].map((value) => svg("text", { x: locate(value), y: 36, "text-anchor": "middle" }, String(value))),
    here,
  );
  /** @param {number} value */
  const show = (value) => here.setAttribute("transform", `translate(${locate(value)} 13)`);
  return { picture, show };
}

/** @param {Measures} measures */
function sizeFacts(measures) {
  const [unit, square, cube] = measures.unit === "mm" ? ["mm", "mm²", "mm³"] : ["px", "px", "px"];
  /** @param {number} value */
  const round = (value) => Number(value.toPrecision(3)).toLocaleString("en");
  const flat = `${round(measures.diameter)} ${unit} across, area ${round(measures.area)} ${square}. Area over perimeter (APR) ${round(measures.apr)} ${unit}.`;
  if (!("volume" in measures)) return flat;
  const solid = `Volume ${round(measures.volume)} ${cube}, surface ${round(measures.surface_area)} ${square}, longest diameter ${round(measures.longest_diameter)} ${unit}.`;
  return `${flat} ${solid} Sphericity ${measures.sphericity.toFixed(2)}, elongation ${measures.elongation.toFixed(2)}, flatness ${measures.flatness.toFixed(2)}; a ball has 1 for each.`;
}

/** @param {import("../../pkg/lobula.js").Catalogue} catalogue */
export function resultTab({ training, published }) {
  const [map, strip, film] = [classMap(training), projectionStrip(published), filmstrip()];
  const [name, overlap, projection] = ["shape-class", "self-overlap", "projection"].map((id) => html("span", { id }));
  const [sure, reason, paper, size] = [
    html("span", { class: "hint" }),
    html("p"),
    html("p"),
    html("p", { id: "size" }),
  ];
  const notes = html("ul", { class: "hint notes" });
  const blurs = slider("Blurs", { min: 1, max: 60, step: 1 }, (count) => setOptions({ blurs: count }));
  const element = html(
    "div",
    { class: "result" },
    html("h2", { class: "verdict" }, name, sure),
    reason,
    map.picture,
    html("div", { class: "projection" }, html("h2", {}, "Projection ", projection), paper, strip.picture),
    html("h2", {}, "Self-overlap ", overlap),
    html("p", {}, "How much survives blurring. Smooth outlines score near 1."),
    film.element,
    html("div", { class: "row hint" }, key([ORANGE, "shaved off"]), key([BLUE, "filled in"]), blurs.element),
    size,
    notes,
  );

  watch(["options"], () => blurs.set(state.options.blurs));
  watch(["scene"], () => {
    const { scene, subject } = state;
    element.hidden = !scene;
    if (!scene) return;
    const { measures } = scene;
    const [best, second] = [...CLASSES].sort(
      (a, b) => measures.class_probabilities[b] - measures.class_probabilities[a],
    );
    const share = measures.class_probabilities[measures.shape_class];
    name.textContent = measures.shape_class;
    sure.textContent = percent(share) + (scene.solid ? ", in its largest section" : "");
    reason.textContent =
      share < 0.8 ? `A close call: its low modes lie between ${best} and ${second}.` : REASONS[measures.shape_class];
    map.show(scene.place);
    projection.textContent = measures.projection.toFixed(3);
    paper.textContent = `How much of the window's motion stays in the plane. From this alone, the paper's classifier says ${measures.published_class}.`;
    strip.show(measures.projection);
    overlap.textContent = measures.self_overlap.toFixed(3);
    film.show(scene.film);
    size.textContent = sizeFacts(measures);
    fill(notes, ...[...(subject.source?.look.notes ?? []), ...scene.notes].map((note) => html("li", {}, note)));
    speak(
      `${subject.name}: ${measures.shape_class}, ${sure.textContent}. Self-overlap ${overlap.textContent}. Projection ${projection.textContent}.`,
    );
  });
  return element;
}
