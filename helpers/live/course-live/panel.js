// What ipywidgets' own views lack: names and values for a screen reader, and a warning while the
// picture lags behind the controls.
const PATIENCE = 700; // ms; a move takes far less
const WAITING = "Waiting for Python. The picture and the numbers are of an earlier position.";

export function tendPanel(panel) {
  const warning = Object.assign(document.createElement("p"), { className: "course-note" });
  warning.role = "status";
  let timer;
  let lastDrawn;

  const tend = () => {
    const numbers = panel.querySelector("[data-positions]");
    if (!numbers) return;
    if (!panel.contains(warning)) panel.append(warning);
    const controls = [...panel.querySelectorAll(".widget-hslider, .widget-toggle-buttons")];
    const positions = controls.map(describeControl).join();
    describeResults(panel.querySelector("img"), numbers.parentNode);

    // A new picture starts the wait afresh, so that a long drag sets off no warning.
    const drawn = numbers.dataset.positions;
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

function describeResults(picture, numbers) {
  const described = numbers.querySelector("[role=img]");
  if (described) picture.alt = described.ariaLabel;
  described?.remove(); // or it would be read out at every move
  if (!numbers.ariaLive) Object.assign(numbers, { ariaLive: "polite", ariaAtomic: "true" });
}
