// Starts reveal.js once MathJax has drawn the formulas, since a formula's lines can be steps.
"use strict";
{
  const ROWS = {
    "is-formula": (block) => block.querySelector("[data-mml-node=mtable]")?.querySelectorAll(":scope > g") ?? [],
    "is-table": (block) => block.querySelectorAll("tbody tr"),
    "is-list": (block) => block.querySelectorAll("li"),
    "is-listing": (block) => block.querySelectorAll(".row"),
  };

  // reveal.js's own notation, as in <!-- .element: class="fragment" -->.
  function applyComments() {
    const comments = document.createNodeIterator(document.querySelector(".slides"), NodeFilter.SHOW_COMMENT);
    for (let comment; (comment = comments.nextNode()); ) {
      const [, kind, attributes] = comment.data.match(/^\s*\.(slide|element):?(.*)/s) ?? [];
      if (!kind) continue;
      const element = comment.parentElement.closest("li, h2, .block") ?? comment.previousElementSibling;
      const target = kind === "slide" ? comment.parentElement.closest("section") : element;
      for (const [, name, value] of attributes.matchAll(/([\w-]+)="([^"]*)"/g)) {
        target?.setAttribute(name, name === "class" ? `${target.className} ${value}` : value);
      }
    }
  }

  function markSteps() {
    for (const [kind, rowsOf] of Object.entries(ROWS)) {
      for (const block of document.querySelectorAll(`.steps.${kind}`)) {
        [...rowsOf(block)].slice(1).forEach((row) => row.classList.add("fragment"));
      }
    }
  }

  // A control keeps the arrow keys. A presenter's clicker sends these, and must still turn the slide.
  function leaveControl(event) {
    if (!event.target.closest(".course-panel, .course-playground")) return;
    const action = { PageDown: Reveal.next, PageUp: Reveal.prev, Escape: () => {} }[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.blur();
    action();
  }

  async function start() {
    await MathJax.startup.defaultPageReady();
    // The speaker view lacks the styles that hide the copy for screen readers.
    document.querySelectorAll(".notes mjx-assistive-mml").forEach((copy) => copy.remove());
    applyComments();
    // A handout is read before the votes are taken.
    const asked = new URLSearchParams(location.search);
    if (asked.has("print-pdf") && !asked.has("showNotes") && !asked.has("answers")) {
      document.querySelectorAll(".answer").forEach((answer) => answer.remove());
    }
    markSteps();
    for (const moving of document.querySelectorAll(".course-controls, .course-playground")) {
      moving.dataset.preventSwipe = "";
    }
    addEventListener("keydown", leaveControl, { capture: true });
    await Reveal.initialize({
      width: 1280,
      height: 720,
      margin: 0,
      maxScale: 4,
      center: false,
      hash: true,
      fragmentInURL: true,
      transition: "none",
      slideNumber: "c",
      controls: matchMedia("(pointer: coarse)").matches,
      scrollActivationWidth: null,
      pdfSeparateFragments: false,
      pdfMaxPagesPerSlide: 1,
      plugins: [RevealNotes],
    });
    Reveal.on("slidechanged", () => document.activeElement.blur());
  }

  window.MathJax = {
    options: { enableMenu: false },
    startup: { elements: [".math"], pageReady: start },
  };
}
