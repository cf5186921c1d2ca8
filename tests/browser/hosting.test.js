import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { serve } from "../../scripts/serve.js";
import { DIST } from "../../scripts/site.js";
import { ELLIPSE, STAR, draw, open, press, saved, scratch, settled, text, waitForText } from "./harness.js";

const controlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);
const drawingStored = (page) =>
  page.waitForFunction(() => localStorage.getItem("lobula.work")?.includes("Your drawing"));

test("the single file is at most 6 MB, and the rest at most 1.5 MB gzipped", (t) => {
  const rest = readdirSync(DIST).filter((name) => name !== "lobula.html");
  const sizes = [
    statSync(join(DIST, "lobula.html")).size,
    rest.reduce((sum, name) => sum + gzipSync(readFileSync(join(DIST, name))).length, 0),
  ];
  t.diagnostic(`${sizes.join(" and ")} bytes`);
  assert.ok(sizes[0] <= 6e6 && sizes[1] <= 1.5e6);
});

test("under a sub-path it can be installed, offers the single file, and reloads with the server stopped", async (t) => {
  const server = await serve(DIST, 0, "/some/sub-path/");
  t.after(server.stop);
  const page = await open(t, { url: server.url });
  await controlled(page);
  const { installabilityErrors } = await (await page.createCDPSession()).send("Page.getInstallabilityErrors");
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );
  await press(page, "About");
  assert.match(await text(page, ".about pre"), /LIDC-IDRI.*nalgebra/s);
  const { bytes } = await saved(page, () => press(page, "Download Lobula as one file"));
  assert.ok(bytes.equals(readFileSync(join(DIST, "lobula.html"))));

  server.stop();
  await page.reload();
  await settled(page);
  await draw(page, ELLIPSE);
  assert.equal(await text(page, "#shape-class"), "elliptical");
});

test("an update waits for the user, and keeps the work", async (t) => {
  const site = join(scratch, "site");
  cpSync(DIST, site, { recursive: true });
  const server = await serve(site);
  t.after(server.stop);
  const page = await open(t, { url: server.url });
  await controlled(page);
  await draw(page, STAR);
  await drawingStored(page);
  const result = await text(page, ".result");
  const change = (name, old, fresh) =>
    writeFileSync(join(site, name), readFileSync(join(site, name), "utf8").replace(old, fresh));
  change("index.html", "<h1>Lobula", "<h1>Newer");
  change("offline.js", "`lobula ", "`lobula newer ");
  await page.evaluate(async () => void (await navigator.serviceWorker.ready).update());
  await waitForText(page, "#message", /new version/);
  assert.equal(await text(page, "h1"), "Lobula");
  await Promise.all([page.waitForNavigation(), press(page, "Update")]);
  await settled(page);
  assert.deepEqual([await text(page, "h1"), await text(page, ".result")], ["Newer", result]);
});

test("the policy stops the page and its workers from reaching another server", async (t) => {
  const other = await serve(DIST);
  t.after(other.stop);
  const page = await open(t);
  const reaches = (url) =>
    fetch(url, { mode: "no-cors" }).then(
      () => true,
      () => false,
    );
  for (const place of [page, page.workers()[0]]) assert.equal(await place.evaluate(reaches, other.url), false);
  page.requests.length = 0;
});
