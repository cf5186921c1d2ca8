// Any two measures against each other.

import { button, fill, html } from "../dom.js";
import { download } from "../files.js";
import { plot, svgFile } from "../plot.js";
import { measured, nameOf, unitOf } from "./columns.js";

/**
 * @typedef {import("./run.js").Item} Item
 * @typedef {import("./columns.js").Column} Column
 * @typedef {import("../../pkg/lobula.js").Point & { kind: string }} Point
 */

const CLASSES = ["circular", "elliptical", "irregular"];
/** Above this many, points that would hide each other are drawn once. */
const MOST_POINTS = 2500;
const CELLS = 70;

/** @param {Point[]} points */
function thinned(points) {
  if (points.length <= MOST_POINTS) return points;
  const [across, up] = /** @type {const} */ (["x", "y"]).map((axis) => {
    const [low, high] = [Math.min, Math.max].map((end) =>
      points.reduce((so, each) => end(so, each[axis]), points[0][axis]),
    );
    return (/** @type {Point} */ point) => Math.round((CELLS * (point[axis] - low)) / (high - low));
  });
  return [...new Map(points.map((point) => [`${across(point)} ${up(point)} ${point.kind}`, point])).values()];
}

/** @param {(item: Item) => void} open */
export function scatter(open) {
  const selects = [html("select", { id: "batch-x" }), html("select", { id: "batch-y" })];
  const [figure, caption] = [html("div"), html("p", { class: "hint" })];
  const save = button("Save SVG", () => {
    const picture = figure.querySelector("svg");
    if (picture) download("lobula-plot.svg", svgFile(picture), "image/svg+xml");
  });
  /** What to plot, best first; the user's choice goes to the front. */
  const wishes = [["Diameter"], ["Rated irregular", "Self-overlap"]];
  /** @type {Item[]} */
  let items = [];
  /** @type {Column[]} */
  let columns = [];

  function draw() {
    const [x, y] = selects.map((select) => columns[select.selectedIndex]);
    const usable = x && y ? items.filter(({ row }) => !row.error) : [];
    // Pixels and millimetres cannot share an axis.
    const unit = usable.some(({ row }) => measured(row)?.unit === "mm") ? "mm" : "px";
    const points = usable.flatMap(({ row }, shape) => {
      const [atX, atY, own] = [x.value(row), y.value(row), measured(row)];
      if (typeof atX !== "number" || typeof atY !== "number" || ((x.power || y.power) && own?.unit !== unit)) return [];
      return { x: atX, y: atY, shape, label: nameOf(row).slice(-50), kind: own?.shape_class ?? "" };
    });
    save.disabled = points.length === 0;
    caption.textContent = "No row has both measures.";
    if (points.length === 0) return void fill(figure);
    const visible = thinned(points);
    /** @param {Column} column */
    const axis = ({ title, power }) => ({ label: power ? `${title} (${unitOf(unit, power)})` : title, log: false });
    const series = CLASSES.map((name) => ({
      name,
      style: /** @type {const} */ ("points"),
      points: visible.filter((point) => point.kind === name).sort((a, b) => a.x - b.x),
    }));
    const title = `${points.length.toLocaleString("en")} ${points.length === 1 ? "nodule" : "nodules"}`;
    const focused = figure.contains(document.activeElement);
    const picture = plot({ title, x: axis(x), y: axis(y), series }, (point) => open(usable[point.shape ?? 0]));
    fill(figure, picture);
    if (focused) picture.focus();
    const left = usable.length - points.length;
    caption.textContent = [
      "Choose a point or a row to open that nodule.",
      left > 0 ? `Left out for lack of a value or a scale: ${left.toLocaleString("en")}.` : "",
      visible.length < points.length ? "Points that overlap are drawn once." : "",
    ].join(" ");
  }

  selects.forEach((select, i) => select.addEventListener("change", () => (wishes[i].unshift(select.value), draw())));
  const [across, up] = ["Across", "Up"].map((name, i) => html("label", {}, name, selects[i]));
  return {
    element: html(
      "section",
      { class: "panel scatter", "aria-label": "Plot" },
      html("div", { class: "axes" }, across, up),
      figure,
      html("div", { class: "row" }, caption, save),
    ),
    /** @type {(all: Item[], numeric: Column[]) => void} */
    show(all, numeric) {
      items = all;
      if (numeric.length !== columns.length || numeric.some((column, i) => column !== columns[i])) {
        columns = numeric;
        selects.forEach((select, i) => {
          fill(select, ...columns.map(({ title }) => html("option", { value: title }, title)));
          select.value = wishes[i].find((wish) => columns.some(({ title }) => title === wish)) ?? "";
        });
      }
      draw();
    },
  };
}
