// Full screen with large type, for a projector.

import { button } from "./dom.js";

export function lectureButton() {
  /** @param {boolean} on */
  const show = (on) => {
    document.documentElement.classList.toggle("lecture", on);
    element.ariaPressed = String(on);
  };
  const element = button("Present", () => {
    const on = element.ariaPressed !== "true";
    show(on);
    // Where full screen is refused, as on an iPhone, the large type still helps.
    if (on) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  });
  show(false);
  document.addEventListener("fullscreenchange", () => show(Boolean(document.fullscreenElement)));
  return element;
}
