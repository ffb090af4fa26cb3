// The kernel's worker imports this in place of pyodide.mjs. Left to itself, Pyodide waits for ever
// when its .wasm file is refused, and starts without any package that did not arrive.
import { keepingBytecode } from "./bytecode.js";
import { fetchCurrent } from "./fetch-current.js";
import { importFromTheDrive } from "./own-modules.js";
import { postponeFinalisers, spareMatplotlib } from "./webkit.js";

const PATIENCE = 10_000; // ms in which no file arrives
const WASM = "application/wasm";

const page = new BroadcastChannel("course-lite");
const awaited = new Set();
let timer;
let early;

/** Before a kernel asks. Any failure is kept for that kernel. */
export function loadEarly(options) {
  early = watchedLoad(options);
  early.catch(() => {});
}

export async function loadPyodide(options) {
  if (!early) return watchedLoad(options);
  restartTimer(); // no notebook was listening until now
  const python = await early;
  python.setStdout({ batched: options.stdout });
  python.setStderr({ batched: options.stderr });
  return python;
}

function restartTimer() {
  clearTimeout(timer);
  page.postMessage({ lateFrom: null });
  const [first] = awaited;
  if (first) timer = setTimeout(() => page.postMessage({ lateFrom: first.host }), PATIENCE);
}

async function watchedLoad(options) {
  const fetch = globalThis.fetch;
  let reject;
  const failure = new Promise((_, rejectFailure) => {
    reject = rejectFailure;
  });

  // Pyodide would swallow the error, so `failure` also carries it past Pyodide.
  function fail(url) {
    reject(new Error(`Could not download ${url}`)); // startup-notice.js reads these words
    return failure;
  }

  async function watchedFetch(address, settings) {
    const url = new URL(address, location);
    awaited.add(url);
    restartTimer();
    try {
      const response = await fetchCurrent(url, settings);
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
    postponeFinalisers();
    const [pyodide, , bytecode] = await Promise.all([
      watchedImport("pyodide.mjs"),
      watchedImport("pyodide.asm.mjs"),
      watchedFetch(new URL("bytecode.py", import.meta.url)),
    ]);
    const python = await pyodide.loadPyodide(keepingBytecode(options, await bytecode.text()));
    importFromTheDrive(python);
    spareMatplotlib(python);
    return python;
  }

  globalThis.fetch = watchedFetch;
  try {
    return await Promise.race([failure, load()]);
  } finally {
    globalThis.fetch = fetch;
  }
}
