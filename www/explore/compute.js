// Keeps the scenes in step with the shapes and settings.

import { Bridge, Cancelled } from "../bridge.js";
import { sentence } from "../messages.js";
import { state, update, watch } from "./state.js";

export const live = new Bridge();
const beside = new Bridge();

/**
 * @param {import("./state.js").Subject} subject
 * @returns {import("../../pkg/lobula.js").Request}
 */
export function request({ sketch, source }, noise = state.noise) {
  const { options } = state;
  return { sketch, options, noise, grey: options.blurGrey ? source?.look.backdrop?.crop : undefined };
}

/** @param {HTMLElement} view It is marked busy while what it shows is out of date. */
export function startComputing(view) {
  let newest = 0;
  /** Why the newest shape has no result. */
  let failure = "";
  // A stroke passes through shapes too small to measure; only where it ends counts.
  const showFailure = () => void (failure && !state.editing && update({ scene: null, error: failure }));
  const refresh = async () => {
    const number = ++newest;
    failure = "";
    view.ariaBusy = "true";
    try {
      update({ scene: await live.latest("explore", request(state.subject)), error: "" });
    } catch (error) {
      if (number === newest && !(error instanceof Cancelled)) failure = sentence(error);
      showFailure();
    }
    if (number === newest) view.ariaBusy = "false";
  };
  watch(["subject", "options", "noise"], refresh);
  watch(["editing"], showFailure);
  watch(["pinned", "options"], async () => {
    const { pinned } = state;
    const pinnedScene = pinned && (await beside.latest("explore", request(pinned, 0)).catch(() => null));
    if (pinned === state.pinned) update({ pinnedScene });
  });
}
