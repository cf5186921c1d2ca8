// The credits and licences of all that is built into Lobula.

import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, WASM, fail, output } from "./setup.js";

/** @typedef {{ name: string, version: string, license: string, manifest_path: string, authors: string[] }} Crate */

/** The crates whose code is in the WebAssembly core. */
function crates() {
  const tree = ["cargo", "tree", "--locked", "--target", WASM, "--edges", "normal,no-proc-macro", "--prefix", "none"];
  const used = new Set(
    output(tree)
      .split("\n")
      .slice(1)
      .map((line) => line.split(" ", 2).join(" ")),
  );
  const metadata = output(["cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", WASM]);
  if (!metadata || used.size === 0) fail("Cargo could not list the dependencies.");
  /** @type {Crate[]} */
  const all = JSON.parse(metadata).packages;
  return all.filter((crate) => used.has(`${crate.name} v${crate.version}`));
}

/** @param {Crate} crate */
function licence(crate) {
  const folder = dirname(crate.manifest_path);
  const files = readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile())
    .map((file) => file.name);
  const texts = files.filter((name) => /^(licen[cs]e|copying|notice)/i.test(name));
  // Where a crate offers a choice, Lobula takes MIT.
  const mit = /\bAND\b/.test(crate.license) ? [] : texts.filter((name) => /mit|notice/i.test(name));
  const chosen = mit.length > 0 ? mit : texts;
  const authors = crate.authors.map((author) => author.replace(/ <.*/, "")).join(", ") || "its authors";
  return (
    chosen.map((name) => readFileSync(join(folder, name), "utf8").trim()).join("\n\n") ||
    `By ${authors}, under ${crate.license}.`
  );
}

export function notices() {
  /** @type {Map<string, string[]>} */
  const byText = new Map();
  for (const crate of crates()) {
    const text = licence(crate);
    byText.set(text, [...(byText.get(text) ?? []), `${crate.name} ${crate.version} (${crate.license})`]);
  }
  const own = ["LIDC-CREDIT.txt", "LICENSE"].map((name) => readFileSync(join(ROOT, name), "utf8").trim());
  const others = [...byText].map(([text, names]) => `${names.join("\n")}\n\n${text}`);
  return [...own, ...others].join(`\n\n${"-".repeat(72)}\n\n`) + "\n";
}
