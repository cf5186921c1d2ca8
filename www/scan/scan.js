// An open scan: its voxels in a worker of their own, and the files to read them from again.

import { Cancelled, Died } from "../bridge.js";
import { tell } from "../messages.js";

/**
 * @typedef {import("../../pkg/lobula.js").Entry} Entry
 * @typedef {import("../../pkg/lobula.js").Contents & { uploads: import("../files.js").Upload[] }} Folder
 * @typedef {{ folder: Folder, entry: Entry } | null} Origin The simulated scan has none.
 */

/**
 * @param {import("../bridge.js").Bridge} bridge
 * @param {Origin} origin
 * @param {(share: number) => void} progress
 */
export const load = (bridge, origin, progress = () => {}) =>
  origin ? bridge.call("openScan", origin.folder.uploads, origin.entry, progress) : bridge.call("openSimulatedScan");

/** @param {Entry} entry */
export const describe = ({ description, slices }) =>
  slices > 0 ? `${description}, ${slices} slice${slices === 1 ? "" : "s"}` : description;

export class Scan {
  #bridge;
  #closed = false;

  /**
   * @param {import("../bridge.js").Bridge} bridge It holds the scan already.
   * @param {Origin} origin
   * @param {import("../../pkg/lobula.js").ScanFacts} facts
   */
  constructor(bridge, origin, facts) {
    this.#bridge = bridge;
    this.origin = origin;
    this.facts = facts;
  }

  /** @param {number} slice */
  slice(slice) {
    return this.#ask(() => this.#bridge.call("scanSlice", slice));
  }

  /** @param {[number, number, number]} voxel */
  outline(voxel) {
    return this.#ask(() => this.#bridge.call("outlineAt", ...voxel));
  }

  close() {
    this.#closed = true;
    this.#bridge.stop();
  }

  /**
   * A worker that replaces a dead one answers `undefined`, and is given the files again.
   * @template Answer
   * @param {() => Promise<Answer | undefined>} question
   */
  async #ask(question) {
    if (this.#closed) throw new Cancelled();
    let answer = await question().catch((error) => (error instanceof Died ? undefined : Promise.reject(error)));
    if (!answer) {
      tell("The browser dropped the scan from memory, so it is being read again. The nodules are kept.");
      answer = await load(this.#bridge, this.origin).then(question);
    }
    if (!answer) throw new Error("the scan was lost, perhaps for lack of memory. Its nodules can still be saved");
    return answer;
  }
}
