// Runs the core's functions off the main thread. bridge.js is the other end.

import * as core from "../pkg/lobula.js";

/** @type {Promise<unknown>} */
let ready;
/** @type {boolean | undefined} */
let readsFiles;

function canReadFiles() {
  try {
    return new FileReaderSync().readAsText(new Blob(["yes"])) === "yes";
  } catch {
    return false;
  }
}

/** @param {import("./bridge.js").Reply} reply */
const send = (reply) => postMessage(reply);

/** @param {MessageEvent<WebAssembly.Module | import("./bridge.js").Call>} event */
onmessage = async ({ data }) => {
  if (!("name" in data)) {
    ready = core.default({ module_or_path: data });
    return;
  }
  if (data.hasFiles && !(readsFiles ??= canReadFiles())) return send({ kind: "needs bytes" });
  if (data.wakes) send({ kind: "started" });
  try {
    await ready;
    /** @param {unknown[]} values */
    const report = (...values) => send({ kind: "progress", values });
    const args = data.args.map((value, index) => (index === data.reporter ? report : value));
    send({ kind: "done", value: /** @type {Function} */ (core[data.name])(...args) });
  } catch (error) {
    // The core's own errors are plain ones. After anything else its memory cannot be trusted.
    const orderly = error instanceof Error && error.name === "Error";
    send(
      orderly
        ? { kind: "failed", message: error.message, cause: error.cause }
        : { kind: "died", message: String(error) },
    );
  }
};
