// Supplies whatever an npm command needs and the machine lacks. Tools go in .tools/, not on the system.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const WASM = "wasm32-unknown-unknown";
const TOOLS = join(ROOT, ".tools");
const CONDA_RUST = "1.96.0";

/**
 * Runs a command in the project's folder, and stops everything if it fails.
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} [env]
 */
export function run(command, env = process.env) {
  if (!attempt(command, env)) fail(`Failed: ${command.join(" ")}`);
}

/**
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} [env]
 */
function attempt([program, ...args], env = process.env) {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === "win32" && program === "npm";
  return spawnSync(program, args, { cwd: ROOT, stdio: "inherit", env, shell }).status === 0;
}

/**
 * What a command prints, or nothing if it fails.
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} [env]
 */
export function output([program, ...args], env = process.env) {
  const result = spawnSync(program, args, { cwd: ROOT, encoding: "utf8", env, maxBuffer: 1 << 28 });
  return result.status === 0 ? result.stdout.trim() : "";
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * The first of these programs that is on PATH.
 * @param {string[]} names
 */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names
    .flatMap((name) => folders.flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]))
    .find(existsSync);
}

export function needPackages() {
  const stamp = join(ROOT, "node_modules", ".package-lock.json");
  if (!existsSync(stamp) || statSync(stamp).mtimeMs < statSync(join(ROOT, "package-lock.json")).mtimeMs) {
    run(["npm", "ci", "--include=dev", "--no-audit", "--no-fund"]);
  }
}

/** An environment whose PATH has a Rust with the WebAssembly target, and the wasm-bindgen that Cargo.lock names. */
export function needWasmTools() {
  if (!output(["cargo", "--version"])) fail("Rust is missing. Install it from https://rustup.rs and try again.");
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync(join(ROOT, "Cargo.lock"), "utf8"))?.[1];
  const [rust, bindgen] = [join(TOOLS, "rust"), join(TOOLS, `bindgen-${version}`)];
  const env = { ...process.env, PATH: [join(rust, "bin"), join(bindgen, "bin"), process.env.PATH].join(delimiter) };
  const conda = ["-c", "conda-forge", `rust=${CONDA_RUST}`, `rust-std-${WASM}=${CONDA_RUST}`];
  const hasTarget =
    existsSync(output(["rustc", "--print", "target-libdir", "--target", WASM], env)) ||
    attempt(["rustup", "target", "add", WASM]) ||
    attempt(["micromamba", "create", "--yes", "--quiet", "--prefix", rust, ...conda]);
  if (!hasTarget) fail(`Rust's WebAssembly target is missing. Install it with:\n  rustup target add ${WASM}`);
  if (output(["wasm-bindgen", "--version"], env).split(" ")[1] !== version) {
    // An unoptimised build of this tool installs in less than half the time.
    const quick = ["--debug", "--config", "profile.dev.debug=false"];
    run(["cargo", "install", "wasm-bindgen-cli", "--version", `${version}`, "--locked", "--root", bindgen, ...quick]);
  }
  return env;
}

export function needLinters() {
  if (!output(["cargo", "clippy", "--version"]) || !output(["cargo", "fmt", "--version"])) {
    run(["rustup", "component", "add", "clippy", "rustfmt"]);
  }
}

/** The workflow's linter, if it is on PATH or micromamba can supply it. */
export function needActionlint() {
  const [folder, program] = [join(TOOLS, "actionlint"), join(TOOLS, "actionlint/bin/actionlint")];
  const install = ["micromamba", "create", "--yes", "--quiet", "--prefix", folder, "-c", "conda-forge", "actionlint"];
  const found = onPath("actionlint") ?? (existsSync(program) || attempt(install) ? program : undefined);
  if (!found) console.warn("Skipped: the Pages workflow is checked only when actionlint is on PATH.");
  return found;
}

/**
 * A Python with these packages, in a folder of its own.
 * @param {string} name
 * @param {string} requirements The path of a requirements file.
 */
export function needPython(name, requirements) {
  const folder = join(TOOLS, name);
  const python = join(folder, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  const system = onPath("python3", "python");
  const made = existsSync(python) || (system && attempt([system, "-m", "venv", folder]));
  return made && attempt([python, "-m", "pip", "install", "--quiet", "-r", requirements]) ? python : undefined;
}
