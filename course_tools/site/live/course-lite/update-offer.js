// A copy saved in the browser hides the published notebook. This offers the newer one.
import { isBehind, mergeVersions } from "./merge-versions.js";
import { button, notice } from "./notice.js";

export async function offerUpdate(panel, contents, course) {
  const { context } = panel;
  await context.ready;
  const { path } = context;
  if (!course.notebooks.includes(path)) return;
  const published = await fetch(new URL(`files/${path}`, course.top), { cache: "no-cache" })
    .then((response) => response.json())
    .catch(() => null); // offline: the next visit will ask again
  if (!published || panel.isDisposed) return;

  const { show, hide } = notice(panel);
  const update = button("Update, and keep my work", takeUpdate);
  const close = button("Close", hide);

  async function takeUpdate() {
    show("news", "Updating…");
    let copy;
    try {
      copy = await keepCopy(context, contents);
    } catch (error) {
      const why = `a spare copy could not be saved (${error.message || error.name})`;
      show("failure", `Nothing was changed, because ${why}.`, update, close);
      return;
    }
    context.model.fromJSON(mergeVersions(context.model.toJSON(), published));
    await context.save();
    show(
      "news",
      "This is now the newest version, with your answers and your own cells in it. Run it again " +
        `from the top. The notebook as you had it is in the same folder, as “${copy}”.`,
      close,
    );
    close.focus();
  }

  if (!context.model.getMetadata("course_release")) {
    show(
      "warning",
      "You are looking at your saved copy, which was uploaded or comes from an early release, " +
        "and cannot be updated. To get the published notebook beside it, rename this one in " +
        "the file browser.",
      close,
    );
  } else if (isBehind(context.model.toJSON(), published)) {
    show(
      "warning",
      "A newer version of this notebook has been published. You are looking at your saved copy.",
      update,
      button("Not now", hide),
    );
  }
}

// Returns the copy's name, which no file had.
async function keepCopy(context, contents) {
  const stem = context.path.replace(/\.ipynb$/, "");
  let path = `${stem} (before update).ipynb`;
  for (let n = 2; await exists(path, contents); n++) {
    path = `${stem} (before update ${n}).ipynb`;
  }
  await contents.save(path, { type: "notebook", format: "json", content: context.model.toJSON() });
  return path.split("/").at(-1);
}

async function exists(path, contents) {
  try {
    await contents.get(path, { content: false });
    return true;
  } catch {
    return false;
  }
}
