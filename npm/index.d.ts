import type { Measures, Options, Row } from "../pkg/lobula.js";

export type { Measures, Options, Row };

/** The rows that `lobula measure --format json` gives for one file. It runs on the calling thread. */
export function measure(file: Blob | Uint8Array | ArrayBuffer, options?: Options): Promise<Row[]>;

/** Loads the core from somewhere other than beside this module. Call it before `measure`, or not at all. */
export function init(wasm?: string | URL | BufferSource | WebAssembly.Module): Promise<void>;
