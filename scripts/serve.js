// A static server for this machine only.

import { once } from "node:events";
import { readFile, readdir } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".webmanifest": "application/manifest+json",
};

/**
 * Serves the files of one flat folder under `base`. Port 0 takes any that is free.
 * @param {string} folder
 */
export async function serve(folder, port = 0, base = "/") {
  const server = createServer(async (request, response) => {
    const path = (request.url ?? "").split("?")[0];
    const name = path.startsWith(base) ? path.slice(base.length) || "index.html" : "";
    try {
      if (!(await readdir(folder)).includes(name)) throw new Error("not in the folder");
      const content = await readFile(join(folder, name));
      response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(content);
    } catch {
      response.writeHead(404).end("Not found");
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${address.port}${base}`, stop };
}
