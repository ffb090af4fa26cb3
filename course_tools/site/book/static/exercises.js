// The exercise pages: show the feedback on each answer, keep the answers, and count them.
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  const tally = document.querySelector(".course-tally");
  if (!tally) return;

  const HEADLINES = {
    right: "✓ Right.",
    wrong: "✗ Wrong.",
    blank: "○ Not tried.",
    unread: "? Not understood.",
  };
  const forms = [...document.querySelectorAll(".course-answer")];
  const writings = [...document.querySelectorAll(".course-writing")];
  // Storage belongs to the whole host, where another course may have the same exercises.
  const course = new URL(tally.dataset.top || ".", location.href).pathname;
  const keyOf = (box) => `course-answers:${course}:${box.dataset.exercise}`;
  const nameOf = (box) => box.dataset.name ?? "text";

  /** An exercise's answers by name, each as {text, verdict}. Only a checked one has a verdict. */
  function stored(box) {
    try {
      return { ...JSON.parse(localStorage.getItem(keyOf(box))) };
    } catch {
      return {};
    }
  }

  function changeStorage(change) {
    try {
      change(localStorage);
    } catch {
      tally.querySelector(".course-kept").textContent =
        "This browser is not letting the page keep your answers, so they go when you leave it.";
    }
  }

  function keep(box, text, verdict) {
    const answers = { ...stored(box), [nameOf(box)]: { text, verdict } };
    changeStorage((storage) => storage.setItem(keyOf(box), JSON.stringify(answers)));
  }

  const shown = (value) =>
    Array.isArray(value) ? `[${value.map(shown).join(", ")}]` : `${+value.toPrecision(6)}`;

  function showFeedback(form, { verdict = "", message, note = "", value, shape } = {}) {
    form.dataset.verdict = verdict;
    const headline = form.querySelector(".course-verdict");
    headline.replaceChildren();
    if (verdict) headline.append(element("strong", HEADLINES[verdict]), ` ${note}`);
    for (const text of form.querySelectorAll("[data-message]")) {
      text.hidden = text.dataset.message !== message;
    }
    for (const slot of form.querySelectorAll(".course-found-shape")) slot.textContent = shape ?? "";
    form.querySelector(".course-read-as").textContent =
      value === undefined ? "" : `Read as ${shown(value)}`;
  }

  function check(form) {
    const outcome = courseJudge(JSON.parse(form.dataset.check), form.elements.answer.value);
    showFeedback(form, outcome);
    return outcome.verdict;
  }

  /** A stored verdict only says that the answer was checked: the check may have changed since. */
  function restore(box) {
    const saved = stored(box)[nameOf(box)];
    const text = typeof saved?.text === "string" ? saved.text : "";
    for (const input of box.querySelectorAll("input, textarea")) {
      if (input.type === "radio") input.checked = input.value === text;
      else input.value = text;
    }
    if (!forms.includes(box)) return;
    if (saved?.verdict && box.elements.answer.value) check(box);
    else showFeedback(box);
  }

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  const rightOf = (some) => some.filter((form) => form.dataset.verdict === "right").length;

  function progressRow(id) {
    const own = forms.filter((form) => form.dataset.exercise === id);
    const section = own[0].closest("section");
    const heading = section?.querySelector("h1, h2, h3, h4").cloneNode(true);
    heading?.querySelector(".headerlink").remove();
    const link = element("a", heading?.textContent ?? id);
    link.href = `#${section?.id ?? ""}`;
    const judged = own.some((form) => ["right", "wrong"].includes(form.dataset.verdict));
    const mark = rightOf(own) === own.length ? "✓ " : "";
    const score = element("td", judged ? `${mark}${rightOf(own)} of ${own.length}` : "–");
    const rest = section?.querySelector(".course-in-notebook") ? " (without its code)" : "";
    return element("tr", element("td", link, rest), score);
  }

  function count() {
    if (!forms.length) return;
    const total = `${rightOf(forms)} of ${forms.length} answers right`;
    tally.querySelector(".course-count").textContent = total;
    const ids = [...new Set(forms.map((form) => form.dataset.exercise))];
    const table = element(
      "table",
      element("thead", element("tr", element("th", "Exercise"), element("th", "Right"))),
      element("tbody", ...ids.map(progressRow)),
    );
    const scope = " on this page. The live notebook keeps its own count.";
    document
      .querySelector(".course-progress")
      ?.replaceChildren(element("p", element("strong", total), scope), table);
  }

  for (const form of forms) {
    form.addEventListener("input", () => {
      showFeedback(form);
      keep(form, form.elements.answer.value);
      count();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      keep(form, form.elements.answer.value, check(form));
      count();
      form.querySelector(".course-feedback").scrollIntoView({ block: "nearest" });
    });
  }
  for (const box of writings) {
    box.addEventListener("input", (event) => keep(box, event.target.value));
  }

  const boxes = [...forms, ...writings];
  tally.querySelector(".course-clear").addEventListener("click", () => {
    if (!confirm("Clear everything that you have chosen and written on this page?")) return;
    changeStorage((storage) => boxes.forEach((box) => storage.removeItem(keyOf(box))));
    boxes.forEach(restore);
    count();
  });
  // Another tab has changed an answer.
  addEventListener("storage", ({ key }) => {
    boxes.filter((box) => key === null || key === keyOf(box)).forEach(restore);
    count();
  });

  // Say now, and not after an hour's work, if nothing can be kept.
  changeStorage((storage) => {
    storage.setItem("course-answers", "");
    storage.removeItem("course-answers");
  });
  boxes.forEach(restore);
  count();
});
