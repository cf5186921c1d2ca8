// The Batch view: many masks in, one table out.

import { errands } from "../bridge.js";
import { button, checkbox, fill, html } from "../dom.js";
import { explore } from "../explore/view.js";
import { download, picker } from "../files.js";
import { complain, speak, tell, clearMessage } from "../messages.js";
import { nameOf } from "./columns.js";
import { showMethods, showReport } from "./report.js";
import { resultsPanels } from "./results.js";
import { Batch } from "./run.js";

/** @typedef {import("./run.js").Item} Item */

const REFRESH_MS = 250;
const OPTIONS = /** @type {const} */ ([
  ["native", "Native", "Measure the cells as given, with no resampling"],
  ["threeD", "3D", "Take the modes and self-overlap of the whole nodule, and add its volume and surface"],
  ["wholeLabels", "Whole labels", "Measure each label whole, not piece by piece"],
]);
const SAMPLE_REMARK =
  "The sample is single sections of LIDC-IDRI nodules, with their radiologists' mean ratings. The margin model was fitted on them, so they are no test of it.";

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(batch: Batch, items: Item[]) => string} */
function status(batch, items) {
  if (batch.surveying > 0) return `Looking through ${counted(batch.surveying, "file")}…`;
  const { done, total, secondsLeft } = batch.progress;
  const failed = items.filter(({ row }) => row.error).length;
  const rows = counted(items.length, "row") + (failed > 0 ? `, ${failed.toLocaleString("en")} failed` : "");
  if (total === 0) return "";
  if (done === total) return `Done: ${counted(total, "input")}, ${rows}.`;
  const share = `${done.toLocaleString("en")} of ${counted(total, "input")}`;
  if (!batch.run) return `Stopped at ${share}: ${rows}.`;
  const left = secondsLeft > 90 ? `${Math.round(secondsLeft / 60)} min` : `${Math.ceil(secondsLeft)} s`;
  return Number.isNaN(secondsLeft) ? `${share}…` : `${share}, about ${left} left.`;
}

/** @returns {import("../router.js").View} */
export function batchView() {
  let timer = 0;
  const batch = new Batch(() => {
    element.ariaBusy = "true";
    timer ||= setTimeout(refresh, batch.run?.done ? REFRESH_MS : 0);
  });
  /** @param {import("../files.js").Upload[]} uploads */
  const add = (uploads) => batch.add(uploads).catch(complain);

  async function addSample() {
    const files = await errands.call("sampleBatch");
    const uploads = files.map(({ path, bytes }) => ({ path, file: new File([/** @type {BlobPart} */ (bytes)], path) }));
    return batch.add(uploads, [SAMPLE_REMARK]);
  }

  /** @type {(use: (subject: import("../../pkg/lobula.js").Named, row: Item["row"]) => void) => (item: Item) => void} */
  const withShape = (use) => (item) => {
    const name = nameOf(item.row);
    batch.sketchOf(item).then(
      (sketch) => use({ name, sketch }, item.row),
      (error) => complain(error, name),
    );
  };
  const results = resultsPanels({
    // The cutoff is left to follow the body, which the user may change there.
    open: withShape((subject, row) => explore(subject, { ...row.settings, cutoff: null })),
    report: withShape((subject, row) => showReport(subject, row.settings, row.notes)),
  });

  /** @param {"csv" | "json"} format */
  async function save(format) {
    const { done, total } = batch.progress;
    const rows = batch.items.map(({ row }) => row);
    const name = `lobula${done < total ? `-${done}-of-${total}` : ""}.${format}`;
    if (format === "json") download(name, JSON.stringify(rows, null, 2), "application/json");
    else download(name, await errands.call("rowsAsCsv", JSON.stringify(rows)), "text/csv");
  }

  function clear() {
    const undo = batch.clear();
    tell(
      "The batch was cleared.",
      button("Undo", () => (undo(), clearMessage())),
    );
  }

  const options = OPTIONS.map(([key, label, title]) => {
    const { element } = checkbox(label, (on) => batch.setOptions({ ...batch.options, [key]: on }).catch(complain));
    return Object.assign(element, { title });
  });
  const [bar, words] = [html("progress", { "aria-label": "Inputs measured" }), html("p", { id: "batch-status" })];
  const toggle = button("Cancel", () =>
    batch.run || batch.surveying ? batch.cancel() : batch.resume().catch(complain),
  );
  const exports = [
    button("Save CSV", () => save("csv").catch(complain), { class: "primary" }),
    button("Save JSON", () => save("json").catch(complain)),
  ];
  const methods = button("Methods", () => showMethods(batch.options).catch(complain));
  const state = html(
    "div",
    { class: "row" },
    toggle,
    bar,
    words,
    html("div", { class: "row end" }, ...exports, methods, button("Clear", clear)),
  );
  const remarks = html("ul", { class: "hint remarks", tabindex: 0, "aria-label": "Remarks" });
  const welcome = html(
    "section",
    { class: "panel welcome" },
    html("h2", {}, "Measure a whole cohort"),
    html("p", {}, "Drop masks, folders or a zip here. Every input gets a row, and nothing leaves this device."),
    html(
      "p",
      {},
      "Or drop a table together with its files. It needs a Mask column, and may have Image and Label, as for PyRadiomics. Its other columns pass through.",
    ),
    button("Try a sample of LIDC nodules", () => addSample().catch(complain), { class: "primary" }),
  );
  const pickers = [
    picker("Add files", add, { id: "batch-files", multiple: true }),
    picker("Add a folder", add, { id: "batch-folder", webkitdirectory: true }),
  ];
  const controls = html(
    "section",
    { class: "panel controls", "aria-label": "Batch" },
    html("div", { class: "row" }, ...pickers, ...options),
    state,
    remarks,
  );
  const element = html("div", { id: "batch" }, controls, welcome, results.element);

  function refresh() {
    timer = 0;
    const { items, progress, lots } = batch;
    const busy = Boolean(batch.run || batch.surveying);
    element.ariaBusy = String(busy);
    welcome.hidden = lots.length > 0;
    results.element.hidden = lots.length === 0;
    state.hidden = !busy && lots.length === 0;
    toggle.hidden = bar.hidden = !busy && progress.done === progress.total;
    toggle.textContent = busy ? "Cancel" : "Resume";
    bar.value = progress.done / (progress.total || 1);
    words.textContent = status(batch, items);
    for (const each of exports) each.disabled = items.length === 0;
    const said = lots.flatMap((lot) => lot.plan.remarks);
    if (said.join("") !== remarks.textContent) fill(remarks, ...said.map((remark) => html("li", {}, remark)));
    remarks.hidden = said.length === 0;
    if (element.hidden) return;
    results.show(items, lots, busy);
    if (!busy && lots.length > 0) speak(words.textContent);
  }
  return { title: "Batch", element, show: refresh, open: add };
}
