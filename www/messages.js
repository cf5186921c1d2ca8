// What the page says to the user, seen or spoken.

import { Cancelled } from "./bridge.js";
import { button, byId, fill, html } from "./dom.js";

let fading = 0;
let speaking = 0;

export function clearMessage() {
  clearTimeout(fading);
  fill(byId("message"));
}

/**
 * @param {string} kind
 * @param {string} text
 * @param {Node} [action]
 */
function show(kind, text, action) {
  clearMessage();
  fill(byId("message"), html("div", { class: kind }, html("p", {}, text), action, button("Close", clearMessage)));
}

/**
 * News, which fades unless it offers an action.
 * @param {string} text
 * @param {Node} [action]
 */
export function tell(text, action) {
  show("news", text, action);
  if (!action) fading = setTimeout(clearMessage, 5000);
}

/**
 * The core's messages are clauses; this makes one a sentence.
 * @param {unknown} error
 */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

/**
 * Shows an error until it is closed. A cancelled job is none.
 * @param {unknown} error
 * @param {string} [subject] Such as a file's name.
 */
export function complain(error, subject) {
  if (!(error instanceof Cancelled)) show("error", (subject ? `${subject}: ` : "") + sentence(error));
}

/**
 * For a screen reader, once results have stopped changing.
 * @param {string} text
 */
export function speak(text) {
  clearTimeout(speaking);
  speaking = setTimeout(() => (byId("spoken").textContent = text), 600);
}
