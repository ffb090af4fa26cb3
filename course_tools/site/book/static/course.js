// What every page of the book needs, beyond its theme.
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  for (const box of document.querySelectorAll(".course-picture")) {
    box.addEventListener("click", () => box.classList.toggle("course-enlarged"));
  }
  // The theme leaves a phone's contents drawer open over the section that was chosen in it.
  for (const drawer of document.querySelectorAll("dialog")) {
    drawer.addEventListener("click", ({ target }) => target.closest("a[href]") && drawer.close());
  }
  if (location.protocol === "file:") {
    for (const link of document.querySelectorAll(".course-live")) {
      link.removeAttribute("href");
      link.textContent = "The live notebook needs a web server";
    }
  }
});
