// Connects each part of the extension to JupyterLab. The site's build adds course-live's entry.js.
import { keepAddress, showWhatWasAsked } from "./address.js";
import { askToKeepStorage, saveAsItChanges } from "./autosave.js";
import { addBookLink } from "./book-link.js";
import { startPythonEarly } from "./early-start.js";
import { keepFileBrowserShut, onPhone } from "./phone.js";
import { explainMissingFiles, waitForServiceWorker } from "./service-worker.js";
import { keepSessionsApart } from "./sessions.js";
import { reportStart } from "./startup-notice.js";
import { honourStopOnError } from "./stop-on-error.js";
import { syncWithOtherTabs } from "./tab-sync.js";
import { showFolderInTitles, showFolderOnTab } from "./titles.js";
import { offerUpdate } from "./update-offer.js";

// `shared(name)` gives one of JupyterLab's packages, and `asked` is the address that was opened.
export async function createPlugin(shared, asked) {
  const { PageConfig } = await shared("@jupyterlab/coreutils");
  const top = new URL(PageConfig.getBaseUrl(), location);
  const course = { top, ...JSON.parse(PageConfig.getOption("course")) };
  if (asked.searchParams.get("path")?.endsWith(".ipynb")) startPythonEarly(PageConfig, course);

  const { IDocumentWidgetOpener } = await shared("@jupyterlab/docmanager");
  const { INotebookTracker, NotebookActions } = await shared("@jupyterlab/notebook");
  const { IDefaultDrive } = await shared("@jupyterlab/services");
  const { IServiceWorkerManager } = await shared("@jupyterlite/apputils");
  const { IKernelClient, IKernelSpecs } = await shared("@jupyterlite/services");
  const { Widget } = await shared("@lumino/widgets");

  if (onPhone) PageConfig.setOption("mode", "single-document");

  function activate(app, notebooks, opener, drive, kernels, specs, serviceWorker) {
    const { contents, sessions } = app.serviceManager;
    keepSessionsApart(sessions);
    app.started.then(() => honourStopOnError(specs));
    askToKeepStorage(contents);
    keepAddress(app, asked);
    showFolderInTitles(app.shell);
    if (onPhone) keepFileBrowserShut(app);
    showWhatWasAsked(app, notebooks, asked);
    explainMissingFiles(NotebookActions, serviceWorker);

    const savers = new WeakMap(); // by context, which two views of one file share
    opener.opened.connect((_, widget) => {
      const { context } = widget;
      if (savers.has(context)) return;
      if (context.factoryName === "notebook") syncWithOtherTabs(context, drive);
      savers.set(context, saveAsItChanges(widget));
    });
    NotebookActions.selectionExecuted.connect((_, { notebook }) => {
      const saveNow = savers.get(notebook.parent.context);
      saveNow();
    });
    notebooks.widgetAdded.connect((_, panel) => {
      showFolderOnTab(panel);
      addBookLink(panel, course, Widget);
      reportStart(panel, kernels, course);
      offerUpdate(panel, contents, course);
    });
    return waitForServiceWorker(serviceWorker); // no notebook opens before this
  }

  return {
    id: "course-lite:plugin",
    autoStart: true,
    requires: [
      INotebookTracker,
      IDocumentWidgetOpener,
      IDefaultDrive,
      IKernelClient,
      IKernelSpecs,
      IServiceWorkerManager,
    ],
    activate,
  };
}
