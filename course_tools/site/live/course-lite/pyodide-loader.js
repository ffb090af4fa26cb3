// The kernel's worker imports this in place of pyodide.mjs. Left to itself, Pyodide waits for ever
// when its .wasm file is refused, and starts without any package that did not arrive.
const PATIENCE = 10_000; // ms in which no file arrives
const WASM = "application/wasm";

export async function loadPyodide(options) {
  const page = new BroadcastChannel("course-lite");
  const fetch = globalThis.fetch;
  const awaited = new Set();
  let timer;
  let reject;
  const failure = new Promise((_, rejectFailure) => {
    reject = rejectFailure;
  });

  function restartTimer() {
    clearTimeout(timer);
    page.postMessage({ lateFrom: null });
    const [first] = awaited;
    if (first) timer = setTimeout(() => page.postMessage({ lateFrom: first.host }), PATIENCE);
  }

  // Pyodide would swallow the error, so `failure` also carries it past Pyodide.
  function fail(url) {
    reject(new Error(`Could not download ${url}`)); // startup-notice.js reads these words
    return failure;
  }

  async function watchedFetch(address, settings) {
    const url = new URL(address, location);
    // The site's files keep their names from one release to the next, and a CDN's do not.
    const cache = url.origin === location.origin ? "no-cache" : "default";
    awaited.add(url);
    restartTimer();
    try {
      const response = await fetch(url, { ...settings, cache });
      const type = response.headers.get("Content-Type") ?? "";
      if (!response.ok || type.startsWith("text/html")) throw new Error("Not the file");
      await response.clone().arrayBuffer(); // a download can also break off
      // Not every server knows this type, and the browser insists on it.
      if (!url.pathname.endsWith(".wasm") || type === WASM) return response;
      return new Response(response.body, { headers: { "Content-Type": WASM } });
    } catch {
      return fail(url);
    } finally {
      awaited.delete(url);
      restartTimer();
    }
  }

  // An import cannot be watched, but it finds the file in the browser's cache.
  async function watchedImport(name) {
    const url = options.indexURL + name;
    await watchedFetch(url);
    return import(url).catch(() => fail(url));
  }

  async function load() {
    const [pyodide] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(watchedImport));
    return pyodide.loadPyodide(options);
  }

  globalThis.fetch = watchedFetch;
  try {
    return await Promise.race([failure, load()]);
  } finally {
    globalThis.fetch = fetch;
  }
}
