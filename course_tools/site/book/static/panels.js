// The book's sliders. Every position was drawn at build time, so this only chooses a picture.
"use strict";
{
  const PATIENCE = 700; // ms
  const LOADING = "Loading the picture. The one below is of another position.";
  const FAILED = "The picture for this position failed to load. The numbers are right. ";

  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // Windows onto the picture's parts, which the stylesheet shows on a phone in place of the whole.
  function makeTiles(start, tiles) {
    const [width, height] = ["width", "height"].map((name) => start.getAttribute(name));
    const tile = (kind) => ([x, y, w, h]) => {
      const part = element("div", { className: `course-${kind}` });
      const along = (at, room) => `${room > 0 ? (100 * at) / room : 0}%`;
      part.style.cssText = `--pixels: ${w}; aspect-ratio: ${w} / ${h};
        background-size: ${(100 * width) / w}% auto;
        background-position: ${along(x, width - w)} ${along(y, height - h)}`;
      return part;
    };
    const all = element("div", { className: "course-tiles", role: "img", ariaLabel: start.alt });
    for (const [kind, boxes] of Object.entries(tiles)) {
      all.appendChild(element("div")).append(...boxes.map(tile(kind)));
    }
    return all;
  }

  // A table that is too wide becomes a list, since a number cut short reads as another number.
  function fitTable(readout) {
    const [head, ...rows] = readout.querySelector("table").rows;
    for (const cell of rows.flatMap((row) => [...row.cells])) {
      cell.dataset.column = head.cells[cell.cellIndex].textContent;
    }
    if (readout.scrollWidth > readout.clientWidth) readout.classList.add("course-listed");
  }

  function drivePanel(form) {
    const { folder, texts, frames, tiles } = JSON.parse(form.querySelector("script").textContent);
    const inputs = texts.map((_, n) => form.elements[`${form.id}-${n}`]);
    const [start, frame] = form.querySelectorAll("img");
    const readout = form.querySelector(".course-readout");
    const warning = element("p", { className: "course-warning", role: "status" });
    const parts = makeTiles(start, tiles);
    const loaded = new Map();
    let wanted, timer;

    const positions = () => inputs.map((input) => Number(input.value));
    // The frames are listed with the last control changing fastest.
    const frameAt = (at) => frames[at.reduce((index, p, n) => index * texts[n].length + p, 0)];
    const layTiles = () => parts.style.setProperty("--layers", `url("${frame.src}"), url("${start.src}")`);

    function load(src) {
      if (!loaded.has(src)) {
        const picture = new Image();
        const done = new Promise((onload, onerror) => Object.assign(picture, { onload, onerror, src }));
        loaded.set(src, done);
        done.catch(() => loaded.delete(src)); // so that it can be asked for again
      }
      return loaded.get(src);
    }

    function loadNeighbours() {
      const here = positions();
      here.forEach((position, n) => {
        for (const next of [position - 1, position + 1].filter((p) => p in texts[n])) {
          load(`${folder}/${frameAt(here.with(n, next))[0]}`);
        }
      });
    }

    function showFailure() {
      warning.replaceChildren(FAILED, element("button", { textContent: "Try again", onclick: showPicture }));
    }

    async function showPicture() {
      const src = `${folder}/${frameAt(positions())[0]}`;
      wanted = src;
      form.ariaBusy = true;
      timer ??= setTimeout(() => (warning.textContent = LOADING), PATIENCE);
      const came = await Promise.all([src, start.src].map(load)).catch(() => false);
      if (src !== wanted) return;
      clearTimeout(timer);
      timer = undefined;
      form.ariaBusy = false;
      if (!came) return showFailure();
      if (!start.naturalWidth) start.src = start.getAttribute("src");
      Object.assign(frame, { loading: "eager", src });
      layTiles();
      warning.textContent = "";
    }

    form.addEventListener("input", () => {
      const here = positions();
      showPicture();
      readout.innerHTML = frameAt(here)[1];
      fitTable(readout);
      inputs.forEach((input, n) => {
        if (input.type === "range") {
          input.setAttribute("aria-valuetext", texts[n][here[n]]);
          input.nextElementSibling.textContent = texts[n][here[n]];
        }
      });
      loadNeighbours();
    });
    form.addEventListener("focusin", loadNeighbours);
    form.addEventListener("pointerenter", loadNeighbours);
    form.addEventListener("submit", (event) => event.preventDefault());
    start.addEventListener("error", showFailure);

    let width;
    new ResizeObserver(() => {
      if (width === form.clientWidth) return;
      width = form.clientWidth;
      readout.classList.remove("course-listed");
      fitTable(readout);
    }).observe(form.querySelector(".course-controls"));
    form.querySelector(".course-picture").after(parts);
    form.querySelector(".course-controls").append(warning);
    layTiles();
  }

  document.addEventListener("DOMContentLoaded", () =>
    document.querySelectorAll(".course-panel").forEach(drivePanel),
  );
}
