// The chosen nodule's size, class and margin.

import { Bridge, Cancelled } from "../bridge.js";
import { button, fill, html } from "../dom.js";
import { marginAccount } from "../explore/margin-tab.js";
import { percent } from "../explore/result-tab.js";
import { explore } from "../explore/view.js";
import { sentence, speak } from "../messages.js";
import { state, watch } from "./state.js";

const measurer = new Bridge();

/** @param {number} value */
const round = (value) => Number(value.toPrecision(3)).toLocaleString("en");

/** @type {(id: string, name: string, value: string, meaning: string) => HTMLElement} */
const figure = (id, name, value, meaning) =>
  html("div", { title: meaning }, html("dt", { class: "hint" }, name), html("dd", { id }, value));

/**
 * @param {import("./scan.js").Scan} scan
 * @param {import("./state.js").Region} region
 * @param {string} name
 */
async function account(scan, region, name) {
  const { sketch, morphology } = await measurer.latest("regionSolid", scan.facts.placement, region);
  if (region !== state.chosen) throw new Cancelled();
  const [{ measures, notes }, margin] = await Promise.all([
    measurer.call("explore", { sketch, options: {}, noise: 0 }),
    measurer.call("margin", sketch).then(
      (view) => marginAccount(view, explore),
      (error) => [html("p", {}, sentence(error))],
    ),
  ]);
  const { unit, shape_class: shape } = measures;
  const [diameter, overlap] = [`${round(measures.diameter)} ${unit}`, measures.self_overlap.toFixed(3)];
  const said = margin.map((part) => part.textContent).join(" ");
  speak(`${name}: ${diameter} across, ${shape}. Self-overlap ${overlap}.`);
  return [
    html(
      "div",
      { class: "row" },
      html("h2", {}, name),
      button("Vibrate in 3D", () => explore({ name, sketch }, { threeD: true }), { class: "primary end" }),
    ),
    html(
      "dl",
      { class: "figures" },
      figure("nodule-diameter", "Diameter", diameter, "The longest, on the largest axial section"),
      figure("nodule-volume", "Volume", `${round(morphology.volume)} ${unit}³`, "Of the whole nodule, by its mesh"),
      figure("nodule-class", `Class, ${percent(measures.class_probabilities[shape])}`, shape, "From the low modes"),
      figure("nodule-overlap", "Self-overlap", overlap, "How much survives blurring"),
    ),
    html("p", { class: "hint" }, "All but the volume are of the largest section. A smooth one overlaps near 1."),
    ...notes.filter((note) => !said.includes(note)).map((note) => html("p", { class: "hint" }, note)),
    html("div", { class: "margin" }, ...margin),
  ];
}

export function resultPanel() {
  const element = html("section", { class: "panel", id: "nodule-result", "aria-label": "Result", tabindex: 0 });
  let newest = 0;
  watch(["chosen", "scan"], async () => {
    const { scan, chosen, nodules } = state;
    const number = ++newest;
    element.ariaBusy = "true";
    const name = `${scan?.origin ? "Nodule" : "Simulated nodule"} ${chosen ? nodules.indexOf(chosen) + 1 : ""}`;
    const content =
      scan && chosen
        ? await account(scan, chosen, name).catch((error) => [html("h2", {}, name), html("p", {}, sentence(error))])
        : [
            html("h2", {}, "Click a nodule"),
            html("p", {}, "It is outlined in 3D, and its margin is compared with those of others of its size."),
          ];
    if (number !== newest) return;
    fill(element, ...content).ariaBusy = "false";
  });
  return element;
}
