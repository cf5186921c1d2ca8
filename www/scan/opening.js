// From files to an open scan, or to nodules on it. Nothing on show changes until an opening has succeeded.

import { Bridge, Cancelled } from "../bridge.js";
import { button, fill, html } from "../dom.js";
import { clearMessage, complain, sentence, tell } from "../messages.js";
import { go } from "../router.js";
import { edit, onDisk, past, save, unsaved, visit } from "./nodules.js";
import { Scan, describe, load } from "./scan.js";
import { WINDOWS, state, update } from "./state.js";

/**
 * @typedef {import("./scan.js").Entry} Entry
 * @typedef {import("./scan.js").Folder} Folder
 */

export const dialog = html("dialog", { class: "panel", id: "scan-dialog", "aria-labelledby": "scan-question" });
/** Ends the opening that is under way. */
let cancel = () => {};
dialog.addEventListener("cancel", () => cancel());

/**
 * @param {string} title
 * @param {Node[]} content
 */
function present(title, ...content) {
  const stop = button("Cancel", () => cancel());
  fill(dialog, html("h2", { id: "scan-question" }, title), ...content, stop);
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("button")?.focus();
}

/** @param {string} title */
function progressBar(title) {
  const bar = html("progress", { "aria-labelledby": "scan-question" });
  present(title, bar);
  return (/** @type {number} */ share) => void (bar.value = share);
}

/** One opening, with a worker of its own. */
class Opening {
  bridge = new Bridge();
  /** The worker now belongs to the scan on show. */
  kept = false;
  /** @type {(error: Error) => void} */
  dismiss = () => {};

  /**
   * @param {string} question
   * @param {import("../dom.js").Child[]} answers
   * @returns {Promise<number>}
   */
  ask(question, answers) {
    return new Promise((resolve, reject) => {
      this.dismiss = reject;
      present(question, html("div", { class: "answers" }, ...answers.map((each, i) => button(each, () => resolve(i)))));
    });
  }
}

/**
 * @param {(opening: Opening) => Promise<unknown>} steps
 * @param {string} [subject] What an error is about.
 */
async function attempt(steps, subject) {
  cancel();
  const opening = new Opening();
  const end = (cancel = () => {
    cancel = () => {};
    if (!opening.kept) opening.bridge.stop();
    opening.dismiss(new Cancelled());
    dialog.close();
  });
  clearMessage();
  await steps(opening).catch((error) => complain(error, subject));
  if (cancel === end) end();
}

/**
 * @param {Opening} opening
 * @param {import("./scan.js").Origin} origin
 */
async function replaceScan(opening, origin) {
  while (unsaved() > 0) {
    const question = unsaved() === 1 ? "One outline is not saved" : `${unsaved()} outlines are not saved`;
    const mine = cancel;
    if ((await opening.ask(question, ["Save masks and open", "Discard and open"])) === 1) break;
    await save();
    if (cancel !== mine) return;
  }
  const facts = await load(opening.bridge, origin, progressBar(origin ? "Reading the scan" : "Simulating a scan"));
  const [width, height, depth] = facts.size;
  opening.kept = true;
  state.scan?.close();
  Object.assign(past, { undo: [], redo: [] });
  update({ scan: null, shown: null, nodules: [], chosen: null, stroke: null, cursor: null, tool: "outline" });
  update({ slice: facts.seeds.at(-1)?.[2] ?? depth >> 1, window: WINDOWS.lung });
  update({ zoom: 1, centre: [(width - 1) / 2, (height - 1) / 2], scan: new Scan(opening.bridge, origin, facts) });
  dialog.close();
  document.getElementById("slice")?.focus({ preventScroll: true });
}

/**
 * @param {Opening} opening
 * @param {Folder} folder
 * @param {Entry[]} scans
 */
async function chooseScan(opening, folder, scans) {
  const sorted = [...scans].sort((a, b) => b.slices - a.slices);
  const labels = sorted.map((scan) => html("span", {}, describe(scan), html("small", { class: "hint" }, scan.name)));
  const entry = sorted[sorted.length > 1 ? await opening.ask("Choose a series", labels) : 0];
  await replaceScan(opening, { folder, entry });
}

/**
 * @param {Opening} opening
 * @param {Folder} folder
 * @param {Entry[]} masks
 */
async function addMasks({ bridge }, { uploads }, masks) {
  const { scan } = state;
  if (!scan) return;
  const [added, notes] = [/** @type {import("./state.js").Region[]} */ ([]), new Set()];
  for (const mask of masks) {
    try {
      const overlay = await bridge.call(
        "openRegions",
        scan.facts.placement,
        uploads,
        mask,
        progressBar("Reading masks"),
      );
      added.push(...overlay.regions);
      overlay.notes.forEach((note) => notes.add(note));
    } catch (error) {
      if (error instanceof Cancelled) throw error;
      notes.add(`${mask.name}: ${sentence(error)}`);
    }
  }
  if (added.length === 0) return complain([...notes].join(" "));
  added.forEach((region) => onDisk.add(region));
  edit({ nodules: [...state.nodules, ...added], chosen: added[0] });
  visit(added[0]);
  if (notes.size > 0) tell([...notes].join(" "), html("span"));
}

/** @param {import("../files.js").Upload[]} uploads */
export const openFiles = (uploads) =>
  attempt(async (opening) => {
    const folder = {
      ...(await opening.bridge.call("scanContents", uploads, progressBar("Listing the files"))),
      uploads,
    };
    // A scout or a dose report beside one real series is no reason to ask.
    const stacks = folder.scans.filter((scan) => scan.slices !== 1);
    if (folder.scans.length > 0) await chooseScan(opening, folder, stacks.length === 1 ? stacks : folder.scans);
    else if (state.scan && folder.masks.length > 0) await addMasks(opening, folder, folder.masks);
    else if (folder.masks.length + folder.pictures > 0) return void go("explore", uploads);
    const [first, ...others] = folder.failures;
    if (first) complain(first[1], first[0] + (others.length > 0 ? ` (and ${others.length} more)` : ""));
  }, uploads[0].path.split("/")[0]);

export const openSimulated = () => attempt((opening) => replaceScan(opening, null));

/** @param {Folder} folder */
export const changeSeries = (folder) => attempt((opening) => chooseScan(opening, folder, folder.scans));

/**
 * @param {Folder} folder
 * @param {Entry} mask
 */
export const showMask = (folder, mask) => attempt((opening) => addMasks(opening, folder, [mask]));
