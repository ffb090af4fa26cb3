// How Python finds a module that the reader has saved beside a notebook.
const STARTUP = "/etc/ipython/startup";

// Python lists a folder again only when its date changes, and on the drive it never does.
const LIST_AFRESH = `
def _forget_the_listing(_):
    import os, sys
    sys.path_importer_cache.pop(os.getcwd(), None)

get_ipython().events.register("pre_run_cell", _forget_the_listing)
del _forget_the_listing
`;

export function importFromTheDrive(python) {
  // Each look into the notebook's folder is a trip to the page and back. Pyodide has every import
  // look there first. IPython puts the folder back, behind the standard library.
  python.runPython("import sys; sys.path.remove('')");
  python.FS.mkdirTree(STARTUP);
  python.FS.writeFile(`${STARTUP}/course.py`, LIST_AFRESH);
}
