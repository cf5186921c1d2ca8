// Starts the page.

import { aboutButton, themeButton } from "./about.js";
import { batchView } from "./batch/view.js";
import { errands } from "./bridge.js";
import { byId, contextOf, html } from "./dom.js";
import { experimentsView } from "./experiments/view.js";
import { exploreView } from "./explore/view.js";
import { acceptFiles } from "./files.js";
import { lectureButton } from "./lecture.js";
import { complain } from "./messages.js";
import { keepForOffline } from "./offline.js";
import { openInView, startRouter } from "./router.js";
import { scanView } from "./scan/view.js";

/**
 * The same rows as `lobula measure --format json`.
 * @param {Blob & { name?: string }} file
 * @param {import("../pkg/lobula.js").Options} [options]
 */
async function measure(file, options) {
  return errands.call("measure", file.name ?? "", new Uint8Array(await file.arrayBuffer()), options);
}

/** A browser optimises WebAssembly only once it has run. This has that happen before anyone waits on it. */
async function warmUp() {
  const canvas = html("canvas", { width: 48, height: 48 });
  contextOf(canvas).fill(new Path2D("M4 9L40 3L45 30L25 24L14 44Z"));
  const picture = await new Promise((resolve) => canvas.toBlob(resolve));
  for (let run = 0; run < 8; run++) await measure(picture, { native: run === 0 });
}

async function start() {
  const hosted = !document.getElementById("core");
  Object.assign(window, { lobula: { measure } });
  startRouter([await exploreView(), experimentsView(), scanView(), batchView()]);
  byId("actions").append(lectureButton(), aboutButton(hosted), themeButton());
  acceptFiles(document.documentElement, openInView);
  warmUp().catch(() => {});
  // Private windows and plain http allow no service worker; the page works without one.
  if (hosted) keepForOffline().catch(() => {});
}

if (byId("main").className !== "too-old") start().catch((error) => complain(error, "Lobula could not start"));
