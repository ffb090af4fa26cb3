// A phone shows one notebook, across its whole width.
export const onPhone = matchMedia("(max-width: 760px), (max-height: 480px)").matches;

// It leaves a notebook no room. The View menu still opens it.
export function keepFileBrowserShut({ commands, restored, shell }) {
  const shut = () => shell.collapseLeft();
  restored.then(shut);
  shell.currentChanged.connect(shut);
  commands.commandExecuted.connect((_, { id, result }) => {
    if (id === "docmanager:show-in-file-browser") result.then(shut); // JupyterLite, on arrival
  });
}

// Each would run a Python of its own, out of sight, in a phone's memory.
export function closeOtherNotebooks(notebooks, panel) {
  for (const other of notebooks.filter((notebook) => notebook !== panel)) other.close();
}
