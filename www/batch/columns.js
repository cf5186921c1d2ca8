// The measures by name, for the table, the plot and the report.

/**
 * @typedef {import("../../pkg/lobula.js").Row} Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number | string | undefined} value
 * @property {number} [digits] Absent for words.
 * @property {number} [power] The power of length that it is measured in.
 * @property {boolean} [plotOnly]
 */

/** @type {(key: string) => Column["value"]} */
const field = (key) => (row) => (Object.hasOwn(row, key) ? Reflect.get(row, key) : undefined);

/** @type {Column[]} */
export const MEASURES = [
  { title: "Class", value: field("shape_class") },
  { title: "Diameter", value: field("diameter"), digits: 1, power: 1 },
  { title: "Area", value: field("area"), digits: 1, power: 2 },
  { title: "Rated irregular", value: field("irregular_probability"), digits: 2 },
  { title: "Spiculation", value: field("spiculation"), digits: 1 },
  { title: "Lobulation", value: field("lobulation"), digits: 1 },
  { title: "Self-overlap", value: field("self_overlap"), digits: 3 },
  { title: "Projection", value: field("projection"), digits: 3 },
  { title: "APR", value: field("apr"), digits: 2, power: 1 },
  { title: "Volume", value: field("volume"), digits: 0, power: 3 },
  { title: "Surface area", value: field("surface_area"), digits: 0, power: 2 },
  { title: "Sphericity", value: field("sphericity"), digits: 3 },
  { title: "Flatness", value: field("flatness"), digits: 3, plotOnly: true },
  { title: "Section perimeter", value: (row) => measured(row)?.section.perimeter, digits: 1, power: 1, plotOnly: true },
  { title: "Section sphericity", value: (row) => measured(row)?.section.sphericity, digits: 3, plotOnly: true },
  { title: "Section elongation", value: (row) => measured(row)?.section.elongation, digits: 3, plotOnly: true },
];

/** @type {Column[]} */
export const EIGENVALUES = Array.from({ length: 19 }, (_, i) => ({
  title: `Eigenvalue ${i + 7}`,
  value: (row) => measured(row)?.eigenvalues[i],
  digits: 4,
  plotOnly: true,
}));

/** @param {Row} row */
export const measured = (row) =>
  row.error === null ? /** @type {import("../../pkg/lobula.js").Measures} */ (/** @type {unknown} */ (row)) : undefined;

/** @param {Row} row */
export const nameOf = (row) => (row.nodule > 0 ? `${row.input} #${row.nodule + 1}` : row.input);

/** @type {(unit: string | undefined, power: number) => string} */
export const unitOf = (unit, power) => (unit === "mm" ? `mm${["", "²", "³"][power - 1]}` : "px");

/** @type {(column: Column, row: Row) => string} */
export function shown({ value, digits, power }, row) {
  const own = value(row);
  if (typeof own !== "number") return own ?? "";
  const text = digits === undefined ? String(own) : own.toFixed(own < 1000 ? digits : 0);
  return power ? `${text} ${unitOf(measured(row)?.unit, power)}` : text;
}

/**
 * A column that passed through from the user's table. What reads as a number sorts and plots as one.
 * @param {string} title
 * @returns {Column & { text: (row: Row) => string }}
 */
export function passedThrough(title) {
  /** @param {Row} row */
  const text = (row) => String(field(title)(row) ?? "");
  /** @param {Row} row */
  const value = (row) => (text(row) === "" ? undefined : Number.isFinite(+text(row)) ? +text(row) : text(row));
  return { title, value, text };
}
