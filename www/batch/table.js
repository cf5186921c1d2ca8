// The rows as a sortable table. Only those in sight are in the page, so its length costs nothing.

import { button, fill, html, svg } from "../dom.js";
import { sentence } from "../messages.js";
import { nameOf, shown } from "./columns.js";

/**
 * @typedef {import("./run.js").Item} Item
 * @typedef {import("./columns.js").Column & { text?: (row: import("./columns.js").Row) => string }} Column
 */

/** As batch.css has it. */
const ROW_REM = 3;
const SPARE_ROWS = 8;
const collator = new Intl.Collator("en", { numeric: true });

/** @type {Column} */
const NAME = { title: "Input", value: nameOf };
/** @type {Column} */
const NOTES = { title: "Notes", value: (row) => row.notes.join(" ") || undefined };

/**
 * Numbers come before words, and empty cells last, whichever way it runs.
 * @param {Item[]} items
 * @param {Column} column
 * @param {number} direction
 */
function sorted(items, column, direction) {
  const keyed = items.map((item) => ({ item, key: column.value(item.row) }));
  /** @param {unknown} key */
  const rank = (key) => (typeof key === "number" ? 0 : typeof key === "string" ? 1 : 2);
  keyed.sort(({ key: a }, { key: b }) => {
    if (typeof a === "number" && typeof b === "number") return direction * (a - b);
    return typeof a === "string" && typeof b === "string" ? direction * collator.compare(a, b) : rank(a) - rank(b);
  });
  return keyed.map(({ item }) => item);
}

/** @type {(text: string, attributes?: import("../dom.js").Attributes) => HTMLElement} */
const wordy = (text, attributes) => html("td", { title: text, ...attributes }, html("div", { class: "clamped" }, text));

/** @param {{ open: (item: Item) => void, report: (item: Item) => void }} actions */
export function rowsTable({ open, report }) {
  const [head, body] = [html("tr", { "aria-rowindex": 1 }), html("tbody")];
  const table = html("table", {}, html("thead", {}, head), body);
  const sheet = html("div", {}, table);
  const element = html("div", { class: "rows", tabindex: 0, role: "region", "aria-label": "Rows" }, sheet);
  /** @type {Item[]} */
  let given = [];
  let ordered = given;
  /** @type {Column[]} */
  let columns = [];
  let sorting = { column: NAME, direction: 0 };
  /** @type {Map<Item, HTMLElement>} */
  let drawn = new Map();

  /** @param {Item} item */
  function line(item) {
    const { row, thumbnail } = item;
    const name = nameOf(row);
    const picture = svg("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" }, svg("path", { d: thumbnail ?? "" }));
    // A long path loses its start, since the end tells files apart.
    const label = html("span", { class: "path" }, html("bdi", {}, name));
    const opener = thumbnail ? html("button", { type: "button", class: "input" }) : html("div", { class: "input" });
    const first = html("td", { title: name }, fill(opener, picture, label));
    const cells = row.error
      ? [wordy(sentence(row.error), { colspan: columns.length + 2, class: "failure" })]
      : [
          html(
            "td",
            { class: "action" },
            button("Report", () => report(item), { "aria-label": `Report on ${name}` }),
          ),
          ...columns.map((column) =>
            column.text
              ? wordy(column.text(row))
              : html("td", { class: column.digits !== undefined && "number" }, shown(column, row)),
          ),
          wordy(row.notes.join(" "), { class: "hint" }),
        ];
    const tr = html("tr", { class: Boolean(thumbnail) && "opens" }, first, ...cells);
    if (thumbnail)
      tr.addEventListener("click", ({ target }) => /** @type {Element} */ (target).closest(".action") || open(item));
    return tr;
  }

  function draw() {
    const height = ROW_REM * parseFloat(getComputedStyle(document.documentElement).fontSize);
    sheet.style.height = `${(ordered.length + 1) * ROW_REM}rem`;
    const first = Math.max(0, Math.floor(element.scrollTop / height) - SPARE_ROWS);
    const inSight = ordered.slice(first, first + Math.ceil(innerHeight / height) + 2 * SPARE_ROWS);
    sheet.style.paddingTop = `${first * ROW_REM}rem`;
    const wanted = new Map(inSight.map((item) => [item, drawn.get(item) ?? line(item)]));
    for (const [item, tr] of drawn) if (!wanted.has(item)) tr.remove();
    // Rows that stay are not moved, so the focus stays too.
    [...wanted.values()].forEach((tr, i) => {
      tr.setAttribute("aria-rowindex", String(first + i + 2));
      if (body.children[i] !== tr) body.insertBefore(tr, body.children[i] ?? null);
    });
    drawn = wanted;
  }

  function arrange() {
    ordered = sorting.direction ? sorted(given, sorting.column, sorting.direction) : given;
    table.setAttribute("aria-rowcount", String(given.length + 1));
    draw();
  }

  /** @param {Column} column */
  function heading(column) {
    const cell = html("th", {
      scope: "col",
      class: column === NOTES ? "wide" : column.digits !== undefined && "number",
    });
    const mark = () => (cell.ariaSort = [null, "ascending", "descending"].at(sorting.direction) ?? null);
    if (sorting.column === column) mark();
    const sort = () => {
      // Upward, downward, and then as given.
      sorting = { column, direction: sorting.column === column ? ([1, -1, 0].at(sorting.direction) ?? 0) : 1 };
      for (const other of head.children) other.ariaSort = null;
      mark();
      element.scrollTop = 0;
      arrange();
    };
    return fill(cell, button(column.title, sort, { title: column.title }));
  }

  element.addEventListener("scroll", draw, { passive: true });
  addEventListener("resize", draw);
  return {
    element,
    /** @type {(items: Item[], wanted: Column[]) => void} */
    show(items, wanted) {
      if (!head.hasChildNodes() || wanted.length !== columns.length || wanted.some((each, i) => each !== columns[i])) {
        columns = wanted;
        const action = html("th", { class: "action" }, html("span", { class: "unseen" }, "Report"));
        fill(head, heading(NAME), action, ...[...columns, NOTES].map(heading));
        fill(body);
        drawn.clear();
      }
      given = items;
      arrange();
    },
  };
}
