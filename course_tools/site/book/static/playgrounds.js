// The book's playgrounds. The first scene comes with the page; Python is fetched at the first change.
"use strict";
{
  let python; // one for the page: a function from a request to the promise of its scene
  let hasFailed = false;

  function startPython({ folder, pyodide }) {
    const worker = new Worker(`${folder}worker.js`, { type: "module" });
    const waiting = new Map();
    function fail(cause) {
      worker.terminate();
      python = undefined;
      hasFailed = true;
      for (const { reject } of waiting.values()) reject(cause);
    }
    worker.onerror = () => fail("The worker did not start.");
    worker.onmessage = ({ data }) => {
      if (data.error) return fail(data.error);
      waiting.get(data.ticket).resolve(data);
      waiting.delete(data.ticket);
    };
    const address = new URL(pyodide, location).href;
    return (request) =>
      new Promise((resolve, reject) => {
        waiting.set(request.ticket, { resolve, reject });
        worker.postMessage({ ...request, address, afresh: hasFailed });
      });
  }

  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  async function loadView(folder) {
    const style = element("link", { rel: "stylesheet", href: `${folder}view.css` });
    const styled = new Promise((onload, onerror) => Object.assign(style, { onload, onerror }));
    document.head.prepend(style);
    const [view] = await Promise.all([import(new URL(`${folder}view.js`, location)), styled]);
    return view;
  }

  async function bringToLife(box) {
    const [picture, note, script] = box.children;
    const data = JSON.parse(script.textContent);
    const { setup, scene, host, download } = data;
    const say = (...parts) => note.replaceChildren(...parts);
    if (location.protocol === "file:") {
      return say("This is a picture of a playground. Its points move when the book is on a web server.");
    }
    const code = await loadView(data.folder).catch(() => null);
    if (!code) return say("This playground did not load, so it stays a picture. Reload the page to try again.");

    function open() {
      const place = element("div");
      let answered = false;
      const view = code.mount(place, setup, scene, async (request) => {
        if (!answered) say(`Loading Python and NumPy from ${host} (${download}). The fit will follow.`);
        try {
          python ??= startPython(data);
          view.show(await python({ ...request, setup }));
          if (!answered) say("Python is running in this page. Your points are sent nowhere.");
          answered = true;
        } catch (cause) {
          console.warn(cause);
          view.close();
          place.replaceWith(picture);
          say(
            `Python did not load from ${host}, so this stays a picture. ` +
              "You may be offline, or your network may block or damage the download. ",
            element("button", { type: "button", textContent: "Try again", onclick: open }),
          );
        }
      });
      picture.replaceWith(place);
      say(`Your first change here downloads Python and NumPy from ${host} (${download}).`);
    }
    open();
  }

  document.addEventListener("DOMContentLoaded", () =>
    document.querySelectorAll(".course-playground").forEach(bringToLife),
  );
}
