// Saves a reader's work as they go. JupyterLab alone would wait for two minutes.
import { button, link, notice } from "./notice.js";

const DELAY = 1000; // ms from a change to its save
const DELAY_WHILE_RUNNING = 5000; // each output is a change, and a lesson takes megabytes

// Returns a function that saves now, if there is anything to save.
export function saveAsItChanges(widget) {
  const { context } = widget;
  const { show, hide } = notice(widget);
  let timer;
  let failed = false;

  function saveNow() {
    clearTimeout(timer);
    timer = null;
    if (context.isDisposed || !context.canSave) return;
    if (context.model.dirty) context.save().catch(warn);
  }

  // Each failure opens a dialog, which must not come back at every key.
  function saveSoon() {
    if (failed) return;
    const isRunning = context.sessionContext.session?.kernel?.status === "busy";
    timer ??= setTimeout(saveNow, isRunning ? DELAY_WHILE_RUNNING : DELAY);
  }

  function warn(error) {
    failed = true;
    const words = `Your latest changes could not be saved (${error.message || error.name}).`;
    show("failure", words, downloadLink(context), button("Save again", saveNow));
  }

  context.model.contentChanged.connect(saveSoon);
  context.model.stateChanged.connect(saveSoon);
  context.saveState.connect((_, state) => {
    if (state !== "completed") return;
    failed = false;
    hide();
  });
  // A phone may discard a page that is out of sight, with no further warning.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) saveNow();
  });
  return saveNow;
}

// Otherwise a browser that is short of space may clear the site's storage.
export function askToKeepStorage(contents) {
  const ask = () => {
    contents.fileChanged.disconnect(ask);
    navigator.storage?.persist();
  };
  contents.fileChanged.connect(ask);
}

// File > Download saves first, and gives up if that fails.
function downloadLink(context) {
  const anchor = link("Download them", "#");
  anchor.download = context.path.split("/").at(-1);
  anchor.onclick = () => {
    anchor.href = URL.createObjectURL(new Blob([context.model.toString()]));
  };
  return anchor;
}
