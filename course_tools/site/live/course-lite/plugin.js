// Connects each part of the extension to JupyterLab.
import { arrive, onPhone } from "./arrival.js";
import * as drive from "./drive.js";
import { honourStopOnError } from "./errors.js";
import { askToKeepStorage, saveAsItChanges } from "./saving.js";
import { keepSessionsApart } from "./sessions.js";
import { reportStart } from "./starting.js";
import { keepInStep } from "./stored.js";
import { offerUpdate } from "./updates.js";
import * as whereabouts from "./whereabouts.js";

// `shared(name)` gives one of JupyterLab's packages, and `asked` is the address that was opened.
export async function createPlugin(shared, asked) {
  const { PageConfig } = await shared("@jupyterlab/coreutils");
  const { IDocumentWidgetOpener } = await shared("@jupyterlab/docmanager");
  const { INotebookTracker, NotebookActions } = await shared("@jupyterlab/notebook");
  const { IDefaultDrive } = await shared("@jupyterlab/services");
  const { IServiceWorkerManager } = await shared("@jupyterlite/apputils");
  const { IKernelClient, IKernelSpecs } = await shared("@jupyterlite/services");
  const { Widget } = await shared("@lumino/widgets");

  const top = new URL(PageConfig.getBaseUrl(), location);
  const course = { top, ...JSON.parse(PageConfig.getOption("course")) };
  if (onPhone) PageConfig.setOption("mode", "single-document");

  function activate(app, notebooks, opener, storage, kernels, specs, serviceWorker) {
    const { contents, sessions } = app.serviceManager;
    keepSessionsApart(sessions);
    app.started.then(() => honourStopOnError(specs));
    askToKeepStorage(contents);
    whereabouts.keepAddress(app, asked);
    whereabouts.showFolderInTitles(app.shell);
    arrive(app, notebooks, asked);
    drive.explainMissingFiles(NotebookActions, serviceWorker);

    const savers = new WeakMap(); // by context, which two views of one file share
    opener.opened.connect((_, widget) => {
      const { context } = widget;
      if (savers.has(context)) return;
      if (context.factoryName === "notebook") keepInStep(context, storage);
      savers.set(context, saveAsItChanges(widget));
    });
    NotebookActions.selectionExecuted.connect((_, { notebook }) => {
      savers.get(notebook.parent.context)();
    });
    notebooks.widgetAdded.connect((_, panel) => {
      whereabouts.showFolderOnTab(panel);
      whereabouts.linkToBook(panel, course, Widget);
      reportStart(panel, kernels, course);
      offerUpdate(panel, contents, course);
    });
    return drive.settled(serviceWorker); // no notebook opens before this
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
