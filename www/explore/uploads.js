// From a user's file to the shape on show.

import { Bridge } from "../bridge.js";
import { clearMessage, complain } from "../messages.js";
import { edit, state, update } from "./state.js";

/** @typedef {import("./state.js").Source} Source */

export const reader = new Bridge();
let count = 0;

/**
 * Reads a file; `number` lets the worker keep it decoded for the next look.
 * @param {import("../files.js").Upload[]} uploads
 * @param {Source["picking"]} [picking]
 * @returns {Promise<Source>}
 */
export async function read(uploads, picking = {}, number = ++count) {
  const look = await reader.latest("look", number, uploads, { wholeLabels: state.options.wholeLabels, ...picking });
  return { number, uploads, picking, look };
}

/**
 * @param {Source} source
 * @returns {import("./state.js").Subject}
 */
export const subjectOf = (source, nodule = 0) => ({
  name: source.uploads[0].path,
  sketch: source.look.nodules[nodule],
  source,
});

/**
 * @param {import("../files.js").Upload[]} uploads
 * @returns {Promise<"scan" | null>} The view to take the files to, if they are not for this one.
 */
export async function openShape(uploads) {
  try {
    edit({ subject: subjectOf(await read(uploads)) });
    clearMessage();
  } catch (error) {
    if (error instanceof Error && error.cause === "scan") return "scan";
    complain(error, uploads[0].path);
  }
  return null;
}

/**
 * Outlines the picture on show again, from another click or threshold.
 * @param {Source["picking"]} changes
 */
export async function pick(changes) {
  const { source } = state.subject;
  if (!source) return;
  try {
    const subject = subjectOf(await read(source.uploads, { ...source.picking, ...changes }, source.number));
    if (state.subject.source?.number !== source.number) return;
    (changes.click ? edit : update)({ subject });
    clearMessage();
  } catch (error) {
    complain(error);
  }
}
