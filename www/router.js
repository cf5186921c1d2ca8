// The views, each at its own address.

import { byId, html } from "./dom.js";

/**
 * @typedef {object} View
 * @property {string} title
 * @property {HTMLElement} element
 * @property {(detail: string) => void} [show] Hears what follows the view's name in the address.
 * @property {() => void} [hide]
 * @property {(uploads: import("./files.js").Upload[]) => unknown} [open] Takes dropped or pasted files.
 */

/** @type {Map<string, { view: View, link: HTMLElement }>} */
const views = new Map();
/** @type {View | undefined} */
let current;

function follow() {
  const [name, detail = ""] = location.hash.slice(1).split("/");
  const [first] = views.values();
  const chosen = (views.get(name) ?? first).view;
  if (current !== chosen) current?.hide?.();
  current = chosen;
  for (const { view, link } of views.values()) {
    view.element.hidden = view !== chosen;
    link.ariaCurrent = view === chosen ? "page" : null;
  }
  document.title = `Lobula: ${chosen.title}`;
  chosen.show?.(detail);
}

/** @param {View[]} all The first is the front page. */
export function startRouter(all) {
  for (const view of all) {
    const name = view.title.toLowerCase();
    const link = html("a", { href: `#${name}` }, view.title);
    views.set(name, { view, link });
    byId("views").append(link);
    byId("main").append(view.element);
  }
  addEventListener("hashchange", follow);
  follow();
}

/**
 * Shows a view, and hands it files if there are any.
 * @param {string} name
 * @param {import("./files.js").Upload[]} [uploads]
 */
export function go(name, uploads) {
  if (current !== views.get(name)?.view) {
    history.pushState(null, "", `#${name}`);
    follow();
  }
  return uploads && current?.open?.(uploads);
}

/** @param {import("./files.js").Upload[]} uploads */
export const openInView = (uploads) => (current?.open ? current.open(uploads) : go("explore", uploads));
