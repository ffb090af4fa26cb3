// Python reaches the file browser's files through a service worker. The course itself needs none.
import { button, notice } from "./notice.js";

const PATIENCE = 10_000; // ms

// A kernel that starts before the worker is registered never sees the files.
export async function waitForServiceWorker(serviceWorker) {
  if (!navigator.serviceWorker) return;
  const timeUp = new Promise((done) => setTimeout(done, PATIENCE));
  await Promise.race([serviceWorker.ready.catch(() => {}), timeUp]);
}

export function explainMissingFiles(actions, serviceWorker) {
  const notices = new WeakMap();
  actions.executed.connect((_, { notebook, error }) => {
    if (serviceWorker.enabled || crossOriginIsolated) return;
    if (!/No such file|There is no file/.test(error?.errorValue)) return;
    if (!notices.has(notebook)) notices.set(notebook, notice(notebook.parent));
    const { show, hide } = notices.get(notebook);
    show(
      "warning",
      "In this window Python cannot see the files in the file browser. That takes an https " +
        "address, and in some browsers a window that is not private. Lesson 7's Upload button " +
        "works here all the same.",
      button("Close", hide),
    );
  });
}
