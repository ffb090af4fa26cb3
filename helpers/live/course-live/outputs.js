// Pictures get their alt text. A widget that has no kernel says so, and says what to run.
import { keepWork } from "./keeping.js";
import { tendPanel } from "./panel.js";

const WIDGET = "application/vnd.jupyter.widget-view+json";
const RUN = "Choose Run > Run All Cells to make it live.";
const SAVED = `This is a saved copy. ${RUN}`;
const STOPPED = `This stopped with its kernel, and may be out of date. ${RUN}`;
const CUT_OFF = `Jupyter is not answering. If it has stopped, start it again. ${RUN}`;
const POINTS_KEPT = " Any points that you placed will come back.";

// The widget manager keeps the models of a kernel that has gone, and would draw them again.
const stopped = new Set();

// The widget manager puts its own factory into each notebook's registry whenever it likes, so a
// factory of ours would not last. Every renderer passes through this method.
export function extendRenderers(Registry, notebooks) {
  const create = Registry.prototype.createRenderer;
  Registry.prototype.createRenderer = function (type) {
    const renderer = create.call(this, type);
    const render = renderer.renderModel.bind(renderer);
    const notebook = () => notebooks.find((notebook) => notebook.content.rendermime === this);
    const kernel = () => notebook()?.sessionContext.session?.kernel;
    if (type === "image/png") {
      renderer.renderModel = (output) => render(output).then(() => describe(renderer.node, output));
    } else if (type === WIDGET) {
      renderer.renderModel = (output) => showWidget(renderer, render, output, this, kernel);
      keepWork(renderer.node, notebook);
    }
    return renderer;
  };
}

// Running many cells moves the view to the last of them, far from the first one that refused.
export function showRefusals(actions) {
  const unrefused = new WeakSet();
  actions.executionScheduled.connect((_, { notebook }) => unrefused.add(notebook));
  actions.executed.connect((_, { notebook, cell, error }) => {
    if (error?.errorName !== "Refusal" || !unrefused.delete(notebook)) return;
    notebook.activeCellIndex = notebook.widgets.indexOf(cell);
    notebook.scrollToCell(cell, "end");
  });
}

function describe(node, { data, metadata }) {
  const alt = metadata["image/png"]?.alt;
  if (alt) node.querySelector("img").alt = alt;
  if (data[WIDGET] || metadata.course_panel || metadata.course_playground) {
    node.prepend(note(SAVED + comfort(metadata)));
  }
}

// A playground's stand-in shows its start, which looks as if the learner's points had gone.
const comfort = (metadata) => (metadata.course_playground ? POINTS_KEPT : "");

async function showWidget(renderer, render, output, registry, kernel) {
  const { [WIDGET]: view, ...data } = output.data;
  const id = view.model_id;
  const type = registry.preferredMimeType(data, "any");
  if (!type || !id) return render(output);

  const standIn = registry.createRenderer(type);
  const metadata = { [type]: output.metadata[type] };
  await standIn.renderModel({ data, metadata, trusted: output.trusted });
  renderer.disposed.connect(() => standIn.dispose());
  const showStandIn = () => renderer.node.replaceChildren(note(SAVED + comfort(output.metadata)), standIn.node);
  if (stopped.has(id)) return showStandIn();

  // The renderer writes "Loading widget" at once, and later either the widget or an error.
  const earlier = renderer.widgets.length;
  const drawn = render(output);
  showStandIn();
  renderer.addClass("course-loading");
  await drawn;
  renderer.removeClass("course-loading");
  const widget = renderer.widgets[earlier];
  if (!widget) return showStandIn();

  const manager = widget._view?.model.widget_manager; // the renderer offers no public way to it
  for (const panel of renderer.node.querySelectorAll(".course-panel")) tendPanel(panel, manager);
  if (kernel()) watch(kernel(), widget, id, comfort(output.metadata));
}

function watch(kernel, widget, id, more) {
  const warning = note("");
  warning.role = "status";
  widget.node.before(warning);
  const check = () => {
    if (kernel.isDisposed || /restarting|dead/.test(kernel.status)) stopped.add(id);
    const cutOff = kernel.connectionStatus !== "connected";
    if (stopped.has(id)) warning.textContent = STOPPED + more;
    else if (cutOff) warning.textContent = CUT_OFF + more;
    else warning.textContent = "";
    widget.node.inert = stopped.has(id) || cutOff;
  };
  // With the widget as receiver, these connections end when it does.
  for (const signal of [kernel.statusChanged, kernel.connectionStatusChanged, kernel.disposed]) {
    signal.connect(check, widget);
  }
  check();
}

function note(textContent) {
  return Object.assign(document.createElement("p"), { className: "course-note", textContent });
}
