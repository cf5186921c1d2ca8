// The Share menu: links, saved work, pictures, animations and modes.

import { showReport } from "../batch/report.js";
import { errands } from "../bridge.js";
import { button, contextOf, html, menu } from "../dom.js";
import { download } from "../files.js";
import { complain } from "../messages.js";
import { scenePose } from "./body.js";
import { request } from "./compute.js";
import { modeTitle } from "./motion-panel.js";
import { paintPose } from "./paint.js";
import { copyLink, saveFile } from "./saving.js";
import { Spheres } from "./spheres.js";
import { state } from "./state.js";

const GIF_FRAMES = 30;

/**
 * Paints what the stage shows, on white and with captions, at any point of the swing.
 * @param {number} width Of each shape's picture.
 */
function photographer(width) {
  if (!state.scene) throw new Error("there is no result to export");
  const scenes = [state.pinnedScene, state.scene].flatMap((scene) => scene ?? []);
  const poses = scenes.map((scene) => scenePose(scene, state.mode, state.colouring));
  const height = (3 * width) / 4;
  const [one, whole] = [1, scenes.length].map((count) =>
    contextOf(html("canvas", { width: count * width, height }), { willReadFrequently: true }),
  );
  const spheres = new Spheres();
  /** @param {number} amount */
  return (amount) => {
    scenes.forEach((scene, i) => {
      paintPose(one, spheres, poses[i], { amount, background: 0xffffff, solid: scene.solid, arrows: state.arrows });
      Object.assign(one, { font: `${width / 36}px system-ui, sans-serif`, fillStyle: "#14181d" });
      one.fillText(modeTitle(scene), width / 40, height / 16);
      one.fillText(
        `${scene.measures.shape_class}, self-overlap ${scene.measures.self_overlap.toFixed(3)}`,
        width / 40,
        height - height / 28,
      );
      whole.drawImage(one.canvas, i * width, 0);
    });
    return whole;
  };
}

function savePicture() {
  photographer(1600)(1).canvas.toBlob((blob) => blob && download(`mode-${state.mode}.png`, blob, "image/png"));
}

async function saveAnimation() {
  const shoot = photographer(520);
  const { width, height } = shoot(1).canvas;
  const frames = new Uint8Array(4 * width * height * GIF_FRAMES);
  for (let i = 0; i < GIF_FRAMES; i++) {
    frames.set(
      shoot(Math.cos((2 * Math.PI * i) / GIF_FRAMES)).getImageData(0, 0, width, height).data,
      4 * width * height * i,
    );
  }
  download(`mode-${state.mode}.gif`, await errands.call("gif", width, height, frames), "image/gif");
}

async function saveModes() {
  download("modes.nmd", await errands.call("modesFile", request(state.subject)));
}

export function shareMenu() {
  /** @type {Record<string, () => unknown>} */
  const commands = {
    "Copy a link": copyLink,
    "Save work to a file": saveFile,
    "Printable report": () => showReport(state.subject, state.options, state.subject.source?.look.notes),
    "View as PNG": savePicture,
    "Mode as GIF": saveAnimation,
    "Modes as .nmd, for VMD and ProDy": saveModes,
  };
  return menu(
    "Share",
    ...Object.entries(commands).map(([label, command]) =>
      button(label, () => Promise.resolve().then(command).catch(complain)),
    ),
  );
}
