// One clock for everything that moves, so that shapes side by side stay in step.

const CYCLES_PER_SECOND = 0.65;

export const clock = {
  cycles: 0,
  playing: !matchMedia("(prefers-reduced-motion: reduce)").matches,
};

/** @type {(() => void)[]} */
const painters = [];
let visible = false;
let frame = 0;
let last = 0;

/** @param {number} now */
function tick(now) {
  frame = 0;
  if (clock.playing) clock.cycles += (CYCLES_PER_SECOND * Math.min(now - last, 100)) / 1000;
  last = now;
  for (const paint of painters) paint();
  if (clock.playing) redraw();
}

export function redraw() {
  if (visible) frame ||= requestAnimationFrame(tick);
}

/** @param {() => void} painter */
export const onFrame = (painter) => void painters.push(painter);

/** From −1 to 1. */
export const swing = () => Math.cos(2 * Math.PI * clock.cycles);

/** @param {boolean} shown */
export function setVisible(shown) {
  visible = shown;
  redraw();
}
