// The Explore view: one shape, its motion and its result.

import { byId, choice, html, isTyping } from "../dom.js";
import { go } from "../router.js";
import { openWhereItBelongs } from "../sorting.js";
import { classesTab } from "./classes-tab.js";
import { setVisible } from "./clock.js";
import { live, startComputing } from "./compute.js";
import { shareMenu } from "./exports.js";
import { marginTab } from "./margin-tab.js";
import { motionPanel } from "./motion-panel.js";
import { resultTab } from "./result-tab.js";
import { isWork, openFile, openLink, restore } from "./saving.js";
import { shapePanel } from "./shape-panel.js";
import { edit, state, travel, update, watch } from "./state.js";
import { tourButton } from "./tour.js";

/**
 * Opens a shape from another view.
 * @param {import("../../pkg/lobula.js").Named} subject
 * @param {import("../../pkg/lobula.js").Options} [options] Those that it was measured with there.
 */
export function explore(subject, options) {
  edit({
    subject,
    options: { ...state.options, ...options },
    noise: 0,
    colouring: options?.threeD ? "shaved" : "motion",
  });
  go("explore");
}

/** @param {import("../../pkg/lobula.js").Catalogue} catalogue */
function resultPanel(catalogue) {
  const pages = { result: html("div", {}, resultTab(catalogue)), margin: marginTab(), classes: classesTab() };
  const tabs = choice("Result", { result: "Result", margin: "Margin", classes: "Your classes" }, (tab) =>
    update({ tab }),
  );
  watch(["tab"], () => {
    tabs.set(state.tab);
    for (const [name, page] of Object.entries(pages)) page.hidden = name !== state.tab;
  });
  return html("section", { class: "panel results", "aria-label": "Result" }, tabs.element, ...Object.values(pages));
}

/** @returns {Promise<import("../router.js").View>} */
export async function exploreView() {
  const [catalogue, defaults] = await Promise.all([live.call("catalogue"), live.call("defaultOptions")]);
  update({ subject: catalogue.examples[0].shape, options: defaults });
  await restore(live);
  const element = html("div", { id: "explore" });
  startComputing(element);
  const motion = motionPanel();
  element.append(shapePanel(catalogue.examples, defaults), motion.element, resultPanel(catalogue));
  const share = shareMenu();
  share.hidden = true;
  byId("actions").append(share, tourButton(catalogue.examples, defaults, motion.pluck));

  addEventListener("keydown", (event) => {
    const letter = event.key.toLowerCase();
    if (element.hidden || isTyping(event) || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(letter)) return;
    event.preventDefault();
    travel(letter === "y" || event.shiftKey ? "redo" : "undo");
  });
  return {
    title: "Explore",
    element,
    show(link) {
      share.hidden = false;
      setVisible(true);
      if (link) openLink(link);
    },
    hide() {
      share.hidden = true;
      setVisible(false);
    },
    open: async (uploads) => ((await isWork(uploads[0])) ? openFile(uploads[0]) : openWhereItBelongs(uploads)),
  };
}
