// The npm package in Node, whose fetch cannot read the core from the disk.

import { readFile } from "node:fs/promises";
import { init } from "./index.js";

await init(await readFile(new URL("../pkg/lobula_bg.wasm", import.meta.url)));

export * from "./index.js";
