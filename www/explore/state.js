// What Explore shows. Values are replaced, never changed in place, so undo can keep the old ones.

/**
 * @typedef {import("../../pkg/lobula.js").Scene} Scene
 * @typedef {import("../../pkg/lobula.js").OwnClass} OwnClass
 * @typedef {Required<import("../../pkg/lobula.js").Options>} Options
 *
 * @typedef {object} Source The file that a shape came from.
 * @property {number} number
 * @property {import("../files.js").Upload[]} uploads
 * @property {{ click?: [number, number], threshold?: number }} picking
 * @property {import("../../pkg/lobula.js").Look} look
 *
 * @typedef {import("../../pkg/lobula.js").Named & { strokes?: import("./strokes.js").Stroke[], source?: Source }} Subject
 */

export const state = {
  subject: /** @type {Subject} */ ({}),
  pinned: /** @type {Subject | null} */ (null),
  options: /** @type {Options} */ ({}),
  noise: 0,
  mode: 7,
  classes: /** @type {OwnClass[]} */ ([]),
  /** A stroke or a drag is under way. */
  editing: false,
  /** The tour has borrowed the view, so what it shows is not the user's work. */
  touring: false,
  scene: /** @type {Scene | null} */ (null),
  pinnedScene: /** @type {Scene | null} */ (null),
  /** Why there is no scene. */
  error: "",
  colouring: /** @type {"motion" | "fluctuation" | "shaved"} */ ("motion"),
  arrows: false,
  tab: /** @type {"result" | "margin" | "classes"} */ ("result"),
};

/** @typedef {typeof state} State */

/** @type {{ keys: (keyof State)[], listener: () => void }[]} */
const watchers = [];

/**
 * Calls `listener` now, and after each change to one of `keys`.
 * @param {(keyof State)[]} keys
 * @param {() => void} listener
 */
export function watch(keys, listener) {
  watchers.push({ keys, listener });
  listener();
}

/** @param {Partial<State>} changes */
export function update(changes) {
  const changed = /** @type {(keyof State)[]} */ (Object.keys(changes)).filter((key) => changes[key] !== state[key]);
  Object.assign(state, changes);
  for (const { keys, listener } of watchers) if (keys.some((key) => changed.includes(key))) listener();
}

/** @param {Partial<Options>} changes */
export const setOptions = (changes) => update({ options: { ...state.options, ...changes } });

const MOST_UNDOS = 100;
/** @type {Record<"undo" | "redo", Pick<State, "subject" | "classes">[]>} */
export const past = { undo: [], redo: [] };
const snapshot = () => ({ subject: state.subject, classes: state.classes });

/**
 * An update that can be undone.
 * @param {Partial<State>} changes
 */
export function edit(changes) {
  past.undo = [...past.undo.slice(1 - MOST_UNDOS), snapshot()];
  past.redo = [];
  update(changes);
}

/** @param {"undo" | "redo"} direction */
export function travel(direction) {
  const target = state.editing ? undefined : past[direction].pop();
  if (!target) return;
  past[direction === "undo" ? "redo" : "undo"].push(snapshot());
  update(target);
}
