// Follows a link to a section, whose heading ends in <a id="..."></a>.
//
// JupyterLab looks for the id only in cells that it has drawn, and so misses it in a notebook that
// the link has just opened. A cell's own id it always finds, so we go to the heading's cell first.
export function followSectionLinks({ content: notebook }) {
  const setFragment = notebook.setFragment.bind(notebook);
  notebook.setFragment = async (fragment) => {
    const anchor = `<a id="${fragment.slice(1)}">`;
    const cell = notebook.widgets.find(({ model }) => model.sharedModel.source.includes(anchor));
    if (cell) await setFragment(`#cell-id=${cell.model.id}`);
    await setFragment(fragment);
  };
}
