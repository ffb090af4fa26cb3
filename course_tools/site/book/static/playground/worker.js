// Python for a page's playgrounds: a request goes in, and its scene or an error comes out.
// A filter may drop a request and never answer. Both limits are on silence, in ms.
const FIRST_PATIENCE = 20_000; // for a file of 20 kB
const PATIENCE = 120_000; // NumPy comes in one piece, after its checksum has been checked
const ANSWER = `
import json
from helpers.playground.scene import scene

lambda request: json.dumps(scene(**json.loads(request)))
`;

const fail = (cause) => postMessage({ error: String(cause) });

let silence;
function expectNews(patience = PATIENCE) {
  clearTimeout(silence);
  silence = setTimeout(fail, patience, "The download has stopped.");
}

// Pyodide only logs a failed download or a damaged .wasm file, and then waits for ever.
function reported(promise) {
  promise.catch(fail);
  return promise;
}

function watchDownloads(cache) {
  const plainFetch = fetch;
  async function download(address, options) {
    const response = await plainFetch(address, { cache, ...options });
    if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
    const progress = new TransformStream({
      transform(piece, stream) {
        expectNews();
        stream.enqueue(piece);
      },
    });
    // Some servers do not know this type, and the browser insists on it.
    const headers = `${address}`.endsWith(".wasm") ? { "Content-Type": "application/wasm" } : {};
    return new Response(response.body.pipeThrough(progress), { headers });
  }
  self.fetch = (...request) => reported(download(...request));
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...parts) => reported(instantiateStreaming(...parts));
}

// After a failure, the browser's cache may hold the damaged file.
async function start(address, afresh) {
  watchDownloads(afresh ? "reload" : "default");
  expectNews(FIRST_PATIENCE);
  if (afresh) {
    const imported = [address, new URL("pyodide.asm.mjs", address)];
    await Promise.all(imported.map(async (script) => (await fetch(script)).blob()));
  }
  const { loadPyodide } = await import(address);
  expectNews();
  const [python, helpers] = await Promise.all([
    loadPyodide({ packages: ["numpy"] }),
    fetch("helpers.zip", { cache: "reload" }).then((response) => response.arrayBuffer()),
  ]);
  clearTimeout(silence);
  python.unpackArchive(helpers, "zip");
  return python.runPython(ANSWER);
}

let ready;
onmessage = async ({ data: { address, afresh, ticket, setup, state } }) => {
  ready ??= start(address, afresh);
  try {
    const answer = await ready;
    const scene = JSON.parse(answer(JSON.stringify({ setup, state })));
    postMessage({ ...scene, ticket });
  } catch (cause) {
    fail(cause);
  }
};
