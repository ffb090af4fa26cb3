// Cells as a notebook's file holds them.

// A file may hold the text as a list of lines.
export const source = (cell) => [cell.source].flat().join("");

// A Markdown cell that shows another cell's text, so that it is kept but does not run.
export function quote(words, cell) {
  const fencesInside = source(cell).match(/`{3,}/g) ?? [];
  const fence = "```" + fencesInside.join(""); // longer than any of them
  const language = cell.cell_type === "code" ? "python" : "";
  const text = `**${words}**\n\n${fence}${language}\n${source(cell)}\n${fence}`;
  return { cell_type: "markdown", metadata: {}, source: text };
}

// Of two JSON values, whatever the order of their keys.
export function same(a, b) {
  if (!isObject(a) || !isObject(b)) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}

const isObject = (value) => typeof value === "object" && value !== null;
