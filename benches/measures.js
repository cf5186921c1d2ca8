// Modes, self-overlap and morphology, beside their peers.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { writePicture } from "../tests/browser/pictures.js";

/** A lobed shape of about `area` pixels, which nothing was tuned on. */
function lobedPicture(rig, area, variant = 0) {
  const radius = Math.sqrt(area / Math.PI / 1.0235);
  const side = Math.ceil(3 * radius);
  return writePicture(rig.scratch, `${area}-${variant}.bmp`, side, (column, row) => {
    const [x, y] = [column - side / 2 + 0.3, row - side / 2 + 0.1];
    const angle = Math.atan2(y, x);
    return (
      255 * (Math.hypot(x, y) < radius * (1 + 0.18 * Math.cos(3 * angle + variant) + 0.12 * Math.cos(5 * angle + 2)))
    );
  });
}

const lidc = (rig) =>
  readdirSync(join(rig.shared, "data/lidc/consensus")).map((name) => join(rig.shared, "data/lidc/consensus", name));

export async function reference(rig) {
  const rows = [];
  for (const name of ["circular", "elliptical", "irregular"]) {
    const path = join(rig.shared, `reference/masks/${name}-600.png`);
    const peer = rig.modesPeer(path);
    rows.push({ job: `Whole result, ${name} reference mask, 600 px`, ...(await rig.measure([path])), peer });
    rows.push({ job: "The same, native", ...(await rig.measure([path], { native: true })), peer });
    rows.push({
      job: "The same, a page's first call",
      page: await rig.onPage((page) => rig.measureOn(page, [path])),
      peer,
    });
  }
  return rows;
}

export async function modes(rig) {
  const [rows, growth] = [[], []];
  let smaller;
  for (const area of [150, 600, 2400, 19_900]) {
    const path = lobedPicture(rig, area);
    const [alone, peer] = [
      await rig.measure([path], { native: true, only: "modes" }),
      rig.modesPeer(path, area <= 600),
    ];
    rows.push({ job: `Modes alone, native, ${area.toLocaleString("en")} px`, ...alone, peer });
    rows.push({ job: "The same, whole result", ...(await rig.measure([path], { native: true })), peer });
    if (smaller) growth.push(Math.log(alone.page / smaller.page) / Math.log(area / smaller.area));
    smaller = { area, page: alone.page };
  }
  for (const [job, path] of [
    ["704 voxels", "reference/masks/lidc-3d-0003-3.nii.gz"],
    ["2,577 voxels", "data/lidc/consensus/0018-4.nii.gz"],
  ]) {
    const file = join(rig.shared, path);
    rows.push({
      job: `Whole result, 3D native, ${job}`,
      ...(await rig.measure([file], { native: true, threeD: true })),
      peer: ["SciPy eigsh", rig.peer("solid_modes", file)],
    });
  }
  const peak = (area) => `${rig.runCommand(["measure", "--native", lobedPicture(rig, area)]).megabytes.toFixed(0)} MB`;
  return [
    ...rows,
    {
      fact: "Modes alone in the page: the power of pixels, from each size to the next",
      value: growth.map((power) => power.toFixed(2)).join("; "),
    },
    { fact: "The command's peak memory, native, at 600 and 19,900 px", value: `${peak(600)}; ${peak(19_900)}` },
  ];
}

export async function overlap(rig) {
  const rows = [];
  for (const [area, count] of [
    [600, 200],
    [19_900, 20],
  ]) {
    const paths = Array.from({ length: count }, (_, variant) => lobedPicture(rig, area, variant));
    rows.push({
      job: `Self-overlap alone, native, ${count} files of ${area.toLocaleString("en")} px`,
      ...(await rig.measure(paths, { native: true, only: "overlap" })),
      peer: ["SciPy ndimage", rig.peer("overlap", ...paths)],
    });
  }
  return rows;
}

export async function morphology(rig) {
  const rows = [];
  for (const [job, paths] of [
    ["200 LIDC masks", lidc(rig).slice(0, 200)],
    ["125,256 voxels", [join(rig.shared, "data/ct/ibsi_ct/mask.nii.gz")]],
  ]) {
    rows.push({
      job: `Morphology alone, ${job}`,
      ...(await rig.measure(paths, { threeD: true, only: "geometry" })),
      peer: ["PyRadiomics", rig.peer("morphology", ...paths)],
    });
  }
  return rows;
}

/** Every LIDC mask by default in 3D, one call at a time. */
export const solids = (rig) =>
  rig.onPage(async (page) => {
    const times = [];
    for (const path of lidc(rig))
      times.push(
        ...(await rig.measureOn(page, [path], { threeD: true }).then(
          (time) => [time],
          () => [],
        )),
      );
    times.sort((a, b) => a - b);
    const [middle, slowest] = [times[times.length >> 1], times.at(-1)].map(
      (seconds) => `${(1000 * seconds).toFixed(0)} ms`,
    );
    return [
      {
        fact: `Default 3D result in the page, median and slowest of ${times.length.toLocaleString("en")} LIDC masks`,
        value: `${middle}; ${slowest}`,
      },
    ];
  });
