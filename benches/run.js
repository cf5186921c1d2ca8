// Runs the groups of benchmarks, and lays their results out as Markdown.

import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { serve } from "../scripts/serve.js";
import { DIST } from "../scripts/site.js";
import { launch } from "../tests/browser/drive.js";
import * as measures from "./measures.js";
import { PEER_SECONDS, makeRig } from "./rig.js";
import * as views from "./views.js";

const { reference, modes, overlap, morphology, solids } = measures;
const GROUPS = { reference, modes, overlap, morphology, ...views, solids };

const rounded = (value) => Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString("en");
const duration = (seconds) =>
  seconds === undefined ? "" : seconds < 1 ? `${rounded(1000 * seconds)} ms` : `${rounded(seconds)} s`;

function line({ job, page, command, peer: [name, time] = [], fact, value }) {
  if (fact) return `| ${fact} | ${value} |`;
  const ratio = (own) => (name && own ? `${time ? "" : "over "}${rounded((time ?? PEER_SECONDS) / own)}` : "");
  const peer = name ? `${name}, ${time ? duration(time) : `stopped at ${PEER_SECONDS} s`}` : "";
  return `| ${[job, duration(page), duration(command), peer, ratio(page), ratio(command)].join(" | ")} |`;
}

export async function benchmark(tools, names) {
  const unknown = names.find((name) => !GROUPS[name]);
  if (unknown) throw new Error(`The groups are ${Object.keys(GROUPS).join(", ")}; not ${unknown}.`);
  const [server, browser, scratch] = [await serve(DIST), await launch(), mkdtempSync(join(tmpdir(), "lobula-"))];
  const rig = makeRig({ ...tools, browser, url: server.url, scratch });
  const machine = `${cpus()[0].model}, ${availableParallelism()} cores, ${process.platform}, ${await browser.version()} with no GPU.`;
  const rows = [];
  try {
    for (const name of names.length > 0 ? names : Object.keys(GROUPS)) {
      const found = await GROUPS[name](rig);
      console.error(found.map(line).join("\n"));
      rows.push(...found);
    }
  } finally {
    await browser.close();
    server.stop();
    rmSync(scratch, { recursive: true });
  }
  return [
    machine,
    "",
    "| Job | Page | Command | Fastest peer | Page, times faster | Command, times faster |",
    "|---|--:|--:|---|--:|--:|",
    ...rows.filter((row) => row.job).map(line),
    "",
    "| Measure | Result |",
    "|---|---|",
    ...rows.filter((row) => row.fact).map(line),
  ].join("\n");
}
