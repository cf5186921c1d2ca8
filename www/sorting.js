// Sends the files that are given to Explore to the view that suits them.

import { Cancelled } from "./bridge.js";
import { openShape, reader } from "./explore/uploads.js";
import { clearMessage } from "./messages.js";
import { go } from "./router.js";

/** A series nearly always shows in this many files, which spares reading every header twice. Tables count too. */
const SAMPLE = 24;

/** @param {import("./files.js").Upload[]} uploads */
async function destination(uploads) {
  const sample = uploads.filter(({ path }, i) => i < SAMPLE || /\.(csv|tsv|tab|txt)$/i.test(path));
  const first = await reader.latest("destination", sample);
  return first === "scan" || uploads.length <= SAMPLE ? first : reader.latest("destination", uploads);
}

/** @param {import("./files.js").Upload[]} uploads */
export async function openWhereItBelongs(uploads) {
  // Files that cannot be sorted stay in Explore, which says what is wrong with them.
  let view = await destination(uploads).catch((error) => (error instanceof Cancelled ? null : "explore"));
  // Only its values tell a grey volume from a mask. Explore reads it first, so that a mask is read once.
  if (view === "explore") view = await openShape(uploads);
  if (!view) return;
  clearMessage();
  // Its memory may have grown to hold a scan.
  reader.stop();
  return go(view, uploads);
}
