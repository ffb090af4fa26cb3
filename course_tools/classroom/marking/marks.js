// The class's marks as this page knows them. An edit shows at once, and waits here until it is saved.

const POLL = 3000; // ms between looks at what other markers have done
const STOPPED = "`course mark` has stopped. Run it again, and open the new address.";
const token = new URLSearchParams(location.search).get("token");

async function ask(what, body) {
  let reply;
  try {
    const response = await fetch(`/mark/${what}`, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `token ${token}` },
      body: body && JSON.stringify(body),
    });
    if (response.ok) reply = await response.json();
    else reply = { error: response.status === 403 ? STOPPED : "See the error in the terminal." };
  } catch {
    reply = { error: STOPPED };
  }
  if (reply.error) throw new Error(reply.error);
  return reply;
}

const isMarked = (mark) => !mark.doubt && (mark.score ?? mark.automatic) !== null;
const earned = (question, lines) => lines.reduce((sum, n) => sum + question.rubric[n].points, 0);
const rounded = (points) => Number(points.toFixed(6));

// What edits.py will make of the edit, unless another marker has been there first.
function foresee(question, mark, edit) {
  if (edit.kind === "comment") {
    mark.comment = edit.now;
    return;
  }
  mark.doubt = "";
  if (edit.kind === "clear") {
    Object.assign(mark, { score: null, ticked: null, adjustment: 0 });
  } else if (edit.kind === "tick") {
    const others = (mark.ticked ?? []).filter((line) => line !== edit.line);
    mark.ticked = edit.on ? [...others, edit.line].sort((a, b) => a - b) : others;
    const points = earned(question, mark.ticked) + mark.adjustment;
    mark.score = rounded(Math.min(Math.max(points, 0), question.most));
  } else if (edit.kind === "points") {
    mark.score = edit.points;
    if (edit.points === 0) mark.ticked = question.rubric.length ? [] : null;
    else if (!mark.ticked?.length) mark.ticked = null;
    mark.adjustment = mark.ticked ? rounded(edit.points - earned(question, mark.ticked)) : 0;
  }
}

class Marks {
  questions = [];
  last = null; // the id of the mark that was saved last
  unsaved = [];
  refusals = [];
  trouble = "";
  #isSaving = false;
  #edits = 0;

  constructor(onChange) {
    this.onChange = onChange;
  }

  edit(question, marks, change) {
    for (const mark of marks) {
      const { id, score, version } = mark;
      const edit = { id, score, version, rubricVersion: question.rubricVersion, ...change };
      this.unsaved.push(edit);
      foresee(question, mark, edit);
    }
    this.#edits++;
    this.#save();
    this.onChange();
  }

  async poll() {
    await (this.unsaved.length ? this.#save() : this.#exchange());
    setTimeout(() => this.poll(), POLL);
  }

  async #save() {
    if (this.#isSaving) return;
    this.#isSaving = true;
    do await this.#exchange({ edits: [...this.unsaved] });
    while (this.unsaved.length && !this.trouble);
    this.#isSaving = false;
  }

  async #exchange(body) {
    const edits = this.#edits;
    try {
      const reply = await ask("marks", body);
      this.trouble = "";
      if (body) {
        this.unsaved.splice(0, body.edits.length);
        this.refusals.push(...reply.refusals);
      }
      // A reply from before the marker's latest edit would take that edit off the screen.
      if (edits === this.#edits) {
        this.questions = reply.questions;
        this.last = reply.last;
      }
    } catch (error) {
      this.trouble = error.message;
    }
    this.onChange();
  }
}
