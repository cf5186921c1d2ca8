// Starts the page.

import { aboutButton, themeButton } from "./about.js";
import { batchView } from "./batch/view.js";
import { errands } from "./bridge.js";
import { byId } from "./dom.js";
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

async function start() {
  const hosted = !document.getElementById("core");
  Object.assign(window, { lobula: { measure } });
  startRouter([await exploreView(), experimentsView(), scanView(), batchView()]);
  byId("actions").append(lectureButton(), aboutButton(hosted), themeButton());
  acceptFiles(document.documentElement, openInView);
  // Private windows and plain http allow no service worker; the page works without one.
  if (hosted) keepForOffline().catch(() => {});
}

if (byId("main").className !== "too-old") start().catch((error) => complain(error, "Lobula could not start"));
