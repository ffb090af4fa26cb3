// A lesson and its exercises differ only in their folder, so each title shows the folder.

// A change to a tab's label would rename the file, so style.css draws the folder in front of it.
export function showFolderOnTab({ context, title }) {
  const show = () => {
    title.dataset = { ...title.dataset, folder: folder(context.path) };
  };
  context.pathChanged.connect(show);
  show();
}

// The browser's own tab, and the heading that stands in for tabs on a phone.
export function showFolderInTitles(shell) {
  const show = () => {
    const path = shell.currentPath ?? "";
    const heading = shell.node.querySelector("#jp-title-panel-title");
    if (heading) heading.dataset.folder = folder(path);
    const title = folder(path) + path.split("/").at(-1);
    if (title && document.title !== title) document.title = title;
  };
  shell.currentPathChanged.connect(show);
  // JupyterLab writes its own title whenever the layout changes.
  new MutationObserver(show).observe(document.querySelector("title"), { childList: true });
}

function folder(path) {
  const name = path.split("/").at(-2);
  if (!name || name === "notebooks") return "";
  return `${name}/`;
}
