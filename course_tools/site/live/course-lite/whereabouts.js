// Says which notebook this is, in the address and on its tabs, and leads back to the book.
import { link } from "./notice.js";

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
  restored.then(() =>
    shell.currentPathChanged.connect((_, { newValue }) => {
      path = newValue;
      show(location.pathname + location.search);
    }),
  );
}

// A lesson and its exercises differ only in their folder. A change to a tab's label would rename
// the file, so style.css draws the folder in front of it.
export function showFolderOnTab({ context, title }) {
  const show = () => (title.dataset = { ...title.dataset, folder: folder(context.path) });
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

export function pageInBook(path, course) {
  const page = course.notebooks.includes(path) ? path.replace(/ipynb$/, "html") : "index.html";
  return new URL(`../${page}`, course.top);
}

export function linkToBook({ context, toolbar }, course, Widget) {
  const node = link("Book", pageInBook(context.path, course));
  node.className = "course-book";
  node.title = "Read this in the book";
  toolbar.insertItem(0, "book", new Widget({ node })); // a phone has room for the first few only
}

function folder(path) {
  const name = path.split("/").at(-2);
  return name && name !== "notebooks" ? `${name}/` : "";
}
