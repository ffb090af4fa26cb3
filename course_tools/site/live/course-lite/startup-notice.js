// Says that Python is on its way, and what to do when it does not come.
import { pageInBook } from "./book-link.js";
import { button, link, notice } from "./notice.js";

export function reportStart(panel, kernels, course) {
  const session = panel.sessionContext;
  const { show, hide } = notice(panel);
  const worker = new BroadcastChannel("course-lite"); // pyodide-loader.js writes to it
  let watched;

  const toBook = () =>
    link("Read this in the book, which needs no Python", pageInBook(panel.context.path, course));
  const showStarting = () => show("news", `Starting Python. ${course.download}`);
  const showLate = (host) =>
    show(
      "warning",
      `Python is late: no file has come from ${host} for a while. On a slow connection, keep ` +
        `waiting. ${adviceOnFilters(host)}`,
      toBook(),
    );

  async function watch() {
    const id = session.session?.kernel?.id;
    if (!id) return;
    const kernel = await kernels.getModel(id);
    if (!kernel || kernel === watched) return;
    watched = kernel;
    showStarting();
    worker.onmessage = ({ data }) => {
      if (data.lateFrom) showLate(data.lateFrom);
      else showStarting();
    };
    let problem;
    try {
      await kernel.ready;
    } catch (error) {
      problem = String(error);
    }
    if (kernel !== watched) return;
    worker.onmessage = null;
    if (!problem || kernel.isDisposed) return hide();
    await session.shutdown(); // or the cells that were run would show [*] for ever
    const again = button("Try again", () => session.changeKernel({ name: kernel.name }));
    show("failure", explain(problem), again, toBook());
  }

  // A restart makes a new kernel with the old id, and shows only as a change of status.
  session.kernelChanged.connect(watch, panel);
  session.statusChanged.connect(watch, panel);
  session.connectionStatusChanged.connect(watch, panel);
  panel.disposed.connect(() => worker.close());
}

function explain(problem) {
  const address = problem.match(/^Could not download (\S+)/)?.[1];
  if (!address) return `Python could not start: ${problem.trim().split("\n").at(-1)}`;
  const { host, pathname } = new URL(address);
  return (
    `Python could not start, because ${pathname.split("/").at(-1)} could not be downloaded from ` +
    `${host}. Check that you are online. ${adviceOnFilters(host)}`
  );
}

function adviceOnFilters(host) {
  return `If your school or office filters the web, ask for ${host} to be allowed.`;
}
