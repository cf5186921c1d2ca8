// The table and the plot, with the columns that the rows have.

import { html } from "../dom.js";
import { EIGENVALUES, MEASURES, passedThrough } from "./columns.js";
import { scatter } from "./scatter.js";
import { rowsTable } from "./table.js";

/** @typedef {import("./run.js").Item} Item */

/** The plot costs more to draw than the table, so it follows a running batch slowly: a millisecond more a row. */
const REPLOT_MS = 2000;
/** The exports hold them all. */
const MOST_PASSED_SHOWN = 30;

/** @param {{ open: (item: Item) => void, report: (item: Item) => void }} actions */
export function resultsPanels(actions) {
  const [table, plot] = [rowsTable(actions), scatter(actions.open)];
  /** @type {Map<string, ReturnType<typeof passedThrough>>} The same objects each time, so that a sort holds. */
  const known = new Map();
  /** @param {string} name */
  const columnFor = (name) => known.get(name) ?? known.set(name, passedThrough(name)).get(name) ?? [];
  let plotted = -Infinity;
  return {
    element: html(
      "div",
      { class: "batch-results" },
      html("div", { class: "panel sheet-of-rows" }, table.element),
      plot.element,
    ),
    /** @type {(items: Item[], lots: import("./run.js").Lot[], busy: boolean) => void} */
    show(items, lots, busy) {
      const jobs = lots.flatMap((lot) => lot.plan.parcels.flatMap(({ jobs }) => [jobs[0], jobs[jobs.length - 1]]));
      const names = new Set(jobs.flatMap((job) => job.columns.slice(0, MOST_PASSED_SHOWN).map(([name]) => name)));
      const passed = [...names].slice(0, MOST_PASSED_SHOWN).flatMap(columnFor);
      const own = [...MEASURES, ...EIGENVALUES].filter(({ value }) =>
        items.some(({ row }) => value(row) !== undefined),
      );
      table.show(items, [...own.filter((column) => !column.plotOnly), ...passed]);
      if (busy && performance.now() - plotted < REPLOT_MS + items.length) return;
      plotted = items.length > 0 ? performance.now() : -Infinity;
      const numeric = [...own, ...passed].filter(({ value }) =>
        items.some(({ row }) => typeof value(row) === "number"),
      );
      plot.show(items, numeric);
    },
  };
}
