// The Experiments view: both papers' studies, rerun on request.

import { errands } from "../bridge.js";
import { button, fill, html } from "../dom.js";
import { complain } from "../messages.js";
import { studyPanel } from "./study.js";

/** @returns {import("../router.js").View} */
export function experimentsView() {
  const element = html("div", { id: "experiments" });
  const list = html("div", { class: "choice", role: "group", "aria-label": "Study" });
  /** @type {Promise<{ name: string, tab: HTMLElement, panel: ReturnType<typeof studyPanel> }[]> | undefined} */
  let studies;

  async function load() {
    const made = (await errands.call("studies")).map((study) => {
      const tab = button(study.title, () => void (location.hash = `experiments/${study.name}`));
      return { name: study.name, tab, panel: studyPanel(study) };
    });
    fill(element, fill(list, ...made.map(({ tab }) => tab)), ...made.map(({ panel }) => panel.element));
    return made;
  }

  /** @param {string} wanted */
  async function show(wanted) {
    const all = await (studies ??= load());
    const chosen =
      all.find(({ name }) => name === wanted) ?? all.find(({ tab }) => tab.ariaPressed === "true") ?? all[0];
    for (const { tab, panel } of all) {
      tab.ariaPressed = String(tab === chosen.tab);
      panel.element.hidden = tab !== chosen.tab;
    }
  }
  return { title: "Experiments", element, show: (name) => void show(name).catch(complain) };
}
