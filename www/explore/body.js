// A scene's pseudoatoms, with the motion and colours to draw them in.

import { BLUE, ORANGE, channels } from "../palette.js";

/**
 * @typedef {import("./state.js").Scene} Scene
 * @typedef {object} Pose
 * @property {Float32Array} atoms
 * @property {Float32Array} motion At the far end of a swing.
 * @property {Int32Array} colours
 * @property {number} reach From the centre to the furthest pseudoatom.
 * @property {number} ball A pseudoatom's radius.
 */

/** The furthest that a pseudoatom swings, as a share of the reach. */
export const SWING = 0.17;
const [STILL, ACROSS, ALONG] = ["#d5dae0", BLUE, ORANGE].map(channels);
/** From still to restless, rising in lightness. */
export const HEAT = ["#35508f", "#9a9a8f", "#ffe14d"];
const [COLD, MILD, HOT] = HEAT.map(channels);

/**
 * `from`, moved towards two other colours by the given shares, and packed.
 * @param {number[]} from
 * @param {number[]} first
 * @param {number} firstShare
 */
function mix(from, first, firstShare, second = from, secondShare = 0) {
  let packed = 0;
  for (let i = 0; i < 3; i++)
    packed |= (from[i] + (first[i] - from[i]) * firstShare + (second[i] - from[i]) * secondShare) << (8 * i);
  return packed;
}

/** @param {Float32Array} triples */
export function longest(triples) {
  let most = 0;
  for (let i = 0; i < triples.length; i += 3)
    most = Math.max(most, triples[i] ** 2 + triples[i + 1] ** 2 + triples[i + 2] ** 2);
  return Math.sqrt(most);
}

/**
 * Orange for motion in the plane and blue for motion out of it, as strong as the motion is.
 * @param {Float32Array} motion
 * @param {number} full The length that gets the full colour.
 */
export function motionColours(motion, full) {
  const colours = new Int32Array(motion.length / 3);
  for (let i = 0; i < colours.length; i++) {
    const along = motion[3 * i] ** 2 + motion[3 * i + 1] ** 2;
    const total = along + motion[3 * i + 2] ** 2 + 1e-30;
    const strength = Math.min(1, Math.sqrt(total) / full);
    colours[i] = mix(STILL, ALONG, (strength * along) / total, ACROSS, strength * (1 - along / total));
  }
  return colours;
}

/**
 * @param {Float32Array} atoms
 * @param {Float32Array} mode
 * @param {number} ball
 * @returns {Pose}
 */
export function modePose(atoms, mode, ball = 0.66) {
  const reach = longest(atoms);
  const gain = (SWING * reach) / longest(mode);
  const motion = new Float32Array(mode.length);
  for (let i = 0; i < mode.length; i++) motion[i] = gain * mode[i];
  return { atoms, motion, colours: motionColours(motion, 0.45 * SWING * reach), reach, ball };
}

/**
 * @param {Scene} scene
 * @param {number} mode
 */
export const modeOf = ({ modes }, mode) => modes.find((each) => each.number === mode) ?? modes[modes.length - 1];

/**
 * @param {Scene} scene
 * @param {number} mode
 * @param {import("./state.js").State["colouring"]} colouring
 */
export function scenePose(scene, mode, colouring) {
  const pose = modePose(scene.atoms, modeOf(scene, mode).motion, scene.solid ? 0.85 : 0.66);
  if (colouring === "shaved") pose.colours = Int32Array.from(scene.shaved, (gone) => mix(STILL, ALONG, gone));
  if (colouring === "fluctuation") {
    const [least, most] = [Math.min, Math.max].map((end) => Math.sqrt(scene.fluctuations.reduce((a, b) => end(a, b))));
    pose.colours = Int32Array.from(scene.fluctuations, (square) => {
      const heat = (2 * (Math.sqrt(square) - least)) / (most - least || 1);
      return heat < 1 ? mix(COLD, MILD, heat) : mix(MILD, HOT, heat - 1);
    });
  }
  return pose;
}

/**
 * The ringing after one pseudoatom is pulled and let go: a fading sum of the modes.
 * @param {Scene} scene
 * @param {number} atom
 * @param {number[]} pull A direction.
 * @returns {(cycles: number) => Pose} For a time, in periods of the slowest mode.
 */
export function pluck({ atoms, modes, solid }, atom, pull) {
  const weights = modes.map(
    ({ motion, eigenvalue }) => pull.reduce((sum, force, i) => sum + force * motion[3 * atom + i], 0) / eigenvalue,
  );
  /** @param {number} cycles */
  const sum = (cycles) => {
    const total = new Float32Array(atoms.length);
    modes.forEach(({ motion, frequency }, index) => {
      const turns = (cycles * frequency) / modes[0].frequency;
      const weight = weights[index] * Math.cos(2 * Math.PI * turns) * Math.exp(-0.25 * cycles - 0.06 * turns);
      for (let i = 0; i < total.length; i++) total[i] += weight * motion[i];
    });
    return total;
  };
  const reach = longest(atoms);
  const gain = (1.5 * SWING * reach) / longest(sum(0));
  weights.forEach((weight, index) => (weights[index] = gain * weight));
  return (cycles) => {
    const motion = sum(cycles);
    return { atoms, motion, colours: motionColours(motion, 0.45 * SWING * reach), reach, ball: solid ? 0.85 : 0.66 };
  };
}
