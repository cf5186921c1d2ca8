// Chromium, Firefox and WebKit behind one small interface.

import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { find } from "../../scripts/browsers.js";
import { serve } from "../../scripts/serve.js";
import { launch } from "./drive.js";

async function withPuppeteer(browser) {
  const page = await browser.newPage();
  const requests = [];
  page.on("request", (request) => /^(https?|wss?):/.test(request.url()) && requests.push(request.url()));
  await page.setViewport({ width: 1366, height: 768 });
  return {
    requests,
    goto: (url) => page.goto(url),
    evaluate: (action, ...args) => page.evaluate(action, ...args),
    upload: async (selector, ...paths) => (await page.$(selector)).uploadFile(...paths),
    async trace([start, ...rest]) {
      await page.mouse.move(...start);
      await page.mouse.down();
      for (const point of rest) await page.mouse.move(...point);
      await page.mouse.up();
    },
    close: () => browser.close(),
  };
}

/** WebKitGTK speaks plain WebDriver, and needs a display. */
async function webkit() {
  const free = await serve(".");
  free.stop();
  const { origin, port } = new URL(free.url);
  const driver = spawn("xvfb-run", ["-a", find("webkit"), `--port=${port}`], { detached: true, stdio: "ignore" });
  const send = async (path, body, method = "POST") => {
    const { value } = await (await fetch(`${origin}/session${path}`, { method, body: JSON.stringify(body) })).json();
    if (value?.error && value.message !== undefined) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  for (let tries = 0; tries < 150 && !(await fetch(`${origin}/status`).catch(() => false)); tries++) await sleep(200);
  const stop = () => process.kill(-driver.pid);
  const { sessionId } = await send("", { capabilities: {} }).catch((error) => (stop(), Promise.reject(error)));
  const command = (path, body) => send(`/${sessionId}/${path}`, body);
  await command("window/rect", { width: 1270, height: 900 });
  return {
    // This driver reports no requests; the page's own record of them is checked too.
    requests: [],
    goto: (url) => command("url", { url }),
    evaluate: (action, ...args) => command("execute/sync", { script: `return (${action})(...arguments)`, args }),
    async upload(selector, ...paths) {
      const [element] = Object.values(await command("element", { using: "css selector", value: selector }));
      await command(`element/${element}/value`, { text: paths.join("\n") });
    },
    trace(points) {
      const [start, ...rest] = points.map(([x, y]) => ({ type: "pointerMove", x, y, duration: 0 }));
      const actions = [start, { type: "pointerDown", button: 0 }, ...rest, { type: "pointerUp", button: 0 }];
      return command("actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
    },
    close: () => send(`/${sessionId}`, undefined, "DELETE").finally(stop),
  };
}

export const ENGINES = {
  chromium: async () => withPuppeteer(await launch()),
  firefox: async () => withPuppeteer(await puppeteer.launch({ browser: "firefox", executablePath: find("firefox") })),
  webkit,
};
