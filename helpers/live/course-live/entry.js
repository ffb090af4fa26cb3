// JupyterLab loads an extension as a module federation container: an object with `init` and `get`.
// A bundler usually writes this. With nothing to bundle, it is short enough to need no build step.
// It serves any extension whose folder has a plugin.js and a style.css: course-lite too.
{
  const here = new URL(document.currentScript.src);
  const name = here.pathname.split("/").at(-2);
  const asked = new URL(location); // JupyterLite soon rewrites the address
  let packages;

  async function shared(packageName) {
    const [version] = Object.values(packages[packageName]);
    const load = await version.get();
    return load();
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB[name] = {
    init(sharedPackages) {
      packages = sharedPackages;
    },
    async get() {
      const { createPlugin } = await import(new URL("plugin.js", here));
      const plugin = await createPlugin(shared, asked);
      const style = { rel: "stylesheet", href: new URL("style.css", here) };
      document.head.append(Object.assign(document.createElement("link"), style));
      return () => ({ __esModule: true, default: plugin });
    },
  };
}
