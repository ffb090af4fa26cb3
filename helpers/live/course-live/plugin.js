// Connects each part of the extension to JupyterLab.
import { informChecks } from "./checks.js";
import { playDownLeftOut } from "./left-out.js";
import { extendRenderers, showRefusals } from "./outputs.js";
import { followSectionLinks } from "./sections.js";

// `shared(name)` gives one of JupyterLab's packages.
export async function createPlugin(shared) {
  const { PageConfig } = await shared("@jupyterlab/coreutils");
  const { RenderMimeRegistry } = await shared("@jupyterlab/rendermime");
  const { INotebookTracker, NotebookActions } = await shared("@jupyterlab/notebook");
  return {
    id: "course-live:plugin",
    autoStart: true,
    requires: [INotebookTracker],
    activate(app, notebooks) {
      extendRenderers(RenderMimeRegistry, notebooks);
      playDownLeftOut(PageConfig);
      showRefusals(NotebookActions);
      notebooks.widgetAdded.connect((_, panel) => informChecks(panel));
      notebooks.widgetAdded.connect((_, panel) => followSectionLinks(panel));
    },
  };
}
