// A copy saved in the browser hides the published notebook. This offers the newer one.
import { isBehind, merge } from "./merge.js";
import { button, notice } from "./notice.js";

export async function offerUpdate(panel, contents, course) {
  const { context } = panel;
  await context.ready;
  const { path } = context;
  if (!course.notebooks.includes(path)) return;
  const published = await fetch(new URL(`files/${path}`, course.top), { cache: "no-cache" })
    .then((response) => response.json())
    .catch(() => null); // offline: the next visit will ask again
  if (!published || panel.isDisposed || !isBehind(context.model.toJSON(), published)) return;

  const { show, hide } = notice(panel);
  const take = button("Update, and keep my work", async () => {
    show("news", "Updating…");
    let kept;
    try {
      kept = await keepCopy(context, contents);
    } catch (error) {
      const why = `a spare copy could not be saved (${error.message || error.name})`;
      return show("failure", `Nothing was changed, because ${why}.`, take, button("Close", hide));
    }
    context.model.fromJSON(merge(context.model.toJSON(), published));
    await context.save();
    const close = button("Close", hide);
    show(
      "news",
      "This is now the newest version, with your answers and your own cells in it. Run it again " +
        `from the top. The notebook as you had it is in the same folder, as “${kept}”.`,
      close,
    );
    close.focus();
  });
  const news = context.model.getMetadata("course_release")
    ? "A newer version of this notebook has been published."
    : "This copy dates from an earlier release of the course, and differs from today's.";
  show("warning", `${news} You are looking at your saved copy.`, take, button("Not now", hide));
}

// Returns the copy's name, which no file had.
async function keepCopy(context, contents) {
  const stem = context.path.replace(/\.ipynb$/, "");
  const isTaken = (path) => contents.get(path, { content: false }).then(Boolean, () => false);
  let path = `${stem} (before update).ipynb`;
  for (let n = 2; await isTaken(path); n++) path = `${stem} (before update ${n}).ipynb`;
  await contents.save(path, { type: "notebook", format: "json", content: context.model.toJSON() });
  return path.split("/").at(-1);
}
