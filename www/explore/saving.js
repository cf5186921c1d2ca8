// Work that outlives the page: in the browser's storage, in a file and in a link.

import { Bridge, Cancelled, errands } from "../bridge.js";
import { html } from "../dom.js";
import { download } from "../files.js";
import { complain, tell } from "../messages.js";
import { edit, state, update, watch } from "./state.js";

/** @typedef {import("../../pkg/lobula.js").Work} Work */

const KEY = "lobula.work";
const keeper = new Bridge();

/** @returns {Work} */
function work() {
  const { subject, pinned, options, noise, mode, classes } = state;
  /** @param {import("./state.js").Subject} shape */
  const named = ({ name, sketch }) => ({ name, sketch });
  return { shape: named(subject), pinned: pinned && named(pinned), options, noise, mode, classes };
}

/** @param {Work} saved */
const stateOf = ({ shape, options, ...rest }) => ({
  subject: shape,
  options: { ...state.options, ...options },
  ...rest,
});

/**
 * Brings back the last visit's work, and keeps it up to date from now on.
 * @param {Bridge} bridge
 */
export async function restore(bridge) {
  try {
    const stored = localStorage.getItem(KEY);
    if (stored) update(stateOf(await bridge.call("openWork", stored)));
  } catch (error) {
    // What cannot be read may be a newer version's, so it is left as it is.
    const why = error instanceof Error ? error.message : error;
    return complain(
      `${why}. What this browser has stored is untouched, and new work is kept only if you save it to a file`,
    );
  }
  let [watching, warned] = [false, false];
  watch(["subject", "pinned", "options", "noise", "mode", "classes", "editing", "touring"], async () => {
    try {
      if (watching && !state.editing && !state.touring)
        localStorage.setItem(KEY, await keeper.latest("saveWork", work()));
    } catch (error) {
      if (error instanceof Cancelled || warned) return;
      warned = true;
      complain("the browser's storage is full, so this work will not survive a reload: save it to a file");
    }
  });
  watching = true;
  // Another tab's classes are taken up, or this tab's next save would wipe them.
  addEventListener("storage", async ({ key, newValue }) => {
    if (key !== KEY || !newValue) return;
    const { classes } = await errands.call("openWork", newValue).catch(() => state);
    if (JSON.stringify(classes) === JSON.stringify(state.classes)) return;
    watching = false;
    update({ classes });
    watching = true;
  });
}

export async function saveFile() {
  download("work.lobula", await errands.call("saveWork", work()));
}

/** @param {import("../files.js").Upload} upload */
export const isWork = async ({ path, file }) =>
  /\.lobula(\.json|\.txt)?$/i.test(path) || /^\s*\{/.test(await file.slice(0, 16).text());

/** @param {import("../files.js").Upload} upload */
export async function openFile({ path, file }) {
  try {
    edit(stateOf(await errands.call("openWorkFile", file)));
    tell("Opened. Undo brings back the shape and classes that you had.");
  } catch (error) {
    complain(error, path);
  }
}

export async function copyLink() {
  const link = `${location.href.split("#")[0]}#explore/${await errands.call("saveLink", work())}`;
  const field = html("input", { type: "text", readonly: true, value: link, "aria-label": "Link", id: "link" });
  const copied = await navigator.clipboard?.writeText(link).then(
    () => true,
    () => false,
  );
  tell(`${copied ? "Copied" : "Copy this link"}. It holds the outline and settings; no picture, scan or name.`, field);
  field.select();
}

/** @param {string} link */
export async function openLink(link) {
  // Taken out of the address, or a reload would undo what is drawn next.
  history.replaceState(null, "", "#explore");
  try {
    edit({ ...stateOf(await errands.call("openLink", link)), classes: state.classes });
  } catch (error) {
    complain(error);
  }
}
