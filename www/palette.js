// After Okabe and Ito: these stay apart under the common kinds of colour blindness, on light or dark.

export const BLUE = "#1b7fd0";
export const ORANGE = "#e69500";
export const GREEN = "#009e73";
export const PURPLE = "#cc79a7";
export const GREY = "#8b95a1";
export const SERIES = [BLUE, ORANGE, GREEN, PURPLE, GREY, "#d55e00"];

/** @param {string} hex */
export const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
