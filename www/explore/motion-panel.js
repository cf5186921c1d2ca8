// The middle column: the vibrating shape, its modes and its spectrum.

import { THEME_CHANGED } from "../about.js";
import { button, checkbox, choice, fill, html, svg } from "../dom.js";
import { BLUE, GREEN, GREY, ORANGE, PURPLE } from "../palette.js";
import { HEAT, modeOf } from "./body.js";
import { clock, redraw } from "./clock.js";
import { stage } from "./stage.js";
import { setOptions, state, update, watch } from "./state.js";
import { thumbnails } from "./thumbnails.js";

/** @typedef {import("./state.js").Scene} Scene */

/** @type {Record<typeof state.colouring, [string, string][]>} */
const LEGENDS = {
  motion: [
    [BLUE, "out of the plane"],
    [ORANGE, "in the plane"],
  ],
  fluctuation: [
    [HEAT[0], "steady"],
    [HEAT[2], "restless, over the window's modes"],
  ],
  shaved: [[ORANGE, "shaved off by the blur"]],
};

/** @param {[string, string]} entry A colour and what it means. */
export const key = ([colour, meaning]) =>
  html(
    "span",
    { class: "key" },
    svg("svg", { viewBox: "0 0 2 2", "aria-hidden": "true" }, svg("circle", { cx: 1, cy: 1, r: 1, fill: colour })),
    meaning,
  );

/** @param {Scene} scene */
export function modeTitle(scene) {
  const { number, eigenvalue } = modeOf(scene, state.mode);
  return `Mode ${number}, stiffness λ = ${eigenvalue.toPrecision(3)}`;
}

/** @param {Scene} scene */
function spectrum({ modes, solid }) {
  const top = modes[modes.length - 1].frequency;
  const bars = modes.map(({ number, frequency, in_plane }, i) => {
    const height = (30 * frequency) / top;
    const look = { fill: solid ? GREY : in_plane ? ORANGE : BLUE, opacity: number === state.mode ? 1 : 0.4 };
    return svg("rect", { x: i + 0.1, y: 30 - height, width: 0.8, height, ...look });
  });
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${modes.length} 30`, preserveAspectRatio: "none", "aria-hidden": "true" },
    ...bars,
  );
  return html(
    "div",
    { class: "spectrum", title: "Each mode's frequency, √λ" },
    picture,
    html("span", { class: "hint" }, "Spectrum: each mode's pitch"),
  );
}

/** @param {Scene} scene */
function character(scene) {
  const { bending, twisting, stretching } = modeOf(scene, state.mode).character;
  /** @type {[string, string, number, number][]} */
  const parts = [
    [GREEN, "bending", bending, 0],
    [PURPLE, "twisting", twisting, bending],
    [GREY, "stretching", stretching, bending + twisting],
  ];
  const bars = parts.map(([colour, , width, x]) =>
    svg("rect", { x, width: Math.max(0, width), height: 1, fill: colour }),
  );
  const bar = svg(
    "svg",
    { class: "shares", viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" },
    ...bars,
  );
  const keys = parts.map(([colour, name, share]) => key([colour, `${Math.round(100 * Math.abs(share))}% ${name}`]));
  return html(
    "div",
    { class: "character" },
    html("strong", {}, modeTitle(scene)),
    bar,
    html("div", { class: "row hint" }, ...keys),
  );
}

/** @param {"scene" | "pinnedScene"} which */
function captioned(which) {
  const made = stage(which);
  const caption = html("p", { class: "caption" });
  made.element.append(caption, html("p", { class: "plucked" }, "Plucked: ringing as a sum of its modes"));
  watch([which, "pinned", "mode"], () => {
    const [scene, subject] = [state[which], which === "scene" ? state.subject : state.pinned];
    const summary =
      scene &&
      `${scene.measures.shape_class}, self-overlap ${scene.measures.self_overlap.toFixed(3)}, λ\u00a0=\u00a0${modeOf(scene, state.mode).eigenvalue.toPrecision(3)}`;
    fill(
      caption,
      ...(state.pinned ? [html("strong", {}, subject?.name), summary || "No result with these settings"] : []),
    );
    made.element.hidden = !subject;
  });
  return made;
}

export function motionPanel() {
  const stages = [captioned("pinnedScene"), captioned("scene")];
  const problem = html("p", { class: "problem", role: "alert" });
  stages[1].element.append(problem);
  const colouring = choice("Colour", { motion: "Motion", fluctuation: "Fluctuation", shaved: "Shaved" }, (value) =>
    update({ colouring: value }),
  );
  const arrows = checkbox("Arrows", (on) => update({ arrows: on }));
  const solid = checkbox("3D", (on) => {
    setOptions({ threeD: on, cutoff: null });
    update({ colouring: on ? "shaved" : "motion" });
  });
  const compare = button("Compare", () => update({ pinned: state.pinned ? null : state.subject }), {
    title: "Keep this shape beside the next one",
  });
  const play = button("", () => {
    clock.playing = !clock.playing;
    // A still picture says most at the end of a swing.
    if (!clock.playing) clock.cycles = Math.round(clock.cycles);
    labelPlay();
    redraw();
  });
  const labelPlay = () => (play.textContent = clock.playing ? "Pause" : "Play");
  labelPlay();
  const legend = html("div", { class: "row hint legend" });
  const about = html("div", { class: "mode-facts" });
  const window = html("p", { class: "hint" });

  watch(["colouring", "arrows", "options", "pinned", "error"], () => {
    colouring.set(state.colouring);
    arrows.input.checked = state.arrows;
    solid.input.checked = state.options.threeD;
    compare.ariaPressed = String(Boolean(state.pinned));
    problem.textContent = state.error;
    fill(
      legend,
      ...LEGENDS[state.colouring].map(key),
      html("span", { class: "end" }, "Drag to turn it. Click to pluck it."),
    );
    window.textContent = `Underlined: the window, modes ${state.options.window.join(" to ")}. Modes 1 to 6 only shift or spin the shape.`;
  });
  watch(["scene", "mode"], () =>
    fill(about, state.scene && character(state.scene), state.scene && spectrum(state.scene)),
  );
  addEventListener(THEME_CHANGED, redraw);

  const element = html(
    "section",
    { class: "panel motion", "aria-label": "Motion" },
    html(
      "div",
      { class: "row tools" },
      colouring.element,
      arrows.element,
      solid.element,
      html("span", { class: "end" }),
      compare,
      play,
    ),
    html("div", { class: "stages" }, ...stages.map((each) => each.element)),
    legend,
    about,
    thumbnails(),
    window,
  );
  return { element, pluck: stages[1].pluck };
}
