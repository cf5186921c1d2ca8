// Runs first, in old syntax, so that a browser too old for the rest still says so.

// A module with one SIMD instruction.
var SIMD = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 10, 1, 8, 0, 65, 0, 253, 15, 253, 98, 11,
];
var able =
  typeof WebAssembly === "object" &&
  WebAssembly.validate(new Uint8Array(SIMD)) &&
  CSS.supports("color", "light-dark(red, red)");

if (!able) {
  var main = /** @type {HTMLElement} */ (document.getElementById("main"));
  main.className = "too-old";
  main.textContent =
    "This browser is too old for Lobula, or has WebAssembly turned off. It needs Chrome or Edge 123, Firefox 125, Safari 17.5, or later.";
}
