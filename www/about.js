// What Lobula is, whose work it rests on, and the theme switch.

import { button, byId, html } from "./dom.js";

/** @param {boolean} hosted */
export function aboutButton(hosted) {
  const credits = html("pre", { tabindex: 0 });
  /** @type {HTMLDialogElement} */
  const dialog = html(
    "dialog",
    { class: "panel about", "aria-label": "About Lobula" },
    html("h2", {}, "About Lobula"),
    html(
      "p",
      {},
      "Lobula describes the shape of a lung nodule, for research and teaching. It never gives a diagnosis. Everything runs on this device: no image or patient detail leaves it.",
    ),
    html(
      "p",
      {},
      "The methods are from two papers in the Journal of Digital Imaging: normal mode analysis shape detection (Stember, 2015) and self-overlap (Stember, Ko, Naidich, Kaur and Rusinek, 2013). The real nodules were outlined and rated by the radiologists of LIDC-IDRI.",
    ),
    hosted &&
      html(
        "p",
        {},
        html("a", { href: "lobula.html", download: "lobula.html" }, "Download Lobula as one file"),
        ", which works from a USB stick with no network.",
      ),
    html("details", {}, html("summary", {}, "Credits and licences"), credits),
    button("Close", () => dialog.close()),
  );
  document.body.append(dialog);
  return button("About", () => {
    credits.textContent = byId("notices").textContent;
    dialog.showModal();
  });
}

export const THEME_CHANGED = "themechange";

export function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { style } = document.documentElement;
  const announce = () => dispatchEvent(new Event(THEME_CHANGED));
  system.addEventListener("change", announce);
  const flip = () => {
    const dark = style.colorScheme ? style.colorScheme === "dark" : system.matches;
    style.colorScheme = dark ? "light" : "dark";
    announce();
  };
  return button("◐", flip, { "aria-label": "Switch between light and dark", title: "Light or dark" });
}
