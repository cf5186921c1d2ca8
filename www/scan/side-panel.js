// What is open, and its nodules.

import { button, fill, html } from "../dom.js";
import { key } from "../explore/motion-panel.js";
import { picker } from "../files.js";
import { colourOf, outlineAt, removeChosen, save, unsaved, visit } from "./nodules.js";
import { changeSeries, openFiles, openSimulated, showMask } from "./opening.js";
import { describe } from "./scan.js";
import { state, update, watch } from "./state.js";

const HELP = [
  ["Scroll", "Wheel, ↑ ↓, or drag a finger"],
  ["Zoom", "Ctrl and wheel, + −, or pinch"],
  ["Pan", "Drag; with a brush, Shift and drag"],
  ["Window", "Right drag, or 1 and 2"],
  ["Aim", "Shift and arrows, then Enter"],
  ["Tools", "O, B, E; [ ] for size"],
];

/** @param {string} id */
export const openers = (id) =>
  html(
    "div",
    { class: "row" },
    picker("Open folder…", openFiles, { id: `${id}-folder`, webkitdirectory: true }),
    picker("Open files…", openFiles, { id: `${id}-files`, multiple: true }),
    button("Try a simulated scan", openSimulated),
  );

/** @param {import("./scan.js").Scan} scan */
function about({ origin, facts }) {
  const spacing = facts.spacing.map((step) => Number(step.toPrecision(3))).join(" × ");
  const grid = facts.placement.unit === "mm" ? `voxels of ${spacing} mm` : "with no spacing or orientation";
  const lines = [
    origin?.entry.name ?? "Made up by a program. It shows no patient.",
    `${facts.size.join(" × ")} ${grid}`,
  ];
  /** @param {[number, number, number]} seed */
  const show = (seed) => (update({ slice: seed[2] }), outlineAt(seed));
  return [
    html("h2", { id: "scan-name" }, origin ? describe(origin.entry) : "Simulated scan"),
    ...[...lines, ...facts.notes].map((line) => html("p", { class: "hint" }, line)),
    origin && origin.folder.scans.length > 1 && button("Other series…", () => changeSeries(origin.folder)),
    !origin && button("Outline its three nodules", () => facts.seeds.forEach(show)),
  ];
}

/** @param {import("./scan.js").Folder} folder */
const masksBeside = (folder) => [
  html("h3", {}, "Masks in the folder"),
  ...folder.masks.map((mask) =>
    button(`Show ${mask.name.split("/").at(-1)}`, () => showMask(folder, mask), { title: mask.description }),
  ),
];

function noduleList() {
  const list = html("div", { id: "nodules", class: "stack" });
  const status = html("span", { class: "hint end", id: "unsaved" });
  const byHand = button("Draw new", () => update({ chosen: null, tool: "brush" }));
  const [remove, saver] = [button("Remove", removeChosen), button("Save masks", save)];
  watch(["nodules", "chosen"], () => {
    const { nodules, chosen } = state;
    // The buttons are kept, so that the one with the focus stays.
    while (list.children.length > nodules.length) list.lastChild?.remove();
    for (let i = list.children.length; i < nodules.length; i++)
      list.append(button(key([colourOf(i), `Nodule ${i + 1}`]), () => visit(state.nodules[i])));
    nodules.forEach((nodule, i) => (list.children[i].ariaPressed = String(nodule === chosen)));
    status.textContent = nodules.length === 0 ? "none yet" : unsaved() > 0 ? `${unsaved()} not saved` : "saved";
    [remove.disabled, saver.disabled] = [!chosen, nodules.length === 0];
  });
  const heading = html("div", { class: "row" }, html("h3", {}, "Nodules"), status);
  return html("div", { class: "stack" }, heading, list, html("div", { class: "row" }, byHand, remove, saver));
}

export function sidePanel() {
  const [facts, masks] = [html("div", { class: "stack" }), html("div", { class: "stack" })];
  watch(["scan"], () => {
    const folder = state.scan?.origin?.folder;
    fill(facts, ...(state.scan ? about(state.scan) : []));
    fill(masks, ...(folder?.masks.length ? masksBeside(folder) : [])).hidden = !folder?.masks.length;
  });
  const help = HELP.flatMap(([name, how]) => [html("dt", {}, name), html("dd", {}, how)]);
  return html(
    "section",
    { class: "panel side", "aria-label": "Scan and nodules" },
    facts,
    noduleList(),
    masks,
    openers("another"),
    html("dl", { class: "hint help" }, ...help),
  );
}
