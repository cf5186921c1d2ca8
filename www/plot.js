// Plots as SVG that stands on its own, so that what is on screen is what is exported.

import { svg } from "./dom.js";
import { SERIES } from "./palette.js";

/**
 * @typedef {import("../pkg/lobula.js").Plot} Plot
 * @typedef {import("../pkg/lobula.js").Point} Point
 */

const [WIDTH, HEIGHT] = [420, 300];
const [LEFT, RIGHT, TOP, BOTTOM] = [58, 12, 50, 42];

/**
 * A series' own sign, so that colour is never the only clue: a square, a dot, a cross or a diamond.
 * @param {number} series
 * @param {number[]} at
 * @param {number} size
 */
export function marker(series, [x, y], size) {
  const colour = SERIES[series % SERIES.length];
  const paths = [
    `m${-size} ${-size}h${2 * size}v${2 * size}h${-2 * size}z`,
    `m${-size} 0a${size} ${size} 0 1 0 0 -.01z`,
    `m${-size} ${-size}l${2 * size} ${2 * size}m0 ${-2 * size}l${-2 * size} ${2 * size}`,
    `m0 ${-size}l${size} ${size}l${-size} ${size}l${-size} ${-size}z`,
  ];
  const d = `M${x.toFixed(1)} ${y.toFixed(1)}${paths[series % paths.length]}`;
  return svg("path", { d, fill: colour, stroke: colour, "stroke-width": series % paths.length === 2 ? 1.6 : 0.6 });
}

/**
 * Round tick values that span the data, and where a value lies between the ends, from 0 to 1.
 * @param {number[]} values
 * @param {boolean} log
 */
function axis(values, log) {
  const warp = log ? Math.log10 : Number;
  let [low, high] = [Math.min, Math.max].map((end) =>
    values
      .map(warp)
      .filter(Number.isFinite)
      .reduce((a, b) => end(a, b), warp(values[0])),
  );
  const margin = 0.05 * (high - low) || 0.05 * Math.abs(high) || 1;
  [low, high] = [low - margin, high + margin];
  /** @param {number} value */
  const share = (value) => (warp(value) - low) / (high - low);
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = power * ([1, 2, 5].find((factor) => (high - low) / (factor * power) <= 6) ?? 10);
  const decades = Array.from({ length: Math.ceil(high - low) + 1 }, (_, i) => 10 ** (Math.floor(low) + i));
  const ticks = log
    ? decades.flatMap((decade) => (high - low > 2.2 ? [decade] : [decade, 2 * decade, 5 * decade]))
    : Array.from({ length: 8 }, (_, i) => (Math.ceil(low / step) + i) * step);
  return {
    share,
    ticks: ticks.filter((tick) => share(tick) >= 0 && share(tick) <= 1).map((tick) => Number(tick.toPrecision(10))),
  };
}

/**
 * @param {string} words
 * @param {number} x
 * @param {number} y
 * @param {import("./dom.js").Attributes} [attributes]
 */
const text = (words, x, y, attributes) =>
  svg("text", { x, y, fill: "currentColor", "text-anchor": "middle", ...attributes }, words);

/**
 * Lets a mouse, or the arrow keys and Enter, choose among the marks. The plot is one stop for Tab.
 * @param {SVGSVGElement} picture
 * @param {{ at: number[], point: Point }[]} marks
 * @param {(point: Point) => void} onOpen
 */
function makeChoosable(picture, marks, onOpen) {
  const ring = picture.appendChild(
    svg("circle", { r: 7, fill: "none", stroke: "currentColor", visibility: "hidden", class: "pointer" }),
  );
  const tip = picture.appendChild(
    text("", WIDTH - RIGHT, HEIGHT - BOTTOM - 6, { "text-anchor": "end", class: "pointer tip", "aria-live": "polite" }),
  );
  let chosen = -1;
  /** @param {number} index */
  const choose = (index) => {
    const mark = marks[(chosen = index)];
    ring.setAttribute("visibility", mark ? "visible" : "hidden");
    ring.setAttribute("transform", `translate(${mark?.at ?? 0})`);
    tip.textContent = mark?.point.label ?? "";
    picture.style.cursor = mark ? "pointer" : "";
  };
  /** @param {MouseEvent} event */
  const chooseNearest = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM()?.inverse());
    const distances = marks.map(({ at }) => Math.hypot(at[0] - x, at[1] - y));
    choose(distances.indexOf(distances.reduce((a, b) => Math.min(a, b), 14)));
  };
  picture.addEventListener("pointermove", chooseNearest);
  picture.addEventListener("pointerleave", () => choose(-1));
  picture.addEventListener("click", (event) => (chooseNearest(event), chosen >= 0 && onOpen(marks[chosen].point)));
  picture.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) choose((Math.max(chosen, -step) + step + marks.length) % marks.length);
    else if (event.key === "Enter" && chosen >= 0) onOpen(marks[chosen].point);
  });
  picture.setAttribute("tabindex", "0");
  picture.setAttribute("role", "application");
}

/**
 * @param {Plot} spec
 * @param {(point: Point) => void} onOpen For points that stand for a shape.
 */
export function plot({ title, x, y, series }, onOpen) {
  const points = series.flatMap((each) => each.points);
  const floor = series.some((each) => each.style === "bars") ? [0] : [];
  const [across, up] = [
    axis(
      points.map((point) => point.x),
      x.log,
    ),
    axis([...points.map((point) => point.y), ...floor], y.log),
  ];
  /** @param {{ x: number, y: number }} point */
  const locate = (point) => [
    LEFT + across.share(point.x) * (WIDTH - LEFT - RIGHT),
    HEIGHT - BOTTOM - up.share(point.y) * (HEIGHT - TOP - BOTTOM),
  ];
  const grid = { stroke: "currentColor", "stroke-opacity": 0.14 };
  const xTicks = across.ticks.map((tick) => ({ tick, at: locate({ x: tick, y: 1 })[0] }));
  const yTicks = up.ticks.map((tick) => ({ tick, at: locate({ x: 1, y: tick })[1] }));
  let legendAt = LEFT;
  const legend = series.flatMap(({ name }, i) => {
    const start = legendAt;
    legendAt += 26 + 6.1 * name.length;
    return series.length > 1
      ? [marker(i, [start + 4, 34], 3.5), text(name, start + 12, 38, { "text-anchor": "start" })]
      : [];
  });
  const drawn = series.flatMap(({ style, points: own }, i) => {
    const places = own.map(locate);
    const stroke = SERIES[i % SERIES.length];
    const bars = places.map(([atX, atY]) => `M${atX} ${locate({ x: 1, y: 0 })[1]}V${atY}`).join("");
    if (style === "bars") return svg("path", { d: bars, stroke, "stroke-width": Math.min(22, 220 / own.length) });
    const line =
      style === "points" ? [] : [svg("path", { d: `M${places.join("L")}`, stroke, fill: "none", "stroke-width": 1.6 })];
    return [
      ...line,
      svg(
        "g",
        { opacity: own.length > 100 ? 0.55 : 1 },
        ...(style === "curve" ? [] : places.map((at) => marker(i, at, own.length > 100 ? 1.9 : 3))),
      ),
    ];
  });
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      class: "plot",
      role: "img",
      "aria-label": `${title}: ${y.label} against ${x.label}`,
      "font-family": "system-ui, sans-serif",
      "font-size": 11.5,
    },
    text(title, LEFT, 16, { "text-anchor": "start", "font-size": 13, "font-weight": 600 }),
    ...legend,
    ...xTicks.flatMap(({ tick, at }) => [
      svg("path", { d: `M${at} ${TOP}V${HEIGHT - BOTTOM}`, ...grid }),
      text(String(tick), at, HEIGHT - BOTTOM + 15),
    ]),
    ...yTicks.flatMap(({ tick, at }) => [
      svg("path", { d: `M${LEFT} ${at}H${WIDTH - RIGHT}`, ...grid }),
      text(String(tick), LEFT - 5, at + 4, { "text-anchor": "end" }),
    ]),
    text(x.label, (LEFT + WIDTH - RIGHT) / 2, HEIGHT - 8),
    text(y.label, -(TOP + HEIGHT - BOTTOM) / 2, 12, { transform: "rotate(-90)" }),
    ...drawn,
  );
  const marks = points.filter((point) => point.shape !== null).map((point) => ({ at: locate(point), point }));
  if (marks.length > 0) makeChoosable(picture, marks, onOpen);
  return picture;
}

/**
 * A plot as the text of an SVG file, in black on white.
 * @param {SVGSVGElement} picture
 */
export function svgFile(picture) {
  const copy = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
  copy.querySelectorAll(".pointer").forEach((part) => part.remove());
  copy.prepend(svg("rect", { width: WIDTH, height: HEIGHT, fill: "#fff" }));
  return new XMLSerializer().serializeToString(copy);
}
