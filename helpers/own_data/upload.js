// Jupyter closes its connection on a message that is too large, so the size is checked here.
export default {
  render({ model, el }) {
    const input = Object.assign(document.createElement("input"), { type: "file" });
    input.style.display = "none"; // a page's own styles can outweigh `hidden`
    const button = Object.assign(document.createElement("button"), {
      className: "jupyter-widgets jupyter-button widget-button widget-upload",
      textContent: "Upload",
      onclick: () => input.click(),
    });
    input.onchange = async () => {
      const [file] = input.files;
      if (!file) return;
      const content = file.size <= model.get("limit") ? [await file.arrayBuffer()] : [];
      model.send({ name: file.name, size: file.size }, undefined, content);
      input.value = ""; // or the same file, once corrected, could not be chosen again
    };
    el.append(button, input);
  },
};
