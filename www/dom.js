// Small builders for elements. Text always goes in as text.

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | undefined>} Attributes
 */

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's content, leaving out the children that are absent.
 * @template {Element} Made
 * @param {Made} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export const contextOf = (canvas, settings) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", settings));

/**
 * @param {Child} content
 * @param {() => unknown} onClick
 * @param {Attributes} [attributes]
 */
export function button(content, onClick, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, content);
  element.addEventListener("click", () => onClick());
  return element;
}

/**
 * Buttons of which one is pressed.
 * @template {string} Value
 * @param {string} label
 * @param {Record<Value, string>} names
 * @param {(value: Value) => void} onChoose
 */
export function choice(label, names, onChoose) {
  const values = /** @type {Value[]} */ (Object.keys(names));
  /** @type {HTMLButtonElement[]} */
  const buttons = values.map((value) => button(names[value], () => (set(value), onChoose(value))));
  /** @param {Value} chosen */
  const set = (chosen) => buttons.forEach((each, i) => (each.ariaPressed = String(values[i] === chosen)));
  set(values[0]);
  return { element: html("div", { class: "choice", role: "group", "aria-label": label }, ...buttons), set };
}

/**
 * @param {string} label
 * @param {(on: boolean) => void} onChange
 */
export function checkbox(label, onChange) {
  const input = html("input", { type: "checkbox" });
  input.addEventListener("change", () => onChange(input.checked));
  return { element: html("label", { class: "checkbox" }, input, label), input };
}

/**
 * @param {string} label
 * @param {{ min: number, max: number, step: number | "any" }} range
 * @param {(value: number) => void} onInput
 * @param {(value: number) => string} [format]
 */
export function slider(label, range, onInput, format = String) {
  const input = html("input", { type: "range", ...range });
  const shown = html("span", { "aria-hidden": "true" });
  /** @param {number} value */
  const set = (value) => {
    input.value = String(value);
    shown.textContent = format(value);
  };
  input.addEventListener("input", () => (set(input.valueAsNumber), onInput(input.valueAsNumber)));
  return { element: html("label", { class: "slider" }, label, input, shown), input, set };
}

/**
 * A button that drops a panel down. The panel closes on Escape, on a click outside, and after a command.
 * @param {string} label
 * @param {Child[]} children
 */
export function menu(label, ...children) {
  const summary = html("summary", {}, label);
  const element = html("details", { class: "menu" }, summary, html("div", { class: "panel" }, ...children));
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && (!element.contains(target) || target.closest("button, a"))) element.open = false;
  });
  element.addEventListener("keydown", (event) => event.key === "Escape" && ((element.open = false), summary.focus()));
  return element;
}

/**
 * Whether a key press belongs to a field, and so is no shortcut.
 * @param {KeyboardEvent} event
 */
export const isTyping = ({ target }) =>
  target instanceof Element && target.matches("input:not([type=range], [type=checkbox]), textarea, select");
