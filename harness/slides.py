"""Measure a deck's slides in the browser."""

SCREEN = {"width": 1280, "height": 720}
SMALLEST_TEXT = 20  # px. The footer and a playground's small print are not for the back row.
SMALLEST_PICTURE_SCALE = 1.1  # times its size in the book, where its labels are about 12 px

_FAULTS = """([smallestText, smallestScale]) => {
  const sheet = Reveal.getCurrentSlide().querySelector(".sheet");
  const CLIPPING = "td, th, .body > *, .course-control";
  const faults = new Set();
  const words = (node) => `"${(node.textContent.trim() || `${node.classList}`).slice(0, 40)}"`;
  function measure() {
    for (const node of sheet.querySelectorAll("h1, h2, .body *")) {
      if (node.closest("svg *, mjx-assistive-mml, .pg-voice") || !node.checkVisibility()) continue;
      const box = node.getBoundingClientRect();
      const room = (node.closest(".body") ?? sheet).getBoundingClientRect();
      const over = Math.max(
        room.left - box.left, box.right - room.right, room.top - box.top, box.bottom - room.bottom,
        node.matches(CLIPPING) ? node.scrollWidth - node.clientWidth : 0,
        node.matches(".picture") ? node.scrollHeight - node.clientHeight : 0,
      );
      const block = node.closest(".body > *") ?? node;
      if (box.width && over > 4) faults.add(`${words(block)} overflows`);
      const hasText = [...node.childNodes].some((child) => child.data?.trim());
      const size = parseFloat(getComputedStyle(node).fontSize);
      if (hasText && size < smallestText && !node.closest(".pg-key, .pg-hint, .course-note")) {
        faults.add(`${words(block)} has text of ${size.toFixed(1)} px`);
      }
    }
    for (const picture of sheet.querySelectorAll(".course-picture > div > img:first-child")) {
      const inBook = parseFloat(picture.parentNode.style.getPropertyValue("--width"));
      const shape = picture.naturalWidth / picture.naturalHeight;
      const scale = Math.min(picture.clientWidth, picture.clientHeight * shape) / inBook;
      // A tall picture that has the slide to itself can be no larger.
      if (!(scale >= smallestScale) && !(picture.clientHeight > 560 && scale > 0.9)) {
        faults.add(`a picture has only ${scale.toFixed(2)} times its size in the book`);
      }
    }
  }
  measure();
  const fitted = parseInt(sheet.querySelector(".body").style.fontSize);
  if (fitted < 30) faults.add(`its words had to shrink to ${fitted} px`);
  const inputs = [...sheet.querySelectorAll(".course-panel input")];
  const move = (input, change) => {
    Object.assign(input, change).dispatchEvent(new Event("input", { bubbles: true }));
  };
  for (const end of ["min", "max"]) {
    for (const input of inputs) {
      move(input, input.type === "range" ? { value: input[end] } : { checked: true });
      measure();
    }
  }
  for (const form of sheet.querySelectorAll(".course-panel")) form.reset(), move(form, {});
  for (const error of Reveal.getCurrentSlide().querySelectorAll(
    "[data-mjx-error], [data-mml-node=mtext][fill=red], .math:not(:has(svg))",
  )) faults.add(`a formula is not drawn: ${error.dataset.mjxError ?? words(error)}`);
  for (const notice of sheet.querySelectorAll(".missing")) faults.add(notice.textContent);
  return [...faults];
}"""


def open_deck(page, address):
    page.goto(address)
    page.wait_for_function("window.Reveal?.isReady()")
    page.evaluate("document.fonts.ready.then(() => null)")


def each_slide(page):
    """Turns to each slide, with all its steps shown, and yields its number."""
    for index in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate("index => { Reveal.slide(index); while (Reveal.nextFragment()); }", index)
        yield index + 1


def faults(page):
    """What is wrong with the slide on show, also with each of its sliders at both ends."""
    return page.evaluate(_FAULTS, [SMALLEST_TEXT, SMALLEST_PICTURE_SCALE])
