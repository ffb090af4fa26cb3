// A module federation container with no build step, as in helpers/live/course-live/entry.js.
{
  const here = document.currentScript.src;
  const asked = new URL(location); // JupyterLite soon rewrites the address
  let scope;
  const shared = async (name) => (await Object.values(scope[name])[0].get())();

  (window._JUPYTERLAB ??= {})["course-lite"] = {
    init(sharedPackages) {
      scope = sharedPackages;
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
