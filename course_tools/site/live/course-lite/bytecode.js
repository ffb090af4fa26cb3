// Compiling the modules is half of Python's start. bytecode.py writes what it has compiled to a
// folder, and the browser keeps that folder for the next start.
const FOLDER = "/course-bytecode"; // also the name of its database
const PATIENCE = 10_000; // ms; another kernel can hold the database for as long as its cell runs

/** Pyodide's options, with that added. `source` is the text of bytecode.py. */
export function keepingBytecode(options, source) {
  async function fsInit(FS, { sitePackages }) {
    FS.mkdir(FOLDER);
    FS.mount(FS.filesystems.IDBFS, { autoPersist: true }, FOLDER);
    // Whatever does not come, as in a browser that stores nothing, Python compiles again.
    await new Promise((done) => {
      setTimeout(done, PATIENCE);
      FS.syncfs(true, done);
    });
    FS.writeFile(`${sitePackages}/sitecustomize.py`, source);
  }
  return { ...options, env: { ...options.env, COURSE_BYTECODE: FOLDER }, fsInit };
}
