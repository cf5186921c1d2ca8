// How LIDC's radiologists would rate the margin, and why.

import { errands } from "../bridge.js";
import { button, fill, html, svg } from "../dom.js";
import { sentence } from "../messages.js";
import { outlinePicture } from "../outlines.js";
import { BLUE, ORANGE } from "../palette.js";
import { key } from "./motion-panel.js";
import { percent } from "./result-tab.js";
import { edit, state, watch } from "./state.js";

/** @typedef {import("../../pkg/lobula.js").MarginView} MarginView */

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {MarginView} view */
function marked({ explanation: { outline, protrusions }, spacing: [across, down] }) {
  /** @type {(points: [number, number][]) => [number, number][]} */
  const scaled = (points) => points.map(([x, y]) => [x * across, y * down]);
  const pen = { fill: "none", "stroke-width": 3.5, "stroke-linejoin": "round", "vector-effect": "non-scaling-stroke" };
  const marks = protrusions.map(({ kind, path }) =>
    svg("path", { d: `M${scaled(path).join("L")}`, stroke: kind === "spike" ? ORANGE : BLUE, ...pen }),
  );
  return outlinePicture([scaled(outline)], ...marks);
}

/** @param {import("../../pkg/lobula.js").Contribution} contribution */
function contributionRow({ name, meaning, log_odds: pull }) {
  const length = Math.min(3, Math.abs(pull));
  const bar = svg("rect", { x: pull > 0 ? 0 : -length, width: length, height: 1, fill: pull > 0 ? ORANGE : BLUE });
  const picture = svg("svg", { viewBox: "-3 0 6 1", preserveAspectRatio: "none", "aria-hidden": "true" }, bar);
  const signed = `${pull < 0 ? "−" : "+"}${Math.abs(pull).toFixed(1)}`;
  return html("li", { title: meaning }, html("span", {}, name.replaceAll("_", " ")), picture, signed);
}

/**
 * The whole account of a margin, for the page and for the printed report.
 * @param {MarginView} view
 * @param {(shape: import("../../pkg/lobula.js").Named) => void} onOpen
 */
export function marginAccount(view, onOpen) {
  const { margin, lobes, spikes, percentile, peer_sizes: sizes, contributions, similar } = view.explanation;
  const neighbours = similar.map(({ id, ratings }, i) => {
    const rated = `${ratings.spiculation.toFixed(1)}, ${ratings.lobulation.toFixed(1)}`;
    const element = button(outlinePicture(view.similar[i].outline), () => onOpen(view.similar[i].shape), {
      title: `LIDC ${id}`,
      "aria-label": `LIDC ${id}, rated ${rated}`,
    });
    element.append(rated);
    return element;
  });
  return [
    html(
      "h2",
      {},
      "Rated irregular: ",
      html("span", { id: "irregular-probability" }, percent(margin.irregular_probability)),
    ),
    html(
      "p",
      {},
      "The chance that LIDC's radiologists would rate it spiculated or lobulated. It is not a chance of cancer.",
    ),
    html("ul", { class: "doubts" }, ...margin.notes.map((note) => html("li", {}, note))),
    html(
      "div",
      { class: "margin-picture" },
      marked(view),
      html(
        "div",
        {},
        html("p", { class: "row" }, key([BLUE, counted(lobes, "lobe")]), key([ORANGE, counted(spikes, "spike")])),
        html(
          "p",
          {},
          `Expected ratings, from 1 to 5: spiculation ${margin.spiculation.toFixed(1)}, lobulation ${margin.lobulation.toFixed(1)}.`,
        ),
        html(
          "p",
          {},
          `More irregular than ${percentile.toFixed(0)}% of LIDC nodules of ${sizes.map((size) => size.toFixed(0)).join(" to ")} mm.`,
        ),
      ),
    ),
    html("h3", {}, "What drove it, in log odds"),
    html("ul", { class: "contributions" }, ...contributions.map(contributionRow)),
    html("h3", {}, "Most alike, with their two ratings"),
    html("div", { class: "similar" }, ...neighbours),
  ];
}

export function marginTab() {
  const element = html("div", { class: "margin" });
  watch(["subject", "tab", "editing"], async () => {
    const { subject } = state;
    if (state.tab !== "margin" || state.editing) return;
    const account = await errands.call("margin", subject.sketch).then(
      (view) => marginAccount(view, (shape) => edit({ subject: shape })),
      (error) => [html("p", {}, sentence(error))],
    );
    if (subject === state.subject) fill(element, ...account);
  });
  return element;
}
