// Finds the browsers that the tests drive, and installs those that are missing where it can.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fail, onPath } from "./setup.js";

/** @param {string} name */
const macApp = (name) => [`/Applications/${name}.app/Contents/MacOS/${name}`].find(existsSync);

/** Each program's Debian packages, and how to find it. */
const PROGRAMS = {
  chromium: {
    packages: ["chromium"],
    find: () =>
      process.env.CHROMIUM ??
      onPath("chromium", "chromium-browser", "google-chrome", "chrome") ??
      macApp("Google Chrome"),
  },
  chromedriver: { packages: ["chromium-driver"], find: () => onPath("chromedriver") },
  firefox: { packages: ["firefox-esr"], find: () => onPath("firefox", "firefox-esr") ?? macApp("Firefox") },
  webkit: {
    packages: ["webkit2gtk-driver", "xvfb", "xauth", "dbus-x11"],
    find: () => onPath("xvfb-run") && onPath("WebKitWebDriver"),
  },
};

/** @typedef {keyof typeof PROGRAMS} Program */

/** @param {Program} program */
export const find = (program) => PROGRAMS[program].find();

export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // Chromium will not start as root with its sandbox on.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/**
 * @param {Program[]} required
 * @param {Program[]} [optional] Their tests say that they were skipped, except in CI.
 */
export function needBrowsers(required, optional = []) {
  const missing = () => [...required, ...optional].filter((program) => !find(program));
  const packages = () => missing().flatMap((program) => PROGRAMS[program].packages);
  if (missing().length > 0 && onPath("apt-get")) {
    const asRoot = process.getuid?.() === 0 ? [] : ["sudo", "--non-interactive"];
    for (const words of [
      ["update", "-qq"],
      ["install", "-y", "-qq", ...packages()],
    ]) {
      const [program, ...args] = [...asRoot, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", ...words];
      spawnSync(program, args, { stdio: "inherit" });
    }
  }
  if (missing().length === 0) return;
  const command =
    process.platform === "darwin"
      ? "brew install --cask google-chrome chromedriver firefox"
      : process.platform === "win32"
        ? "winget install Google.Chrome Chromium.ChromeDriver Mozilla.Firefox"
        : `sudo apt-get install ${packages().join(" ")}`;
  const message = `Not found: ${missing().join(", ")}. Install with:\n  ${command}`;
  if (process.env.CI || required.some((program) => !find(program))) fail(message);
  console.warn(message);
}
