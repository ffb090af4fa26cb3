// JupyterLite starts Python only once JupyterLab has started and drawn the notebook. This starts a
// worker at once, so that the two run side by side, and hands it to the first kernel.
const KERNEL = "@jupyterlite/pyodide-kernel-extension";

export function startPythonEarly(PageConfig, { top, kernelWorker }) {
  // Only a worker made under the service worker sees the files, and a first visit has none.
  const controller = navigator.serviceWorker?.controller;
  if (!controller) return;

  const script = new URL(`extensions/${KERNEL}/static/${kernelWorker}`, top).href;
  const options = pyodideOptions(PageConfig, top, script);
  const early = new Worker(new URL("early-worker.js", import.meta.url), { type: "module" });
  let isListening = false;
  early.addEventListener("message", () => (isListening = true), { once: true });
  early.postMessage({ script, options });

  // The kernel has no setting for its worker. If this one does not fit, it gets its own as usual.
  const PlainWorker = Worker;
  globalThis.Worker = new Proxy(PlainWorker, {
    construct(_, [wanted, ...rest]) {
      if (!String(wanted).includes(KERNEL)) return new PlainWorker(wanted, ...rest);
      globalThis.Worker = PlainWorker;
      const isCurrent = navigator.serviceWorker.controller === controller;
      if (isListening && isCurrent && String(wanted) === script) return early;
      early.terminate();
      return new PlainWorker(wanted, ...rest);
    },
  });
}

// With each address as the kernel would read it.
function pyodideOptions(PageConfig, top, script) {
  const settings = JSON.parse(PageConfig.getOption("litePluginSettings"))[`${KERNEL}:kernel`];
  const { indexURL, packages, ...others } = settings.loadPyodideOptions;
  return {
    ...others,
    indexURL: new URL(indexURL, top).href,
    packages: packages.map((one) => (one.endsWith(".whl") ? new URL(one, script).href : one)),
  };
}
