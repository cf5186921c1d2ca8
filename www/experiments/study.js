// One study: its settings, its run across the workers, and its report.

import { Cancelled, errands } from "../bridge.js";
import { button, fill, html, slider } from "../dom.js";
import { explore } from "../explore/view.js";
import { download } from "../files.js";
import { complain, speak } from "../messages.js";
import { outlinePicture } from "../outlines.js";
import { plot, svgFile } from "../plot.js";
import { Pool } from "../pool.js";

/**
 * @typedef {import("../../pkg/lobula.js").About} About
 * @typedef {import("../../pkg/lobula.js").Run} Run
 * @typedef {import("../../pkg/lobula.js").Table} Table
 */

/** @param {string} title */
const fileName = (title) => title.toLowerCase().replace(/\W+/g, "-");

/**
 * @param {Table} table
 * @param {boolean} open Long tables start folded.
 */
function tableBlock(table, open) {
  /** @param {Table["rows"][0][0]} cell */
  const words = (cell) => (typeof cell === "number" ? String(Number(cell.toPrecision(4))) : cell);
  const save = button("Save as CSV", async () =>
    download(`${fileName(table.title)}.csv`, await errands.call("tableCsv", table), "text/csv"),
  );
  const content = html("div", { class: "scrolls", tabindex: 0, role: "region", "aria-label": table.title });
  const block = html("details", { open }, html("summary", {}, table.title), content, save);
  const build = () => {
    const head = html("thead", {}, html("tr", {}, ...table.columns.map((name) => html("th", { scope: "col" }, name))));
    const rows = table.rows.map((row) => html("tr", {}, ...row.map((cell) => html("td", {}, words(cell)))));
    fill(content, html("table", {}, head, html("tbody", {}, ...rows)));
  };
  if (open) build();
  else block.addEventListener("toggle", build, { once: true });
  return block;
}

/**
 * @param {import("../../pkg/lobula.js").Report} report
 * @param {Run} run
 */
function reportBlocks({ paragraph, figures, pictures, plots, tables }, run) {
  /** @param {{ shape: number | null, label: string }} point */
  const open = ({ shape, label }) =>
    errands
      .call("studyShape", run, shape ?? 0)
      .then(({ sketch, options }) => explore({ name: label, sketch }, options), complain);
  const shapes = pictures.map((picture) =>
    fill(
      button("", () => open(picture)),
      outlinePicture(picture.outline),
      picture.label,
    ),
  );
  const charts = plots.map((spec) => {
    const picture = plot(spec, open);
    return html(
      "figure",
      {},
      picture,
      button("SVG", () => download(`${fileName(spec.title)}.svg`, svgFile(picture), "image/svg+xml"), {
        "aria-label": `Save “${spec.title}” as SVG`,
      }),
    );
  });
  return [
    html("div", { class: "findings" }, html("p", {}, paragraph), tableBlock(figures, true)),
    html("p", { class: "hint" }, "Click a point to open that shape in Explore."),
    html("div", { class: "shapes" }, ...shapes),
    html("div", { class: "plots" }, ...charts),
    ...tables.map((table) => tableBlock(table, table.rows.length < 5)),
  ];
}

/** @param {About} about */
export function studyPanel({ name, title, question, parameters }) {
  const values = Object.fromEntries(parameters.map(({ key, value }) => [key, value]));
  const pool = new Pool();
  const progress = html("progress", { "aria-label": "Progress", hidden: true });
  const output = html("div", { class: "report" });
  const start = button("Run", () => run(), { class: "primary" });
  const cancel = button("Cancel", abandon, { hidden: true });
  /** The last run's results, which serve again when only the way that they are read has changed. */
  let kept = { settings: "", results: /** @type {Float64Array[]} */ ([]) };
  /** @type {Run | undefined} The run whose report is wanted. */
  let wanted;
  let hasRun = false;

  /** @param {Run | undefined} next */
  function want(next) {
    wanted = next;
    pool.stop();
    progress.hidden = cancel.hidden = !next;
    output.ariaBusy = String(Boolean(next));
  }

  /** What is on show belongs to other settings, so it goes too. */
  function abandon() {
    want(undefined);
    fill(output);
  }

  /** @param {Run} current */
  async function compute(current) {
    const settings = JSON.stringify(parameters.map(({ key, recomputes }) => recomputes && current.values[key]));
    if (settings === kept.settings) return kept.results;
    /** @type {Float64Array[]} */
    const results = new Array(await errands.call("studyTasks", current));
    if (current !== wanted) throw new Cancelled();
    Object.assign(progress, { max: results.length, value: 0 });
    await pool.each(results.keys(), async (task, bridge) => {
      results[task] = await bridge.call("studyTask", current, task);
      progress.value++;
    });
    kept = { settings, results };
    return results;
  }

  async function run() {
    const current = { study: name, values: { ...values } };
    hasRun = true;
    want(current);
    try {
      const report = await errands.call("studyReport", current, await compute(current));
      if (current !== wanted) return;
      want(undefined);
      fill(output, ...reportBlocks(report, current));
      speak(report.paragraph);
    } catch (error) {
      if (current !== wanted) return;
      abandon();
      complain(error);
    }
  }

  const controls = parameters.map(({ key, label, min, max, step, value, recomputes }) => {
    const control = slider(
      label,
      { min, max, step },
      (chosen) => (values[key] = chosen),
      (chosen) => (max === 1 && step === 1 ? ["no", "yes"][chosen] : String(chosen)),
    );
    control.set(value);
    control.input.name = key;
    control.input.addEventListener(recomputes ? "change" : "input", () => hasRun && run());
    return control.element;
  });
  const element = html(
    "section",
    { class: "panel study", id: `study-${name}`, "aria-label": title },
    html("h2", {}, question),
    html("div", { class: "parameters" }, ...controls),
    html("div", { class: "row" }, start, cancel, progress),
    output,
  );
  return { element };
}
