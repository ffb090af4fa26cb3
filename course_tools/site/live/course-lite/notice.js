// Messages that lie over the foot of a notebook, so that no cell moves when one comes or goes.

// Returns `show(kind, text, ...actions)`, which replaces what it showed before, and `hide()`.
export function notice(panel) {
  let tray = panel.node.querySelector(":scope > .course-notices");
  if (!tray) {
    tray = element("div", { className: "course-notices" });
    panel.node.prepend(tray);
  }
  const box = element("div", { className: "course-notice", role: "status" });
  tray.append(box);
  return {
    show(kind, text, ...actions) {
      if (box.firstChild?.textContent === text) return; // or a screen reader would repeat it
      box.dataset.kind = kind;
      box.role = kind === "failure" ? "alert" : "status";
      box.replaceChildren(element("p", { textContent: text }), ...actions);
    },
    hide: () => box.replaceChildren(),
  };
}

export const button = (textContent, onclick) => element("button", { textContent, onclick });

export const link = (textContent, href) => element("a", { textContent, href });

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
