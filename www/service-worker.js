// Keeps one whole version of the site, so that it opens with no network.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Several copies of Lobula may share a host.
const PREFIX = `lobula ${worker.registration.scope} `;
const CACHE = PREFIX + OFFLINE_VERSION;

worker.addEventListener("install", (event) => {
  const fresh = OFFLINE_FILES.map((file) => new Request(file === "index.html" ? "." : file, { cache: "reload" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(fresh)));
});

worker.addEventListener("activate", (event) => {
  /** @param {string} name */
  const prune = (name) => name.startsWith(PREFIX) && name !== CACHE && caches.delete(name);
  event.waitUntil(
    caches
      .keys()
      .then((names) => Promise.all(names.map(prune)))
      .then(() => worker.clients.claim()),
  );
});

// The page sends this when the user accepts an update.
worker.addEventListener("message", () => worker.skipWaiting());

worker.addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0].replace(/\/index\.html$/, "/");
  event.respondWith(caches.match(address, { cacheName: CACHE }).then((kept) => kept ?? fetch(event.request)));
});
