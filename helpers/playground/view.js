// The playground's one view. It moves points and draws scenes; Python does all the mathematics.

const MARKERS = {
  o: "M-5.2 0a5.2 5.2 0 1 0 10.4 0a5.2 5.2 0 1 0-10.4 0",
  "^": "M0-6.8L6.2 4.4H-6.2Z",
  s: "M-4.7-4.7H4.7V4.7H-4.7Z",
  D: "M0-6.6L6.6 0L0 6.6L-6.6 0Z",
};
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const POINTER_HELP = "Click or tap to add a point. Drag a point to move it.";
const KEY_HELP =
  "Arrows move, Enter adds or lets go, N and P pick a point, C changes its class, Delete removes it, digits choose a class.";
const MOST_STEPS = 200; // of Undo, which are kept in the notebook
const SVG_TAGS = new Set(["svg", "g", "path", "circle", "text"]);

// Strings among the children become text, never markup.
function make(tag, attributes = {}, ...children) {
  const space = SVG_TAGS.has(tag) ? "2000/svg" : "1999/xhtml";
  const node = document.createElementNS(`http://www.w3.org/${space}`, tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

const marker = (look) => make("path", { class: "pg-marker", d: MARKERS[look.marker], fill: look.colour });
const icon = (...parts) => make("svg", { class: "pg-icon", viewBox: "-9 -9 18 18", "aria-hidden": true }, ...parts);
const clamp = (number, low, high) => Math.max(low, Math.min(high, number));
const rounded = (number, digits) => Number(number.toPrecision(digits));
const signed = (number) => String(rounded(number, 6)).replace("-", "−");
const unique = () => Math.random().toString(36).slice(2);

// A step [at, count, points] puts those points in place of `count` points from `at`.
const take = (points, [at, count, put]) => points.toSpliced(at, count, ...put);
const samePoint = (a, b) => a.every((value, i) => value === b[i]);

// The smallest step from one list of points to another.
function stepBetween(from, to) {
  const most = Math.min(from.length, to.length);
  let head = 0;
  let tail = 0;
  while (head < most && samePoint(from[head], to[head])) head++;
  while (head + tail < most && samePoint(from.at(-1 - tail), to.at(-1 - tail))) tail++;
  return [head, from.length - head - tail, to.slice(head, to.length - tail)];
}

const samePoints = (a, b) => a.length === b.length && a.every((point, i) => samePoint(point, b[i]));

// Buttons of which one is down. They are radio buttons, which bring their own keys and roles.
function choice(label, options, choose) {
  const name = unique();
  const inputs = options.map((_, i) => make("input", { type: "radio", name, onchange: () => choose(i) }));
  const labels = options.map((parts, i) => make("label", {}, inputs[i], make("span", {}, ...parts)));
  const node = make("div", { class: "pg-choice", role: "radiogroup", "aria-label": label }, ...labels);
  const set = (at, disabled = false) =>
    inputs.forEach((input, i) => Object.assign(input, { checked: i === at, disabled }));
  return { node, set };
}

function slider(label, texts, choose) {
  const oninput = () => choose(input.valueAsNumber);
  const input = make("input", { type: "range", max: texts.length - 1, "aria-label": label, oninput });
  const value = make("span", { "aria-hidden": true });
  function set(at, disabled) {
    Object.assign(input, { value: at, disabled, ariaValueText: texts[at] });
    value.textContent = texts[at];
  }
  return { node: make("div", { class: "pg-slider" }, input, value), set };
}

// The picture: it turns between pixels and coordinates, and draws what it is given.
function plane({ axes, classes }, counts) {
  const [[left, right], [bottom, top]] = axes.limits;
  const grid = make("g");
  const fit = make("g");
  const slack = make("g");
  const clouds = classes.map(() => make("g"));
  const rarestOnTop = [...counts.keys()].sort((j, k) => counts[k] - counts[j]).map((k) => clouds[k]);
  const dots = [];
  const cross = make("path", { class: "pg-cross", d: "M-12 0h8m8 0h8M0-12v8m0 8v8" });
  const node = make("svg", { "aria-hidden": true }, grid, fit, slack, ...rarestOnTop, cross);
  let scale = 1;
  const pixel = ([x, y]) => [(x - left) * scale, (top - y) * scale];
  const path = (shape, end = "") => shape.map((places) => `M${places.map(pixel).join("L")}${end}`).join("");
  const put = (element, place) => element.setAttribute("transform", `translate(${pixel(place)})`);

  function resize(width) {
    scale = width / (right - left);
    const [across, up] = axes.ticks;
    const uprights = across.map(([x]) => [[x, bottom], [x, top]]);
    const levels = up.map(([y]) => [[left, y], [right, y]]);
    const height = (top - bottom) * scale;
    const write = (words, x, y, anchor) => grid.append(make("text", { x, y, "text-anchor": anchor }, words));
    const clearOfCorners = (at, length) => at > 20 && at < length - 24;
    grid.replaceChildren(make("path", { class: "pg-grid", d: path([...uprights, ...levels]) }));
    for (const [x, words] of across) {
      const [at] = pixel([x, 0]);
      if (clearOfCorners(at, width)) write(words, at, height - 4, "middle");
    }
    for (const [y, words] of up) {
      const [, at] = pixel([0, y]);
      if (clearOfCorners(at, height)) write(words, 4, at + 4, "start");
    }
    write("x₁", width - 4, height - 4, "end");
    write("x₂", 4, 12, "start");
  }

  function drawFit({ regions, lines }, margin) {
    const colour = (part) => classes[part.class].colour;
    fit.replaceChildren(
      ...regions.map((part) => make("path", { class: "pg-region", d: path(part.shape, "Z"), fill: colour(part) })),
      ...lines.map((part) => make("path", { class: "pg-line", d: path(part.shape), stroke: colour(part) })),
      make("path", { class: "pg-edge", d: path(margin?.edges ?? []) }),
    );
  }

  function drawPoints(points, marks, picked, cursor) {
    for (const dot of dots.splice(points.length)) dot.remove();
    const pixels = (right - left) * (top - bottom) * scale ** 2;
    node.classList.toggle("pg-crowded", pixels < 1400 * points.length);
    points.forEach((point, i) => {
      dots[i] ??= make("g", { class: "pg-point" });
      const dot = dots[i];
      if (dot.point?.[2] !== point[2]) {
        dot.replaceChildren(make("circle", { r: 9.5 }), marker(classes[point[2]]));
        clouds[point[2]].append(dot);
      }
      if (dot.point !== point || dot.scale !== scale) put(dot, point);
      Object.assign(dot, { point, scale });
      dot.classList.toggle("pg-support", marks[i]?.alpha > 0);
      dot.classList.toggle("pg-paying", marks[i]?.slack > 0);
      dot.classList.toggle("pg-picked", i === picked);
    });
    const segments = points.flatMap((point, i) => (marks[i]?.end ? [[point, marks[i].end]] : []));
    slack.replaceChildren(make("path", { class: "pg-slack", d: path(segments) }));
    put(cross, cursor);
  }

  function under({ clientX, clientY }) {
    const box = node.getBoundingClientRect();
    return [left + (clientX - box.left) / scale, top - (clientY - box.top) / scale];
  }

  function nearest(points, event, reach) {
    const [x, y] = under(event);
    const distances = points.map((point) => Math.hypot(point[0] - x, point[1] - y) * scale);
    const least = Math.min(...distances);
    return least <= reach ? distances.lastIndexOf(least) : null;
  }

  // The nearest place in view that is a whole number of steps from the origin.
  const snap = (place, step) =>
    axes.limits.map(([low, high], i) => {
      const steps = clamp(Math.round(place[i] / step), Math.ceil(low / step), Math.floor(high / step));
      return rounded(steps * step, 14);
    });

  const centre = snap([(left + right) / 2, (bottom + top) / 2], axes.tick);
  return { node, resize, drawFit, drawPoints, under, nearest, snap, centre, shape: (right - left) / (top - bottom) };
}

function results({ classes }, scene, margin) {
  const row = (name, ...cells) =>
    make("tr", {}, make("th", { scope: "row" }, ...name), ...cells.map((cell) => make("td", {}, cell)));
  const heads = ["class", "points", "recall"].map((text) => make("th", { scope: "col" }, text));
  const perClass = classes.map((look, k) => row([icon(marker(look)), look.name], scene.counts[k], scene.recall[k]));
  const numbers = scene.numbers.map(([name, value]) => make("div", {}, make("span", {}, name), ` ${value}`));
  const stroke = (kind) => make("path", { class: kind, d: "M-9 0H9", stroke: "currentColor" });
  const ring = (kind) => make("g", { class: `pg-point ${kind}` }, make("circle", { r: 7 }));
  const key = [];
  if (scene.lines.length) key.push([stroke("pg-line"), "one class against the rest"]);
  if (margin) {
    const name = scene.margins.length > 1 ? `margin of ${classes[margin.class].name}` : "margin";
    key.push([stroke("pg-edge"), name]);
    key.push([ring("pg-support"), "support vector"]);
    key.push([ring("pg-support pg-paying"), "with slack"]);
  }
  return [
    make("div", { class: "pg-title" }, scene.title.replaceAll(" = ", "\u00a0=\u00a0")),
    make("table", {}, make("tr", {}, ...heads), ...perClass),
    make("div", { class: "pg-numbers" }, ...numbers),
    make("p", { class: "pg-key" }, ...key.map(([sign, text]) => make("span", {}, icon(sign), text))),
  ];
}

/**
 * Fills `el`. `send({ticket, state, steps, edits})` must lead to `show(scene)`, with that ticket in the scene.
 * One request is out at a time and only the newest state follows it, so a drag builds no queue.
 * Reset goes to `start`. `keep` is given the work after each change, without waiting for Python.
 */
export function mount(el, setup, scene, send, start = scene, keep = () => {}) {
  const { classes, axes } = setup;
  const picture = plane(setup, scene.counts);
  const fineStep = 10 ** -axes.decimals;
  let { points, settings, steps = { undo: [], redo: [] } } = scene; // replaced, never changed in place
  let { news, edits = 0 } = scene;
  let chosen = 0; // the class of new points
  let picked = null; // the place in `points` of the point in hand
  let cursor = picture.centre;
  let drag = null;
  let nudging = false;
  let beforeEdit; // the points, as they were before the edit that a drag or a nudge goes on with
  let unkept = false;
  let ticket = null; // of the request that is out
  let behind = false; // whether the state has changed since that request
  const onceSettled = []; // what waits for Python to answer the last change
  let announcement;

  const button = (text, onclick) => make("button", { type: "button", onclick }, text);
  const palette = choice("Class of new points", classes.map((look) => [icon(marker(look)), look.name]), choose);
  const buttons = {
    remove: button("Remove", remove),
    relabel: button("Change class", relabel),
    undo: button("Undo", undo),
    redo: button("Redo", redo),
    clear: button("Clear", clear),
    reset: button("Reset", reset),
    copy: button("Copy as code", copy),
  };
  const controls = setup.controls.map(({ setting, label, kind, positions, class: k }) => {
    const change = (i) => {
      settings = { ...settings, [setting]: positions[i][0] };
      drawControls();
      changed();
    };
    const build = kind === "slider" ? slider : choice;
    const { node, set } = build(label, positions.map(([, text]) => [text]), change);
    const name = k === undefined ? [label] : [icon(marker(classes[k])), "weight"];
    const row = make("div", { class: "pg-control" }, make("span", { "aria-hidden": true }, ...name), node);
    const at = () => positions.findIndex(([value]) => value === settings[setting]);
    return { row, draw: () => set(at(), scene.unused.includes(setting)) };
  });
  const notes = make("div", { class: "pg-notes" });
  const stage = make(
    "div",
    { class: "pg-stage", tabindex: 0, role: "application", "aria-label": `Playground. ${setup.alt}`, "aria-description": KEY_HELP },
    picture.node,
    notes,
  );
  const hint = make("div", { class: "pg-hint" });
  const figures = make("div", { class: "pg-results" });
  const voice = make("div", { class: "pg-voice", role: "status" });
  const code = make("textarea", { readonly: "", hidden: "", rows: 7, wrap: "off", "aria-label": "The points as code" });
  const root = make(
    "div",
    // It takes the focus from a click on any part that does not, so that the keys stay here.
    { class: "pg", tabindex: -1, role: "group", "aria-label": "Playground", style: `--shape: ${picture.shape}` },
    make("div", { class: "pg-bar" }, palette.node, make("div", { class: "pg-buttons" }, ...Object.values(buttons))),
    make("div", { class: "pg-main" }, stage, hint),
    make("div", { class: "pg-side" }, ...controls.map(({ row }) => row), figures),
    code,
    voice,
  );

  // Talking to Python

  function ask() {
    clearTimeout(announcement);
    behind = ticket !== null;
    if (behind) return;
    ticket = unique();
    root.classList.add("pg-waiting");
    send({ ticket, state: { points, settings }, steps, edits });
  }

  function changed() {
    news = "";
    unkept = true;
    edits += 1;
    if (!drag) keepWork();
    ask();
    drawPoints();
  }

  function keepWork() {
    if (unkept) keep({ origin: scene.origin, state: { points, settings }, steps, edits });
    unkept = false;
  }

  function show(next) {
    scene = next;
    if (scene.ticket === ticket) {
      ticket = null;
      root.classList.remove("pg-waiting");
      if (behind) ask();
      else settled();
    } else if (ticket === null) {
      // Another view of the same playground has changed it, or a pasted answer has.
      ({ points, settings, steps, edits, news } = scene);
      picked = null;
      drag = null;
    }
    draw();
  }

  function settled() {
    for (const resume of onceSettled.splice(0)) resume();
    announcement = setTimeout(() => (voice.textContent = `${describe() ?? ""} ${scene.summary}`), 400);
  }

  // Editing

  function edit(next, pick, said) {
    beforeEdit = points;
    steps = { undo: [...steps.undo, stepBetween(next, points)].slice(-MOST_STEPS), redo: [] };
    change(next, pick, said);
  }

  function continueEdit(next, pick) {
    steps = { ...steps, undo: steps.undo.with(-1, stepBetween(next, beforeEdit)) };
    change(next, pick);
  }

  function change(next, pick, said) {
    points = next;
    picked = pick;
    nudging = false;
    if (picked !== null) cursor = points[picked].slice(0, 2);
    if (said) voice.textContent = said;
    changed();
  }

  function add(place, pick = points.length) {
    edit([...points, [...place, chosen]], pick, `Added a point of ${classes[chosen].name}.`);
  }

  function move(place, continuing) {
    const next = points.with(picked, [...place, points[picked][2]]);
    if (continuing) continueEdit(next, picked);
    else edit(next, picked);
  }

  function clear() {
    if (points.length) edit([], null, "Cleared.");
  }

  function remove() {
    if (picked !== null) edit(points.toSpliced(picked, 1), null, "Removed.");
  }

  function relabel() {
    if (picked === null) return;
    const [x, y, k] = points[picked];
    const next = (k + 1) % classes.length;
    edit(points.with(picked, [x, y, next]), picked, `Now of ${classes[next].name}.`);
  }

  function retrace(way, otherWay, said) {
    if (!steps[way].length) return;
    const next = take(points, steps[way].at(-1));
    steps = { [way]: steps[way].slice(0, -1), [otherWay]: [...steps[otherWay], stepBetween(next, points)] };
    drag = null;
    change(next, null, said);
  }

  function undo() {
    retrace("undo", "redo", "Undone.");
  }

  function redo() {
    retrace("redo", "undo", "Redone.");
  }

  const atStart = () =>
    samePoints(points, start.points) && Object.keys(settings).every((name) => settings[name] === start.settings[name]);

  function reset() {
    if (atStart()) return;
    settings = start.settings;
    drawControls();
    const said = "Back at the start.";
    if (samePoints(points, start.points)) change(start.points, null, said);
    else edit(start.points, null, said);
  }

  function choose(k) {
    chosen = k;
    draw();
  }

  function pick(i) {
    picked = i;
    nudging = false;
    news = "";
    if (i !== null) cursor = points[i].slice(0, 2);
    drawPoints();
  }

  function pickNext() {
    if (!points.length) return;
    pick(picked === null ? 0 : (picked + 1) % points.length);
  }

  function pickPrevious() {
    if (!points.length) return;
    pick(picked === null || picked === 0 ? points.length - 1 : picked - 1);
  }

  function addOrLetGo() {
    if (picked === null) add(cursor, null);
    else pick(null);
  }

  async function showCode() {
    // While a request is out, the code on hand is for older points.
    if (ticket !== null) await new Promise((resume) => onceSettled.push(resume));
    code.hidden = false;
    code.value = scene.code;
    return new Blob([scene.code], { type: "text/plain" });
  }

  async function copy() {
    const shown = showCode();
    try {
      // Safari and Firefox allow a write only at the click, but its text may follow.
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": shown })]);
      voice.textContent = hint.textContent = "Copied. Paste it into a cell.";
    } catch {
      await shown;
      code.focus();
      code.select();
      voice.textContent = hint.textContent = "Copy the selected code, and paste it into a cell.";
    }
  }

  // Mouse, pen and touch. A finger on the background scrolls the page; only a tap adds a point.

  const reach = (event) => (event.pointerType === "mouse" ? 10 : 20);
  const placed = (event, [dx, dy] = [0, 0]) => {
    const [x, y] = picture.under(event);
    return picture.snap([x + dx, y + dy], event.shiftKey ? axes.tick / 2 : fineStep);
  };

  stage.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    stage.setPointerCapture(event.pointerId);
    stage.classList.remove("pg-keys");
    const hit = picture.nearest(points, event, reach(event));
    const [x, y] = picture.under(event);
    drag = { from: event, moved: false, offset: [0, 0], tap: hit === null && event.pointerType !== "mouse" };
    if (hit !== null) {
      drag.offset = [points[hit][0] - x, points[hit][1] - y];
      pick(hit);
    } else if (!drag.tap) {
      add(placed(event));
      drag.moved = true; // so that one Undo takes back both the point and its drag
    }
  });
  stage.addEventListener("pointermove", (event) => {
    if (!drag) {
      stage.classList.toggle("pg-over", picture.nearest(points, event, reach(event)) !== null);
      return;
    }
    if (drag.tap || picked === null || event.pointerId !== drag.from.pointerId) return;
    const travel = Math.hypot(event.clientX - drag.from.clientX, event.clientY - drag.from.clientY);
    if (!drag.moved && travel < 3) return; // a click is never perfectly still
    move(placed(event, drag.offset), drag.moved);
    drag.moved = true;
  });
  stage.addEventListener("pointerup", (event) => {
    if (drag?.tap && event.isPrimary) add(placed(drag.from));
  });
  stage.addEventListener("lostpointercapture", (event) => {
    if (!event.isPrimary) return;
    drag = null;
    keepWork();
  });
  function holdPageStill(event) {
    if (drag && !drag.tap) event.preventDefault();
  }
  stage.addEventListener("touchstart", holdPageStill, { passive: false });
  // Shift and a click would otherwise select a range of the notebook's cells.
  stage.addEventListener("mousedown", (event) => {
    if (event.shiftKey) event.stopPropagation();
  });

  // Keyboard

  // What a key does, or nothing if it is not the playground's.
  function action({ key, keyCode, target, shiftKey, ctrlKey, metaKey, altKey }) {
    // Unlike `key`, this is the Latin letter under Caps Lock, and on a Greek or Cyrillic keyboard.
    const letter = String.fromCharCode(keyCode);
    if (altKey || target === code) return;
    if (ctrlKey || metaKey) {
      if (letter === "Z") return shiftKey ? redo : undo;
      if (letter === "Y") return redo;
      return;
    }
    if (letter === "N") return pickNext;
    if (letter === "P") return pickPrevious;
    if (letter === "C") return relabel;
    if (key === "Delete" || key === "Backspace") return remove;
    if (key === "Escape" && picked !== null) return () => pick(null);
    if (/^\d$/.test(key) && classes[key - 1]) return () => choose(key - 1);
    if (target !== stage) return; // buttons and sliders have their own use for the rest
    if (key in ARROWS) return () => nudge(ARROWS[key], shiftKey ? axes.tick : axes.tick / 10);
    if (key === " " || (key === "Enter" && !shiftKey)) return addOrLetGo;
  }

  function nudge([dx, dy], step) {
    cursor = picture.snap([cursor[0] + dx * step, cursor[1] + dy * step], axes.tick / 10);
    if (picked === null) return;
    move(cursor, nudging);
    nudging = true;
  }

  root.addEventListener("keydown", (event) => {
    const act = action(event);
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    stage.classList.toggle("pg-keys", event.target === stage);
    voice.textContent = "";
    act();
    drawPoints();
    if (voice.textContent) return; // the action has said what it did
    voice.textContent = describe() ?? `Cursor at ${cursor.map(signed).join(", ")}, for ${classes[chosen].name}.`;
  });
  // A notebook would take a slider's arrows, and cut or convert the cell on a stray letter or digit.
  // It still gets the keys that run and save.
  root.addEventListener("keydown", (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    const forNotebook = ctrlKey || metaKey || altKey || key === "Escape" || (shiftKey && key === "Enter");
    if (!forNotebook || event.target === code) event.stopPropagation();
  });
  stage.addEventListener("focus", () => {
    stage.classList.toggle("pg-keys", stage.matches(":focus-visible"));
    drawPoints();
  });
  stage.addEventListener("blur", () => stage.classList.remove("pg-keys"));

  // Drawing

  // With several SVMs, one against the rest each, the chosen class's is the one on show.
  const margin = () => scene.margins.find((each) => each.class === chosen) ?? scene.margins[0];

  // The scene may be a step behind. Its marks hold for the point in hand, and for those unmoved.
  function mark(point, i) {
    const svm = margin();
    const fitted = scene.points[i];
    if (!svm || !fitted) return null;
    if (i !== picked && !samePoint(fitted, point)) return null;
    return { alpha: svm.alpha[i], slack: svm.slack[i], end: svm.ends[i] };
  }

  function describe() {
    if (picked === null) return null;
    const [x, y, k] = points[picked];
    const svm = mark(points[picked], picked);
    const where = `Point ${picked + 1}, ${classes[k].name}, at (${signed(x)}, ${signed(y)})`;
    if (!svm) return `${where}.`;
    if (svm.alpha === null) return `${where}: slack ξ = ${svm.slack}.`;
    return `${where}: slack ξ = ${svm.slack}, α = ${svm.alpha}.`;
  }

  function drawPoints() {
    picture.drawPoints(points, points.map(mark), picked, cursor);
    const help = stage.classList.contains("pg-keys") ? KEY_HELP : POINTER_HELP;
    hint.textContent = describe() ?? (news || help);
    hint.classList.toggle("pg-news", Boolean(news));
    // Not `disabled`, which would throw the focus out of a button that has just been pressed.
    buttons.remove.ariaDisabled = buttons.relabel.ariaDisabled = picked === null;
    buttons.undo.ariaDisabled = !steps.undo.length;
    buttons.redo.ariaDisabled = !steps.redo.length;
    buttons.reset.ariaDisabled = atStart();
    buttons.clear.ariaDisabled = !points.length;
  }

  function drawControls() {
    palette.set(chosen);
    for (const control of controls) control.draw();
  }

  function draw() {
    picture.drawFit(scene, margin());
    drawPoints();
    drawControls();
    notes.replaceChildren(...scene.notes.map((text) => make("p", {}, text)));
    figures.replaceChildren(...results(setup, scene, margin()));
    if (!code.hidden) code.value = scene.code;
  }

  const watcher = new ResizeObserver(([{ contentRect }]) => {
    picture.resize(contentRect.width);
    draw();
  });
  el.append(root);
  watcher.observe(stage);
  return { show, close: () => watcher.disconnect() };
}

export default {
  render({ model, el }) {
    const shown = () => JSON.parse(model.get("shown"));
    const send = (request) => model.send(request);
    // helpers/live/course-live/keeping.js hears this.
    function keep(work) {
      if (!model.get("place")) return;
      const detail = { ...model.get("place"), text: JSON.stringify(work) };
      el.dispatchEvent(new CustomEvent("course-keep", { bubbles: true, detail }));
    }
    const view = mount(el, model.get("setup"), shown(), send, JSON.parse(model.get("start")), keep);
    model.on("change:shown", () => view.show(shown()));
    return view.close;
  },
};
