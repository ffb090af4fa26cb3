// Draws the screen, and turns keys and clicks into edits. It follows marks.js in one script.
// Only HTML that the server has made safe goes through `setHtml`. All else is set as text.

const TYPING_PAUSE = 400; // ms after which a comment is saved
const $ = (selector) => document.querySelector(selector);
const store = new Marks(draw);
const answerPages = new Map(); // by likeness: a promise of the HTML
const remarks = new Map(); // by question: the comments' paragraphs, in an order that stays
const reused = new Set(); // These stay on offer, even when no answer has them any more.
let place = location.hash.slice(1); // the id of a mark in the group on the screen
let names = {};
let question, groups, group;
let company = null; // the ids in the group when the marker came to it
let scoreWhenFocused;
let shownLikeness;
let commentWas = "";
let typingTimer;

// ---- Where the marker is

const who = (marks) => marks.map((mark) => names[mark.id] ?? "").sort();

// Identical answers are one group, unless they have been given different marks. The group on the
// screen gains no member just because its mark, half given, happens to equal another's.
function groupsOf({ marks }) {
  const found = new Map();
  for (const mark of marks) {
    const { likeness, score, automatic, extra, ticked, comment, doubt } = mark;
    const same = [likeness, score, automatic, extra, ticked, comment.trim(), doubt];
    const key = $("#group").checked ? JSON.stringify([same, company?.has(mark.id)]) : mark.id;
    found.set(key, [...(found.get(key) ?? []), mark]);
  }
  const byName = (one, other) => who(one)[0].localeCompare(who(other)[0]);
  return [...found.values()].sort(byName); // While names are hidden, the server's order stays.
}

function locate() {
  const holding = (id) => store.questions.find((each) => each.marks.some((mark) => mark.id === id));
  if (!holding(place)) {
    const all = store.questions.flatMap((each) => each.marks);
    const first = all.find((mark) => !isMarked(mark));
    place = store.last ?? (first ?? all[0]).id;
    company = null;
  }
  question = holding(place);
  groups = groupsOf(question);
  group = groups.find((marks) => marks.some((mark) => mark.id === place));
  company ??= new Set(group.map((mark) => mark.id));
}

function go(id) {
  saveComment();
  $("#answer").focus();
  place = id;
  company = null;
  history.replaceState(null, "", `#${id}`);
  draw();
}

const after = (list, item, step) => list.at((list.indexOf(item) + step) % list.length);
const goToQuestion = ({ marks }) => go((marks.find((mark) => !isMarked(mark)) ?? marks[0]).id);

// The rest of this question comes first, then its beginning, and then the other questions.
function nextUnmarked() {
  const from = (list, item) => list.map((_, step) => after(list, item, step + 1));
  const others = from(store.questions, question).flatMap((each) => each.marks);
  return [...from(groups, group).flat(), ...others].find((mark) => !isMarked(mark));
}

// ---- Drawing

function setHtml(element, html) {
  if (element.shownHtml !== html) element.innerHTML = element.shownHtml = html;
}

function setNotice(selector, text) {
  const notice = $(selector);
  notice.hidden = !text;
  (notice.querySelector("span") ?? notice).textContent = text;
}

// Elements are kept, so that a look at the server closes no open list and swallows no click.
function setChildren(parent, items, create, update) {
  while (parent.children.length > items.length) parent.lastChild.remove();
  while (parent.children.length < items.length) parent.append(create(parent.children.length));
  items.forEach((item, index) => update(parent.children[index], item, index));
}

function setOptions(select, labels, chosen) {
  setChildren(select, labels, () => new Option(), (option, label) => {
    if (option.text !== label) option.text = label;
  });
  if (select.shownIndex !== chosen) select.selectedIndex = select.shownIndex = chosen;
}

function toggleButton(key, action) {
  const button = document.createElement("button");
  button.append(...["kbd", "span", "b"].map((tag) => document.createElement(tag)));
  button.firstChild.textContent = key;
  button.firstChild.hidden = !key;
  button.onclick = action;
  return button;
}

function draw() {
  drawStatus();
  if (!store.questions.length) return;
  locate();
  drawProgress();
  drawAnswer();
  drawMark();
  drawComment();
  setHtml($("#prompt"), question.promptHtml);
  setHtml($("#model"), question.modelHtml || "<p>The master has none.</p>");
}

function drawStatus() {
  const isWaiting = hasUnsaved() || Boolean(store.trouble);
  $("#status").textContent = store.trouble ? "Stopped" : isWaiting ? "Saving…" : "Saved";
  $("#status").classList.toggle("waiting", isWaiting);
  const lost = hasUnsaved() ? " Your last changes are not saved." : "";
  setNotice("#trouble", store.trouble && store.trouble + lost);
  setNotice("#refusal", store.refusals.length ? `A change was not saved: ${store.refusals[0].why}.` : "");
  $("#marking").inert = Boolean(store.trouble);
}

function drawProgress() {
  const left = ({ marks }) => marks.filter((mark) => !isMarked(mark)).length;
  const label = (each) => {
    if (left(each)) return `${each.title} (${left(each)} to mark)`;
    return `${each.title} (${each.isAutomatic ? "automatic" : "marked"})`;
  };
  setOptions($("#questions"), store.questions.map(label), store.questions.indexOf(question));
  const total = question.marks.length;
  Object.assign($("#progress"), { max: total, value: total - left(question) });
  $("#count").textContent = `${total - left(question)} of ${total} students marked`;
  $("#done").hidden = store.questions.some(left);
}

function answerPage({ id, likeness }) {
  if (!answerPages.has(likeness)) {
    const page = ask(id).then((reply) => reply.html);
    page.catch(() => answerPages.delete(likeness));
    answerPages.set(likeness, page);
  }
  return answerPages.get(likeness);
}

function drawAnswer() {
  const label = (marks, index) => {
    const title = who(marks)[0] || `Answer ${index + 1} of ${groups.length}`;
    return isMarked(marks[0]) ? `${title} ✓` : title;
  };
  setOptions($("#answers"), groups.map(label), groups.indexOf(group));
  let twins = group.length > 1 ? `The same from ${group.length} students` : "";
  if (twins && $("#names").checked) twins += `: ${who(group).join(", ")}`;
  $("#twins").textContent = $("#twins").title = twins;

  const { likeness } = group[0];
  if (likeness === shownLikeness) return;
  shownLikeness = likeness;
  const pane = $("#answer");
  pane.replaceChildren();
  answerPage(group[0]).then(
    (html) => {
      if (likeness !== shownLikeness) return;
      pane.innerHTML = html;
      pane.scrollTop = 0;
      for (const link of pane.querySelectorAll("a")) link.target = "_blank";
    },
    (error) => {
      if (likeness !== shownLikeness) return;
      pane.textContent = error.message;
      shownLikeness = undefined;
    },
  );
  // Fetched now, they show at once when the marker moves on.
  const neighbours = [1, -1].map((step) => after(groups, group, step)[0]);
  [nextUnmarked(), ...neighbours].filter(Boolean).forEach(answerPage);
}

function origin({ score, automatic, ticked, adjustment, extra }) {
  const parts = [];
  if (score === null && automatic === null) parts.push("not marked");
  else if (score === null) parts.push(question.isAutomatic ? "automatic" : "no answer");
  else if (question.isAutomatic) parts.push(`overrides the automatic ${automatic}`);
  else if (!ticked && question.rubric.length) parts.push("typed; a tick replaces it");
  if (adjustment) parts.push(`ticks ${adjustment > 0 ? "+" : "−"} ${Math.abs(adjustment)}`);
  if (extra) parts.push(`and ${extra} of extra credit`);
  return parts.join(", ");
}

function drawMark() {
  const [mark] = group;
  if (document.activeElement !== $("#points")) $("#points").value = mark.score ?? mark.automatic ?? "";
  $("#most").textContent = question.most;
  $("#origin").textContent = origin(mark);
  $("#clear").style.visibility = mark.score === null ? "hidden" : "";
  setNotice("#doubt", mark.doubt && `Since this was marked, ${mark.doubt}.`);
  const create = (line) => toggleButton(line < 9 ? line + 1 : "", () => tick(line));
  setChildren($("#rubric"), question.rubric, create, (button, { html, points }, line) => {
    setHtml(button.children[1], html);
    button.lastChild.textContent = points;
    button.setAttribute("aria-pressed", Boolean(mark.ticked?.includes(line)));
  });
  const sum = rounded(earned(question, [...question.rubric.keys()]));
  const mismatch = `The lines add up to ${sum}, but the cell in the master is worth ${question.most}.`;
  setNotice("#mismatch", question.rubric.length && sum !== question.most ? mismatch : "");
  setHtml($("#advice"), question.adviceHtml);
  $("#digits").textContent = question.rubric.length ? "tick" : "points";
}

const paragraphs = (text) => text.split("\n\n").map((each) => each.trim()).filter(Boolean);

function drawComment() {
  const box = $("#comment");
  box.hidden = $("#reuse").hidden = !question.takesComment;
  if (document.activeElement === box) return;
  box.value = commentWas = group[0].comment;
  const used = new Set(question.marks.flatMap((mark) => paragraphs(mark.comment)));
  const kept = (remarks.get(question.id) ?? []).filter((each) => used.has(each) || reused.has(each));
  const known = [...new Set([...kept, ...used])];
  remarks.set(question.id, known);
  const create = (index) => toggleButton(index < 9 ? `Shift ${index + 1}` : "", () => reuse(index));
  setChildren($("#reuse"), known, create, (button, remark) => {
    button.children[1].textContent = remark;
    button.setAttribute("aria-pressed", paragraphs(commentWas).includes(remark));
  });
}

// ---- Editing

const hasUnsaved = () => store.unsaved.length > 0 || $("#comment").value !== commentWas;

function edit(change) {
  if (store.trouble) return;
  store.refusals = store.refusals.filter(({ id }) => !company.has(id));
  store.edit(question, group, change);
}

function tick(line) {
  if (line < question.rubric.length) edit({ kind: "tick", line, on: !group[0].ticked?.includes(line) });
}

function givePoints(points) {
  if (points >= 0 && points <= question.most) edit({ kind: "points", points });
}

function saveComment() {
  clearTimeout(typingTimer);
  const [was, now] = [commentWas, $("#comment").value];
  commentWas = now;
  if (now !== was) store.edit(question, group, { kind: "comment", was, now });
}

function reuse(index) {
  const remark = remarks.get(question.id)[index];
  if (!remark || store.trouble) return;
  reused.add(remark);
  const own = paragraphs(commentWas);
  const wanted = own.includes(remark) ? own.filter((each) => each !== remark) : [...own, remark];
  $("#comment").value = wanted.join("\n\n");
  saveComment();
}

function saveTypedPoints() {
  const text = $("#points").value.trim().replace(",", ".");
  const points = Number(text);
  const score = scoreWhenFocused; // The box does not follow another marker while it is typed in.
  if (!text) edit({ kind: "clear", score });
  else if (points >= 0 && points <= question.most) edit({ kind: "points", points, score });
  else {
    store.refusals.push({ id: place, why: `the points must be a number from 0 to ${question.most}` });
    draw();
  }
}

async function showNames() {
  names = $("#names").checked ? await ask("names") : {};
  draw();
}

// ---- Keys and clicks

const KEYS = {
  enter: () => $("#unmarked").click(),
  arrowright: () => $("#next").click(),
  arrowleft: () => $("#back").click(),
  arrowdown: () => $("#answer").scrollBy(0, 120),
  arrowup: () => $("#answer").scrollBy(0, -120),
  ".": () => goToQuestion(after(store.questions, question, 1)),
  ",": () => goToQuestion(after(store.questions, question, -1)),
  c: () => $("#comment").focus(),
  p: () => $("#points").focus(),
  u: () => $("#clear").click(),
  k: () => $("#keep").click(),
  g: () => $("#group").click(),
  n: () => $("#names").click(),
  q: () => $("#asked").toggleAttribute("open"),
};

function onDigit(digit, isShifted) {
  if (isShifted) reuse(digit - 1);
  else if (digit > 0 && question.rubric.length) tick(digit - 1);
  else givePoints(digit);
}

function onKeyInField(event) {
  const isEnter = event.key === "Enter";
  if (event.key === "Escape" || (isEnter && event.target === $("#points"))) $("#answer").focus();
  else if (isEnter && (event.ctrlKey || event.metaKey)) KEYS.enter();
}

document.onkeydown = (event) => {
  if (!question || event.isComposing) return;
  if (event.target.matches("textarea, #points, select")) return onKeyInField(event);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && event.target.matches("button, summary, a")) return;
  // By the key's place, as its character depends on Shift and on the keyboard's language.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code);
  const action = digit ? () => onDigit(Number(digit[1]), event.shiftKey) : KEYS[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) action();
};

// After a click with the mouse, Enter must still mean "next unmarked".
document.onclick = (event) => {
  if (event.detail && event.target.closest("button, summary, header label")) $("#answer").focus();
};

$("#next").onclick = () => go(after(groups, group, 1)[0].id);
$("#back").onclick = () => go(after(groups, group, -1)[0].id);
$("#unmarked").onclick = () => go(nextUnmarked()?.id ?? place);
$("#questions").onchange = (event) => goToQuestion(store.questions[event.target.selectedIndex]);
$("#answers").onchange = (event) => go(groups[event.target.selectedIndex][0].id);
$("#refusal button").onclick = () => {
  go(store.refusals.shift().id);
  store.refusals = store.refusals.filter(({ id }) => !company.has(id));
  draw();
};
$("#clear").onclick = () => group[0].score !== null && edit({ kind: "clear" });
$("#keep").onclick = () => group[0].doubt && edit({ kind: "keep" });
$("#group").onchange = () => go(place);
$("#names").onchange = showNames;
$("#points").onfocus = () => {
  scoreWhenFocused = group[0].score;
  $("#points").select();
};
$("#points").onchange = saveTypedPoints;
$("#points").onblur = draw;
$("#comment").oninput = () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(saveComment, TYPING_PAUSE);
  drawStatus();
};
$("#comment").onblur = () => {
  saveComment();
  draw();
};
window.onbeforeunload = (event) => {
  saveComment();
  if (hasUnsaved()) event.preventDefault();
};

store.poll();
