// The npm package, for pages and bundlers.

import start, { measure as measureBytes } from "../pkg/lobula.js";

/** @type {Promise<unknown> | undefined} */
let ready;

/** @type {typeof import("./index.d.ts").init} */
export async function init(wasm) {
  await (ready ??= start(wasm ? { module_or_path: wasm } : undefined));
}

/** @type {typeof import("./index.d.ts").measure} */
export async function measure(file, options) {
  await init();
  const bytes = file instanceof Blob ? await file.arrayBuffer() : file;
  return measureBytes("name" in file ? String(file.name) : "", new Uint8Array(bytes), options);
}
