// Builds the core into pkg/, and the site into dist/.

import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { notices } from "./notices.js";
import { ROOT, WASM, needPackages, needWasmTools, output, run } from "./setup.js";

export const DIST = join(ROOT, "dist");
export const PKG = join(ROOT, "pkg");

/** @param {string} path */
const read = (path) => readFileSync(join(ROOT, path), "utf8");
/** @param {string | Buffer} content */
const sha256 = (content) => createHash("sha256").update(content).digest("base64");

export const targetFolder = () =>
  JSON.parse(output(["cargo", "metadata", "--no-deps", "--format-version=1"])).target_directory;

/** @param {string} [profile] `quick` builds much sooner, and gives a larger file. */
export function buildCore(profile = "release") {
  const env = needWasmTools();
  // Panic messages name source files; the builder's home folder has no place in a published file.
  const home = process.env.CARGO_HOME ?? join(process.env.HOME ?? process.env.USERPROFILE ?? "", ".cargo");
  const flags = `target.${WASM}.rustflags=[${JSON.stringify(`--remap-path-prefix=${home}=cargo`)}]`;
  run(["cargo", "build", "--lib", "--locked", "--target", WASM, "--profile", profile, "--config", flags], env);
  const wasm = join(targetFolder(), WASM, profile, "lobula.wasm");
  const trim = profile === "release" ? ["--remove-name-section", "--remove-producers-section"] : [];
  run(["wasm-bindgen", wasm, "--target", "web", "--out-dir", PKG, ...trim], env);
  writeFileSync(join(PKG, "NOTICES.txt"), notices());
}

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} [options]
 */
async function bundle(entry, options) {
  const { build } = await import("esbuild");
  const settings = { absWorkingDir: ROOT, entryPoints: [entry], bundle: true, minify: true, target: "es2022" };
  // Classic scripts, since neither a module nor a module worker loads from file://.
  return (await build({ ...settings, format: "iife", ...options, write: false })).outputFiles[0].text;
}

/**
 * index.html with its style and scripts inside, under a policy that allows those and nothing from outside.
 * @param {{ style: string, scripts: string[], head: string, data: string, own: string }} parts
 */
function page({ style, scripts, head, data, own }) {
  const policy = [
    "default-src 'none'",
    `script-src ${scripts.map((script) => `'sha256-${sha256(script)}'`).join(" ")} 'wasm-unsafe-eval'`,
    `style-src 'sha256-${sha256(style)}'`,
    `worker-src blob: ${own}`,
    `img-src data: ${own}`,
    ...(own ? [`connect-src ${own}`, `manifest-src ${own}`] : []),
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const icon = `<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(read("www/public/icon.svg"))}">`;
  return read("index.html")
    .replace(
      "<!-- head -->",
      () => `<meta http-equiv="Content-Security-Policy" content="${policy}">${icon}${head}<style>${style}</style>`,
    )
    .replace("<!-- scripts -->", () => data + scripts.map((script) => `<script>${script}</script>`).join(""));
}

export async function buildSite() {
  needPackages();
  const wasm = readFileSync(join(PKG, "lobula_bg.wasm"));
  // The name changes with the content, so that a host's cache never pairs a new page with an old core.
  const core = `core-${sha256(wasm).replace(/\W/g, "").slice(0, 10)}.wasm`;
  const worker = await bundle("www/worker.js", { define: { "import.meta.url": '""' } });
  const define = { WORKER_SOURCE: JSON.stringify(worker), CORE_FILE: JSON.stringify(core) };
  const style = await bundle("www/styles/index.css", { format: undefined, target: undefined });
  const scripts = [await bundle("www/check.js", { target: "es5" }), await bundle("www/main.js", { define })];
  const credits = `<script type="text/plain" id="notices">${read("pkg/NOTICES.txt").replaceAll("<", "‹")}</script>`;

  rmSync(DIST, { recursive: true, force: true });
  mkdirSync(DIST);
  cpSync(join(ROOT, "www/public"), DIST, { recursive: true });
  writeFileSync(join(DIST, core), wasm);
  const head = '<link rel="manifest" href="manifest.webmanifest">';
  writeFileSync(join(DIST, "index.html"), page({ style, scripts, head, data: credits, own: "'self'" }));
  const files = readdirSync(DIST);
  const version = sha256(Buffer.concat(files.map((file) => readFileSync(join(DIST, file)))));
  const offline = { OFFLINE_FILES: JSON.stringify(files), OFFLINE_VERSION: JSON.stringify(version) };
  writeFileSync(join(DIST, "offline.js"), await bundle("www/service-worker.js", { define: offline }));
  const data = `${credits}<script type="application/wasm" id="core">${wasm.toString("base64")}</script>`;
  writeFileSync(join(DIST, "lobula.html"), page({ style, scripts, head: "", data, own: "" }));
}
