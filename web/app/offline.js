// The service worker, which keeps the app's own files so that it works offline. The build fills in
// these two constants.
const FILES = ["FILES"];
const CACHE = "VERSION";

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const ENGINE = FILES.filter((name) => name.startsWith("wasm/"));

/** @type {(request: Request | string) => Promise<Response>} */
async function kept(request) {
  const cache = await caches.open(CACHE);
  const known = await cache.match(request, { ignoreSearch: true });
  if (known) return known;
  const response = await fetch(request, { cache: "no-cache" });
  if (response.ok) await cache.put(request, response.clone());
  return response;
}

async function dropOlderVersions() {
  const older = (await caches.keys()).filter((name) => name.startsWith("onediff-") && name !== CACHE);
  await Promise.all([scope.clients.claim(), ...older.map((name) => caches.delete(name))]);
}

scope.addEventListener("install", (event) => event.waitUntil(Promise.all(["./", ...FILES.filter((name) => !ENGINE.includes(name))].map(kept))));
scope.addEventListener("activate", (event) => event.waitUntil(dropOlderVersions()));
scope.addEventListener("message", (event) => event.waitUntil(Promise.all(ENGINE.map(kept)).then(() => event.source.postMessage("kept"))));
scope.addEventListener("fetch", (event) => event.respondWith(kept(event.request)));
