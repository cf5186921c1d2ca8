// Sends the files that are given to Explore to the view that suits them.

import { Bridge, Cancelled, errands } from "./bridge.js";
import { byId } from "./dom.js";
import { openShape, reader } from "./explore/uploads.js";
import { go } from "./router.js";

/** A series nearly always shows in this many files, which spares reading every header twice. */
const SAMPLE = 24;
const GREY_SCAN = ": This is a grey scan, not a mask";
const sorter = new Bridge();

/** @param {import("./files.js").Upload[]} uploads */
async function destination(uploads) {
  // One file is judged by its header, in a worker that is running already.
  if (uploads.length === 1 && !/\.zip$/i.test(uploads[0].path)) return errands.call("destination", uploads);
  const first = await sorter.latest("destination", uploads.slice(0, SAMPLE));
  const view = first === "scan" || uploads.length <= SAMPLE ? first : await sorter.latest("destination", uploads);
  sorter.stop();
  return view;
}

/** @param {import("./files.js").Upload[]} uploads */
export async function openWhereItBelongs(uploads) {
  // Files that cannot be sorted stay in Explore, which says what is wrong with them.
  const view = await destination(uploads).catch((error) => (error instanceof Cancelled ? null : "explore"));
  if (!view) return;
  if (view !== "explore" && document.querySelector(`nav [href="#${view}"]`)) return go(view, uploads);
  await openShape(uploads);
  // Only its values tell a grey volume from a mask. Explore reads it first, so that a mask is read once.
  if (!byId("message").textContent?.includes(GREY_SCAN)) return;
  reader.stop();
  return go("scan", uploads);
}
