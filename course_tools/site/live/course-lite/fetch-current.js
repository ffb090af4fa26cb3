const { fetch } = globalThis; // before the loader puts its own in that place

// The site's files keep their names from one release to the next, and a CDN's do not.
export async function fetchCurrent(url, settings) {
  if (url.origin !== location.origin) return fetch(url, settings);
  const kept = url.pathname.endsWith(".wasm") && (await keptIfCurrent(url));
  return kept || fetch(url, { ...settings, cache: "no-cache" });
}

// Chromium keeps the machine code that it made of a .wasm file, but drops it whenever it asks the
// server whether the file has changed. So that question goes to another address of the file.
async function keptIfCurrent(url) {
  const published = stamp(await fetch(`${url}?now`, { method: "HEAD", cache: "no-store" }));
  if (!published) return;
  const kept = await fetch(url, { cache: "force-cache" });
  if (stamp(kept) === published) return kept;
  await kept.arrayBuffer(); // or it would hold its place in the cache against the next request
}

function stamp({ ok, headers }) {
  return ok && (headers.get("ETag") ?? headers.get("Last-Modified"));
}
