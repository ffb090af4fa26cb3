// What ipywidgets' own views lack: names and values for a screen reader, a warning while the
// picture lags behind the controls, and a picture that a phone can show.
import { FramesAhead } from "./ahead.js";

const PATIENCE = 700; // ms; a move takes far less
const WAITING = "Waiting for Python. The picture and the numbers are of an earlier position.";

export function tendPanel(panel, manager) {
  const warning = Object.assign(document.createElement("p"), { className: "course-note" });
  warning.role = "status";
  let timer;
  let lastDrawn;
  let ahead;

  const tend = () => {
    const numbers = panel.querySelector("[data-positions]");
    if (!numbers) return;
    const picture = panel.querySelector("img");
    if (!panel.contains(warning)) {
      panel.append(warning);
      const content = numbers.parentNode;
      manager?.get_model(numbers.dataset.model).then((model) => {
        ahead = new FramesAhead(model, picture, content, tendUnobserved);
      });
    }
    const controls = [...panel.querySelectorAll(".widget-hslider, .widget-toggle-buttons")];
    const indices = controls.map(describeControl);
    const positions = indices.join();
    const described = numbers.querySelector("[data-tiles]");
    if (described && !panel.querySelector(".course-tiles")) addTiles(picture, described);
    describeResults(picture, numbers.parentNode);

    const answered = numbers.dataset.positions;
    const drawn = ahead?.follow(indices, answered, focusedSlider(controls)) ?? answered;
    // A new picture starts the wait afresh, so that a long drag sets off no warning.
    if (drawn === positions || drawn !== lastDrawn) {
      clearTimeout(timer);
      timer = undefined;
      warning.textContent = "";
    }
    lastDrawn = drawn;
    if (drawn !== positions) {
      timer ??= setTimeout(() => {
        warning.textContent = WAITING;
      }, PATIENCE);
    }
  };

  // The views are added one by one, and the slider writes its own aria-valuetext at every move.
  const observer = new MutationObserver(tendUnobserved);
  function tendUnobserved() {
    observer.disconnect();
    tend();
    const attributeFilter = ["aria-valuetext", "class"];
    observer.observe(panel, { subtree: true, childList: true, attributeFilter });
  }
  tendUnobserved();
  for (const event of ["focusin", "focusout"]) panel.addEventListener(event, tendUnobserved);
}

function focusedSlider(controls) {
  const handles = controls.map((control) => control.querySelector("[role=slider]"));
  const number = handles.indexOf(document.activeElement);
  if (number >= 0) return { number, last: Number(handles[number].ariaValueMax) };
}

// Returns the control's position in its list.
function describeControl(control) {
  const name = control.querySelector(".widget-label").textContent;
  const handle = control.querySelector("[role=slider]");
  if (handle) {
    handle.ariaLabel = name;
    handle.ariaValueText = control.querySelector(".widget-readout").textContent;
    return Number(handle.ariaValueNow);
  }
  Object.assign(control, { role: "group", ariaLabel: name });
  const buttons = [...control.querySelectorAll("button")];
  for (const button of buttons) button.ariaPressed = button.classList.contains("mod-active");
  return buttons.findIndex((button) => button.ariaPressed === "true");
}

// Copies of the picture's parts, which the stylesheet stacks on a phone in place of the whole.
function addTiles(picture, { ariaLabel, dataset }) {
  const all = document.createElement("div");
  Object.assign(all, { className: "course-tiles", role: "img", ariaLabel });
  const painters = [];
  for (const [kind, boxes] of Object.entries(JSON.parse(dataset.tiles))) {
    const group = all.appendChild(document.createElement("div"));
    for (const [left, top, width, height] of boxes) {
      const tile = group.appendChild(document.createElement("canvas"));
      Object.assign(tile, { className: `course-${kind}`, width, height });
      tile.style.setProperty("--pixels", width);
      painters.push(() => tile.getContext("2d").drawImage(picture, -left, -top));
    }
  }
  let shown = false; // on a wide screen, a move pays nothing for them
  const paint = () => shown && painters.forEach((painter) => painter());
  picture.addEventListener("load", paint);
  new ResizeObserver(([{ contentRect }]) => {
    shown = contentRect.width > 0;
    paint();
  }).observe(all);
  picture.parentNode.append(all); // last, since ipywidgets places its views by their index
}

function describeResults(picture, numbers) {
  const described = numbers.querySelector("[role=img]");
  if (described) picture.alt = described.ariaLabel;
  described?.remove(); // or it would be read out at every move
  if (!numbers.ariaLive) Object.assign(numbers, { ariaLive: "polite", ariaAtomic: "true" });
}
