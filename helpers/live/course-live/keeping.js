// A widget's view keeps a learner's work in the notebook, by an event that names a cell:
//   new CustomEvent("course-keep", { bubbles: true, detail: { cell, key, slot, text } })
// The cell's metadata is saved with the file, and goes to the kernel whenever the cell is run.

export function keepWork(node, notebook) {
  node.addEventListener("course-keep", ({ detail: { cell: id, key, slot, text } }) => {
    const cells = notebook()?.content.widgets ?? [];
    // A cell that was cut and pasted still shows its widget, and may have a new id.
    const named = cells.find(({ model }) => model.id === id);
    const cell = named ?? cells.find((cell) => cell.node.contains(node));
    cell?.model.setMetadata(key, { ...cell.model.getMetadata(key), [slot]: text });
  });
}
