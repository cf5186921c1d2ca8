// Outlining, correcting, undoing and saving the scan's nodules.

import { Bridge } from "../bridge.js";
import { download } from "../files.js";
import { clearMessage, complain, tell } from "../messages.js";
import { SERIES } from "../palette.js";
import { state, update } from "./state.js";

/**
 * @typedef {import("./state.js").Region} Region
 * @typedef {Pick<import("./state.js").State, "nodules" | "chosen">} Step
 */

const MOST_UNDOS = 100;
const COLOURS = [1, 0, 2, 3, 5].map((index) => SERIES[index]);
/** Apart from the scan's worker, so that scrolling never waits for it. */
const helper = new Bridge();

/** @type {Record<"undo" | "redo", (Step & { slice: number })[]>} Each with the slice where the change can be seen. */
export const past = { undo: [], redo: [] };
/** @type {WeakSet<Region>} Those that some file holds as they are. */
export const onDisk = new WeakSet();
export const unsaved = () => state.nodules.filter((nodule) => !onDisk.has(nodule)).length;

/** @param {number} index */
export const colourOf = (index) => COLOURS[index % COLOURS.length];

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Each change starts from the result of the last, however quickly they come.
 * @param {(scan: import("./scan.js").Scan) => unknown} change
 */
function inTurn(change) {
  const { scan } = state;
  return (queue = queue.then(() => scan && scan === state.scan && change(scan)).catch((error) => complain(error)));
}

/** @param {Step} step */
export function edit(step, slice = state.slice) {
  past.undo = [...past.undo.slice(1 - MOST_UNDOS), { nodules: state.nodules, chosen: state.chosen, slice }];
  past.redo = [];
  update(step);
}

/** @param {"undo" | "redo"} direction */
export const travel = (direction) =>
  inTurn(() => {
    const step = past[direction].pop();
    if (!step) return;
    past[direction === "undo" ? "redo" : "undo"].push({ ...step, nodules: state.nodules, chosen: state.chosen });
    update(step);
  });

/**
 * @param {Region} region
 * @param {number[]} voxel
 */
export function holds({ corner, size, cells }, voxel) {
  const [x, y, z] = [voxel[0] - corner[0], voxel[1] - corner[1], voxel[2] - corner[2]];
  return x >= 0 && x < size[0] && y >= 0 && y < size[1] && cells[(z * size[1] + y) * size[0] + x] === 1;
}

/**
 * Chooses the nodule at a voxel, and outlines it first if it is new.
 * @param {[number, number, number]} voxel
 */
export const outlineAt = (voxel) =>
  inTurn(async (scan) => {
    const known = state.nodules.find((nodule) => holds(nodule, voxel));
    if (known) return update({ chosen: known });
    const chosen = await scan.outline(voxel);
    clearMessage();
    edit({ nodules: [...state.nodules, chosen], chosen }, voxel[2]);
  });

/** @param {import("../../pkg/lobula.js").BrushStroke} stroke */
export const paint = (stroke) =>
  inTurn(async (scan) => {
    const before = state.chosen ?? undefined;
    if (!before && stroke.erase) return tell("Choose a nodule to erase from.");
    const chosen = await helper.call("paintRegion", scan.facts.placement, before, stroke);
    if (scan !== state.scan || (!before && !chosen)) return;
    const nodules = before
      ? state.nodules.map((each) => (each === before ? chosen : each))
      : [...state.nodules, chosen];
    edit({ nodules: nodules.filter((nodule) => nodule !== null), chosen }, stroke.slice);
  }).then(() => state.stroke === stroke && update({ stroke: null }));

export const removeChosen = () =>
  inTurn(() => {
    const nodules = state.nodules.filter((nodule) => nodule !== state.chosen);
    if (state.chosen) edit({ nodules, chosen: nodules.at(-1) ?? null });
  });

/**
 * Chooses a nodule, and brings it into view.
 * @param {Region} chosen
 */
export function visit(chosen) {
  const { corner, size, cells } = chosen;
  const area = size[0] * size[1];
  const areas = Array.from({ length: size[2] }, (_, z) =>
    cells.subarray(z * area, (z + 1) * area).reduce((sum, cell) => sum + cell, 0),
  );
  update({ chosen, slice: corner[2] + areas.indexOf(Math.max(...areas)) });
  if (state.zoom > 1) update({ centre: [corner[0] + size[0] / 2, corner[1] + size[1] / 2] });
}

/** The name says nothing of the scan, since a folder is often named after its patient. */
export const save = () =>
  inTurn(async (scan) => {
    const { nodules } = state;
    const writer = new Bridge();
    const files = await writer.call("saveRegions", scan.facts.placement, nodules).finally(() => writer.stop());
    const stem = scan.origin ? "nodules" : "simulated-nodules";
    files.forEach((bytes, i) => download(`${stem}${i > 0 ? `-${i + 1}` : ""}.nii.gz`, bytes));
    if (files.length > 1) tell(`One mask file cannot hold outlines that overlap, so ${files.length} were saved.`);
    nodules.forEach((nodule) => onDisk.add(nodule));
    update({ nodules: [...state.nodules] });
  });
