// One nodule on one printed page, and the methods paragraph.

import { errands } from "../bridge.js";
import { button, html } from "../dom.js";
import { marginAccount } from "../explore/margin-tab.js";
import { complain, sentence } from "../messages.js";
import { outlinePicture } from "../outlines.js";
import { MEASURES, shown } from "./columns.js";

/**
 * @param {string} label
 * @param {HTMLElement} action
 * @param {import("../dom.js").Child[]} content
 */
function showSheet(label, action, ...content) {
  const actions = html(
    "div",
    { class: "row sheet-actions" },
    action,
    button("Close", () => dialog.close()),
  );
  /** @type {HTMLDialogElement} */
  const dialog = html("dialog", { class: "panel sheet", "aria-label": label }, actions, ...content);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * Shows the report, ready to print.
 * @param {import("../../pkg/lobula.js").Named} subject
 * @param {import("../../pkg/lobula.js").Options} options
 * @param {string[]} [notes] What was assumed in reading its file.
 */
export async function showReport({ name, sketch }, options, notes = []) {
  try {
    const { row, outline, methods } = await errands.call("noduleReport", { name, sketch }, options);
    const [account, doubts] = await errands.call("margin", sketch).then(
      (view) => /** @type {const} */ ([marginAccount(view, () => {}), view.explanation.margin.notes]),
      (error) => /** @type {const} */ ([[html("p", {}, sentence(error))], []]),
    );
    const margin = html("section", { class: "margin" }, ...account);
    for (const similar of margin.querySelectorAll("button")) similar.disabled = true;
    const measures = MEASURES.filter((column) => column.value(row) !== undefined).map((column) =>
      html("tr", {}, html("th", { scope: "row" }, column.title), html("td", {}, shown(column, row))),
    );
    const remarks = new Set([...notes, ...row.notes]);
    for (const doubt of doubts) remarks.delete(doubt);
    const settings = Object.entries(row.settings)
      .filter(([, value]) => value !== null)
      .map(([key, value]) => `${key} ${value}`);
    showSheet(
      "Report",
      button("Print", () => print(), { class: "primary" }),
      html("h2", { class: "subject" }, name),
      html("p", {}, "This describes a shape, for research and teaching. It is not a diagnosis."),
      html(
        "div",
        { class: "halves" },
        html(
          "section",
          {},
          outlinePicture(outline),
          html("p", { class: "hint" }, "The largest axial section."),
          html("table", {}, html("tbody", {}, ...measures)),
        ),
        margin,
      ),
      remarks.size > 0 && html("ul", {}, ...[...remarks].map((note) => html("li", {}, note))),
      html("h3", {}, "Methods"),
      html("p", { class: "hint" }, methods),
      html("p", { class: "hint" }, `Lobula ${row.version}. Settings: ${settings.join("; ")}.`),
    );
  } catch (error) {
    complain(error, name);
  }
}

/** @param {import("../../pkg/lobula.js").Options} options */
export async function showMethods(options) {
  const text = await errands.call("methodsParagraph", options);
  const paragraph = html("p", { id: "methods" }, text);
  const copy = button(
    "Copy",
    async () => {
      getSelection()?.selectAllChildren(paragraph);
      try {
        await navigator.clipboard.writeText(text);
        copy.textContent = "Copied";
      } catch {
        copy.textContent = "Selected: copy it with the keyboard";
      }
    },
    { class: "primary" },
  );
  showSheet("Methods", copy, html("h2", {}, "Methods"), paragraph);
}
