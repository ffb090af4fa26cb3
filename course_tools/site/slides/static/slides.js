// Starts reveal.js once MathJax has drawn the formulas, since a formula's lines can be steps.
"use strict";
{
  const SMALLEST = 24; // px
  const LEEWAY = 4; // px, for the tails of a last line's letters

  function markSteps() {
    for (const block of document.querySelectorAll(".steps")) {
      const formula = block.matches(".math") && block.querySelector("[data-mml-node=mtable]");
      const rows = formula ? formula.querySelectorAll(":scope > g") : block.querySelectorAll("tbody tr, table:not(:first-child), li, .row");
      [...rows].slice(1).forEach((row) => row.classList.add("fragment"));
    }
  }

  // TeX's 3pt lets the fractions and sums of two lines all but touch. A matrix keeps its spacing.
  function spaceLines({ data }) {
    for (const { attributes } of data.getList("mtable")) {
      if (attributes.get("displaystyle")) attributes.set("rowspacing", "0.65em");
    }
  }

  // Few words grow to fill the slide, and too many shrink, down to what the back row can read.
  function fitWords(section) {
    const body = section.querySelector(".body");
    section.style.display = "block";
    for (let size = parseInt(getComputedStyle(body).fontSize); size >= SMALLEST; size -= 2) {
      body.style.fontSize = `${size}px`;
      if (Math.max(body.scrollHeight - body.clientHeight, body.scrollWidth - body.clientWidth) <= LEEWAY) break;
    }
    section.style.display = "";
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
    MathJax.startup.input[0].postFilters.add(spaceLines);
    await MathJax.startup.defaultPageReady();
    // The speaker view lacks the styles that hide the copy for screen readers.
    document.querySelectorAll(".notes mjx-assistive-mml").forEach((copy) => copy.remove());
    // A handout is read before the votes are taken.
    const asked = new URLSearchParams(location.search);
    if (asked.has("print-pdf") && !asked.has("showNotes") && !asked.has("answers")) {
      document.querySelectorAll(".answer").forEach((answer) => answer.remove());
    }
    markSteps();
    await Promise.allSettled([...document.fonts].map((font) => font.load()));
    document.querySelectorAll(".slides > section").forEach(fitWords);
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
      backgroundTransition: "none",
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
