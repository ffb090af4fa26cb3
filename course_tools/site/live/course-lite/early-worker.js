// The kernel's own worker, with Python already on its way. early-start.js says why.
import { loadEarly } from "./pyodide-loader.js";

async function start({ data: { script, options } }) {
  await import(script);
  postMessage("listening");
  loadEarly(options);
}

addEventListener("message", start, { once: true });
