// Outlines as small pictures.

import { svg } from "./dom.js";

/** @typedef {[number, number][][]} Rings */

/** @param {Rings} rings */
export const ringsPath = (rings) => rings.map((ring) => `M${ring.join("L")}Z`).join("");

/**
 * The outline, filling a square; `marks` are drawn over it, in the same coordinates.
 * @param {Rings} rings
 * @param {SVGElement[]} marks
 */
export function outlinePicture(rings, ...marks) {
  const [[left, right], [top, bottom]] = boundsOf(rings);
  const side = 1.12 * Math.max(right - left, bottom - top);
  const viewBox = `${(left + right - side) / 2} ${(top + bottom - side) / 2} ${side} ${side}`;
  const body = svg("path", { d: ringsPath(rings), "fill-rule": "evenodd", fill: "currentColor" });
  return svg("svg", { viewBox, class: "outline", "aria-hidden": "true" }, body, ...marks);
}

/**
 * The least and greatest x, then y.
 * @param {Rings} rings
 */
export function boundsOf(rings) {
  const points = rings.flat();
  return [0, 1].map((axis) =>
    [Math.min, Math.max].map((end) => points.reduce((so, point) => end(so, point[axis]), points[0][axis])),
  );
}
