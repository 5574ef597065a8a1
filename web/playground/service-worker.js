// Keeps the site for use offline. The build puts `BUILD` before this, with its version and the names of its files.
/* global BUILD */
const { scope } = self.registration;
const resolve = (name) => new URL(name, scope).href;

/** Sites under other paths of the origin have caches of their own. */
const CACHE = `llathe ${scope}`;
/** The page is the one file whose name has no hash. */
const PAGE = resolve(`?version=${BUILD.version}`);
const NEEDED = [PAGE, ...BUILD.needed.map(resolve)];
/** These are kept once the page has asked for them. */
const OPTIONAL = BUILD.optional.map(resolve);
const KNOWN = new Set([...NEEDED, ...OPTIONAL]);
/** How many milliseconds the network gets to answer with a newer page. */
const PATIENCE = 3000;

/** So that a file which the page and `keepAll` both want is transferred once. */
const downloads = new Map();
/** Why a file could not be kept: the disk is full, or the connection broke halfway. */
const refusals = new Map();

async function obtain(url) {
  const cache = await caches.open(CACHE);
  const kept = (await downloads.get(url), await cache.match(url, { ignoreVary: true }));
  if (kept) return kept;
  if (downloads.has(url)) return obtain(url);
  let done;
  downloads.set(url, new Promise((resolve) => (done = resolve)).then(() => downloads.delete(url)));
  try {
    const response = await fetch(url);
    // A full disk costs the offline copy, and not the visit.
    void (response.ok ? cache.put(url, response.clone()) : Promise.resolve()).catch((error) => refusals.set(url, error)).then(done);
    return response;
  } catch (error) {
    done();
    throw error;
  }
}

const keptFiles = async () => (await (await caches.open(CACHE)).keys()).map(({ url }) => url);
const withoutHash = (url) => url.replace(/-[\w-]{8}(\.\w+)$/, "$1");

async function keepAll() {
  // What worked offline before an update has to work after it.
  const used = new Set((await keptFiles()).map(withoutHash));
  const wanted = [...NEEDED, ...OPTIONAL.filter((url) => used.has(withoutHash(url)))];
  const responses = await Promise.all(wanted.map(obtain));
  // An unread body would hold its connection.
  for (const response of responses) void response.body?.cancel();
  if (!responses.every(({ ok }) => ok)) throw new TypeError("some files of the site could not be fetched");
  await Promise.all(downloads.values());
  const kept = new Set(await keptFiles());
  const missing = wanted.find((url) => !kept.has(url));
  if (missing) throw refusals.get(missing) ?? new Error("some files of the site could not be kept");
}

async function page(request) {
  const kept = await caches.match(PAGE, { cacheName: CACHE, ignoreVary: true });
  if (!kept) return fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE, kept));
  return Promise.race([fetch(request).catch(() => kept), late]);
}

async function forgetOtherBuilds() {
  const cache = await caches.open(CACHE);
  await Promise.all((await cache.keys()).filter(({ url }) => !KNOWN.has(url)).map((request) => cache.delete(request)));
}

// A first visit waits for this worker, so it installs at once. An update must be whole before it replaces the old one.
self.addEventListener("install", (event) => self.registration.active && event.waitUntil(keepAll()));

self.addEventListener("activate", (event) => event.waitUntil(forgetOtherBuilds().then(() => self.clients.claim())));

self.addEventListener("message", (event) => {
  // `fetch` fails with a `TypeError`.
  const outcome = keepAll().then(() => ({ isKept: true }), (error) => ({ isKept: false, isInterrupted: error instanceof TypeError }));
  event.waitUntil(outcome.then((answer) => event.source.postMessage(answer)));
});

self.addEventListener("fetch", (event) => {
  const { url, mode } = event.request;
  const isPage = mode === "navigate" && [scope, resolve("index.html")].includes(url.replace(/[?#].*/, ""));
  if (isPage) event.respondWith(page(event.request));
  else if (KNOWN.has(url)) event.respondWith(obtain(url).catch(() => Response.error()));
});
