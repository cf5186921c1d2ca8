// The left column: where a shape comes from, and how it is measured.

import { button, checkbox, fill, html, slider } from "../dom.js";
import { picker } from "../files.js";
import { outlinePicture } from "../outlines.js";
import { openInView } from "../router.js";
import { pad } from "./pad.js";
import { edit, setOptions, state, update, watch } from "./state.js";
import { subjectOf } from "./uploads.js";

/** @param {import("../../pkg/lobula.js").Example[]} examples */
function gallery(examples) {
  /**
   * @param {string} title
   * @param {boolean} real
   */
  const row = (title, real) => {
    const buttons = examples
      .filter((example) => example.real === real)
      .map(({ shape, outline }) => {
        const element = button(outlinePicture(outline), () => edit({ subject: shape }), {
          "aria-label": shape.name,
          title: shape.name,
        });
        watch(["subject"], () => (element.ariaPressed = String(state.subject.name === shape.name)));
        return element;
      });
    return html(
      "div",
      { class: "gallery", role: "group", "aria-label": title },
      html("span", { class: "hint" }, title),
      ...buttons,
    );
  };
  return [row("Real", true), row("Made up", false)];
}

function settings() {
  const switches = /** @type {const} */ ([
    ["native", "Native: the pixels as given"],
    ["keepHoles", "Keep holes"],
    ["startBlurred", "Compare from the first blur"],
    ["blurGrey", "Blur a grey picture before cutting it"],
  ]).map(([key, label]) => {
    const { element, input } = checkbox(label, (on) => setOptions({ [key]: on }));
    watch(["options"], () => (input.checked = state.options[key]));
    return element;
  });
  const cutoff = slider("Cutoff", { min: 2, max: 12, step: 0.5 }, (value) => setOptions({ cutoff: value }));
  const modes = { min: 7, max: 40, step: 1 };
  const first = slider("From mode", modes, (mode) =>
    setOptions({ window: [mode, Math.max(mode, state.options.window[1])] }),
  );
  const last = slider("To mode", modes, (mode) =>
    setOptions({ window: [Math.min(mode, state.options.window[0]), mode] }),
  );
  watch(["options", "scene"], () => {
    cutoff.set(state.options.cutoff ?? state.scene?.cutoff ?? 0);
    [first, last].forEach((end, i) => end.set(state.options.window[i]));
  });
  return [...switches, cutoff.element, first.element, last.element];
}

/**
 * @param {import("../../pkg/lobula.js").Example[]} examples
 * @param {import("./state.js").Options} defaults
 */
export function shapePanel(examples, defaults) {
  const name = html("p", { class: "name", id: "shape-name" });
  const nodules = html("select", { "aria-label": "Nodule" });
  nodules.addEventListener(
    "change",
    () => state.subject.source && edit({ subject: subjectOf(state.subject.source, nodules.selectedIndex) }),
  );
  watch(["subject"], () => {
    const found = state.subject.source?.look.nodules ?? [];
    name.textContent = name.title = state.subject.name;
    nodules.hidden = found.length < 2;
    fill(
      nodules,
      ...found.map((sketch, i) =>
        html("option", { selected: sketch === state.subject.sketch }, `${i + 1} of ${found.length}`),
      ),
    );
  });

  const noise = slider(
    "Noise",
    { min: 0, max: 10, step: 0.5 },
    (level) => update({ noise: level }),
    (level) => (level ? `${level}×` : "off"),
  );
  noise.element.title = "In multiples of the noise in the self-overlap paper";
  const summary = html("summary");
  watch(["noise", "options"], () => {
    noise.set(state.noise);
    noise.input.disabled = state.options.threeD;
    const changed = JSON.stringify({ ...state.options, threeD: false }) !== JSON.stringify(defaults);
    summary.textContent = changed ? "Settings (changed)" : "Settings";
  });
  const reset = button("Reset", () => update({ options: defaults, noise: 0 }));

  return html(
    "section",
    { class: "panel shape", "aria-label": "Shape" },
    ...pad(),
    html("div", { class: "row" }, name, nodules, picker("Open…", openInView, { id: "upload", multiple: true })),
    html("p", { class: "hint" }, "Draw, or drop or paste a picture or mask."),
    ...gallery(examples),
    noise.element,
    html("details", { class: "settings" }, summary, ...settings(), reset),
  );
}
