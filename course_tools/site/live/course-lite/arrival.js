// Opens what a link from the book asked for: one notebook, perhaps at one cell, perhaps on a phone.
export const onPhone = matchMedia("(max-width: 760px), (max-height: 480px)").matches;

export async function arrive(app, notebooks, asked) {
  const path = asked.searchParams.get("path");
  const opened = new Promise((done) => {
    notebooks.widgetAdded.connect((_, panel) => panel.context.path === path && done(panel));
  });
  if (onPhone) keepFileBrowserShut(app);
  if (!path?.endsWith(".ipynb")) return;

  const [panel] = await Promise.all([opened, app.restored]);
  app.shell.activateById(panel.id); // the last visit's notebooks have been opened too
  // Each would run a Python of its own, out of sight, in a phone's memory.
  if (onPhone) notebooks.filter((other) => other !== panel).forEach((other) => other.close());
  await panel.revealed;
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

// It leaves a notebook no room. The View menu still opens it.
function keepFileBrowserShut({ commands, restored, shell }) {
  const shut = () => shell.collapseLeft();
  restored.then(shut);
  shell.currentChanged.connect(shut);
  commands.commandExecuted.connect((_, { id, result }) => {
    if (id === "docmanager:show-in-file-browser") result.then(shut); // JupyterLite, on arrival
  });
}
