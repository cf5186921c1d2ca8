// The Scan view: from a CT to a measured nodule in one click.

import { button, choice, html, slider } from "../dom.js";
import { fit, zoomStep } from "./camera.js";
import { BRUSHES } from "./keys.js";
import { past, travel, unsaved } from "./nodules.js";
import { dialog, openFiles } from "./opening.js";
import { resultPanel } from "./result.js";
import { openers, sidePanel } from "./side-panel.js";
import { WINDOWS, scrollTo, state, update, watch } from "./state.js";
import { viewport } from "./viewport.js";

function editingTools() {
  const tools = choice("Tool", { outline: "Outline", brush: "Brush", eraser: "Eraser" }, (tool) => update({ tool }));
  const withUnit = (/** @type {number} */ size) => `${size} ${state.scan?.facts.placement.unit}`;
  const size = slider("Size", BRUSHES, (brush) => update({ brush }), withUnit);
  const [undo, redo] = [button("Undo", () => travel("undo")), button("Redo", () => travel("redo"))];
  watch(["scan", "tool", "brush", "nodules"], () => {
    tools.set(state.tool);
    size.set(state.brush);
    size.input.disabled = state.tool === "outline";
    [undo.disabled, redo.disabled] = [past.undo.length === 0, past.redo.length === 0];
  });
  return html("div", { class: "row" }, tools.element, size.element, html("div", { class: "choice end" }, undo, redo));
}

function viewingTools() {
  const windows = choice("Window", { lung: "Lung", soft: "Soft tissue" }, (name) => update({ window: WINDOWS[name] }));
  watch(["window"], () => {
    const preset = Object.entries(WINDOWS).find(([, window]) => window === state.window);
    windows.set(/** @type {"lung"} */ (preset?.[0]));
  });
  const slices = slider("Slice", { min: 1, max: 1, step: 1 }, (number) => scrollTo(number - 1));
  watch(["scan"], () => (slices.input.max = String(state.scan?.facts.size[2] ?? 1)));
  watch(["scan", "slice"], () => slices.set(state.slice + 1));
  const zoom = html(
    "div",
    { class: "choice" },
    button("−", () => zoomStep(1 / 1.5), { "aria-label": "Zoom out" }),
    button("Fit", fit),
    button("+", () => zoomStep(1.5), { "aria-label": "Zoom in" }),
  );
  return html("div", { class: "row viewing" }, windows.element, slices.element, zoom);
}

/** @returns {import("../router.js").View} */
export function scanView() {
  const welcome = html(
    "section",
    { class: "panel welcome" },
    html("h2", {}, "Drop a chest CT here, and click a nodule"),
    html("p", {}, "A DICOM folder or zip, or a NIfTI, NRRD or MetaImage file. Nothing leaves this device."),
    openers("scan"),
  );
  const image = html(
    "section",
    { class: "panel image", "aria-label": "Image" },
    editingTools(),
    viewport(),
    viewingTools(),
  );
  const desk = html("div", { class: "desk" }, sidePanel(), image, resultPanel());
  watch(["scan"], () => ([welcome.hidden, desk.hidden] = [Boolean(state.scan), !state.scan]));
  addEventListener("beforeunload", (event) => unsaved() > 0 && event.preventDefault());
  // Outside the view, since a hidden dialog would lock the page if the user went back during an opening.
  document.body.append(dialog);
  return { title: "Scan", element: html("div", { id: "scan-view" }, welcome, desk), open: openFiles };
}
