// In a clone, `course start` opens the originals, which still link to the lessons that course.toml
// leaves out. Here those links look like plain text, and a table's row on such a lesson is hidden.
export function playDownLeftOut(PageConfig) {
  const names = JSON.parse(PageConfig.getOption("courseLeftOut") || "[]");
  if (!names.length) return;
  const link = `a:is(${names.map((name) => `[href*="${CSS.escape(encodeURI(name))}"]`)})`;
  const style = document.createElement("style");
  style.textContent = `
    .jp-RenderedMarkdown ${link} { color: inherit !important; pointer-events: none; }
    .jp-RenderedMarkdown tr:has(> td:first-child > ${link}) { display: none; }`;
  document.head.append(style);
}
