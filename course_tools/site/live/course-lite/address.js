// The page's address names the notebook that is open, and perhaps a cell to open it at.
import { closeOtherNotebooks, onPhone } from "./phone.js";

// JupyterLite takes the notebook out of the address, in a new entry of the history. A reload then
// forgets the notebook, and Back only opens it again.
export function keepAddress({ shell, restored }, asked) {
  let path = asked.searchParams.get("path");
  const show = (address) => {
    const url = new URL(address, location);
    if (path) url.searchParams.set("path", path);
    else url.searchParams.delete("path");
    history.replaceState(history.state, "", url);
  };
  history.pushState = (state, title, address) => show(address);
  restored.then(() => {
    shell.currentPathChanged.connect((_, { newValue }) => {
      path = newValue;
      show(location.pathname + location.search);
    });
  });
}

export async function showWhatWasAsked(app, notebooks, asked) {
  const path = asked.searchParams.get("path");
  if (!path?.endsWith(".ipynb")) return;
  const panel = await new Promise((resolve) => {
    notebooks.widgetAdded.connect((_, added) => {
      if (added.context.path === path) resolve(added);
    });
  });
  await app.restored;
  app.shell.activateById(panel.id); // the last visit's notebooks have been opened too
  if (onPhone) closeOtherNotebooks(notebooks, panel);

  await panel.revealed;
  // A notebook that was not yet laid out could not take the focus, and the menus would then act on
  // no notebook until a click.
  if (app.shell.currentWidget !== panel) app.shell.activateById(panel.id);
  const id = new URLSearchParams(asked.hash.slice(1)).get("cell-id");
  const cell = panel.content.widgets.find((cell) => cell.model.id === id);
  if (cell) holdInView(panel.content, cell);
}

// For some seconds the window is still being laid out, and the cells above grow as they are drawn.
function holdInView(notebook, cell) {
  notebook.activeCellIndex = notebook.widgets.indexOf(cell);
  cell.node.style.scrollMarginTop = "25vh"; // for the end of the text that leads up to it
  const sizes = new ResizeObserver(() => cell.node.scrollIntoView());
  for (const node of [notebook.node, notebook.viewportNode]) sizes.observe(node);
  const release = () => {
    sizes.disconnect();
    cell.node.style.scrollMarginTop = "";
  };
  notebook.activeCellChanged.connect(release);
  for (const type of ["pointerdown", "wheel", "keydown"]) {
    addEventListener(type, release, { capture: true, once: true, passive: true });
  }
}
