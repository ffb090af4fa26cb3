// Keeps an open notebook in step with its stored copy, which every tab of the browser shares.
// JupyterLab alone would ask which tab's work to throw away.
import { same } from "./cells.js";
import { mergeCells, mergeMetadata } from "./merge-tabs.js";
import { exclusively } from "./tab-lock.js";

export async function syncWithOtherTabs(context, drive) {
  await context.ready;
  const { model } = context;
  const otherTabs = new BroadcastChannel("course-lite saved");
  let base; // the notebook as this tab last read or wrote it
  let baseModified; // when that was stored
  remember(model.toJSON(), context.contentsModel);

  function remember(notebook, file) {
    base = notebook;
    baseModified = file.last_modified;
    updateDirty();
  }

  // A notebook that has only been opened needs neither a save nor a warning on leaving.
  function updateDirty() {
    if (!context.isDisposed) model.dirty = !same(work(model.toJSON()), work(base));
  }

  async function catchUp() {
    // `drive.get` falls back on the published notebook, and needs the network even if it does not.
    let file = await (await drive.storage).getItem(context.path);
    if (!file || file.last_modified === baseModified) return;
    if (file.format !== "json") {
      file = await drive.get(file.path, { content: true, format: "json" });
    }
    if (context.isDisposed) return;
    const mine = model.toJSON();
    const theirs = file.content;
    showCells(model.sharedModel, mergeCells(base.cells, mine.cells, theirs.cells));
    model.sharedModel.metadata = mergeMetadata(base, mine, theirs);
    remember(theirs, file);
  }

  const save = context.save.bind(context);
  context.save = () =>
    exclusively(async () => {
      await catchUp();
      if (context.isDisposed) return;
      const written = model.toJSON();
      context.lastModifiedCheckMargin = Infinity; // nothing is left to ask about
      await save();
      remember(written, context.contentsModel);
      if (!context.isDisposed) otherTabs.postMessage(context.path);
    });
  const revert = context.revert.bind(context);
  context.revert = async () => {
    await revert();
    remember(model.toJSON(), context.contentsModel);
  };

  function refresh() {
    if (!document.hidden) exclusively(catchUp);
  }
  otherTabs.onmessage = ({ data: path }) => {
    if (path === context.path) refresh();
  };
  document.addEventListener("visibilitychange", refresh);
  context.disposed.connect(() => {
    otherTabs.close();
    document.removeEventListener("visibilitychange", refresh);
  });
  model.stateChanged.connect(() => {
    if (model.dirty) setTimeout(updateDirty);
  });
}

// Less what a kernel writes as it starts.
function work(notebook) {
  const { kernelspec, language_info, ...metadata } = notebook.metadata;
  return { cells: notebook.cells, metadata };
}

// A cell that is already right stays, with its cursor and its live outputs.
function showCells(notebook, cells) {
  const shown = notebook.toJSON().cells;
  const staying = new Set();
  let next = 0;
  for (const cell of shown) {
    const place = cells.findIndex((other, n) => n >= next && same(other, cell));
    if (place < 0) {
      notebook.deleteCell(staying.size);
    } else {
      staying.add(place);
      next = place + 1;
    }
  }
  for (const [place, cell] of cells.entries()) {
    if (!staying.has(place)) notebook.insertCell(place, cell);
  }
}
