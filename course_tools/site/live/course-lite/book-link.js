// The way from a live notebook back to its page in the book.
import { link } from "./notice.js";

export function pageInBook(path, course) {
  const page = course.notebooks.includes(path) ? path.replace(/ipynb$/, "html") : "index.html";
  return new URL(`../${page}`, course.top);
}

export function addBookLink({ context, toolbar }, course, Widget) {
  const node = link("Book", pageInBook(context.path, course));
  node.className = "course-book";
  node.title = "Read this in the book";
  toolbar.insertItem(0, "book", new Widget({ node })); // a phone has room for the first few only
}
