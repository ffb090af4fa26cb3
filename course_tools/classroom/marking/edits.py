"""Save what a marker does, so that it undoes nothing that another has done meanwhile.

The screen sends each step, and never a whole mark. So two markers' ticks on one answer add up, and
so do their comments. A step that would replace points which its marker has not seen is refused.
"""

from dataclasses import replace
from math import isclose
from typing import Any

from nbgrader.api import Comment, Grade
from sqlalchemy import text
from sqlalchemy.orm import Session

from course_tools.classroom.folder import gradebook
from course_tools.classroom.grading.by_hand.schemes import Scheme
from course_tools.classroom.grading.by_hand.ticks import Ticks, enter, read_ticks
from course_tools.classroom.marking.desk import Desk, Item, rubric_version

# Each has the grade's `id`, and a `kind`. A "comment" has the text as it `was` and as it is `now`.
# The rest have the `score`, answer's `version` and `rubricVersion` that the marker saw:
# "tick" with `line` and `on`, "points" with `points`, "keep" and "clear".
Edit = dict[str, Any]


class Refused(Exception):
    """The reason, for the marker."""


def save(desk: Desk, edits: list[Edit]) -> list[dict[str, str]]:
    """Returns the `id` of each edit that was refused, and `why`."""
    refusals = []
    with gradebook.session(desk.folder) as db:
        desk.items(db)  # Reads any file that has changed, which a run should not have to wait for.
        db.execute(text("BEGIN IMMEDIATE"))
        items = desk.items(db)
        stored = read_ticks(db)
        for edit in edits:
            id = edit["id"]
            try:
                if id not in items:
                    raise Refused("that answer is no longer among the graded work")
                if edit["kind"] == "comment":
                    _comment(db, items[id], edit["was"], edit["now"])
                    continue
                grade = db.get_one(Grade, id)
                stored[id] = _edited(stored.get(id), grade.manual_score, items[id].scheme, edit)
                enter(db, grade, stored[id])
            except Refused as refusal:
                refusals.append({"id": id, "why": str(refusal)})
        db.commit()
    return refusals


def _edited(stored: Ticks | None, score: float | None, scheme: Scheme, edit: Edit) -> Ticks:
    if edit["rubricVersion"] != rubric_version(scheme):
        raise Refused("the rubric had just changed")
    version = edit["version"]
    old = Ticks((), (), score or 0.0, version, score)
    if stored and stored.explains(score):
        old = replace(stored.on(scheme), version=version)

    if edit["kind"] == "tick":
        base = old if old.rubric else Ticks(scheme.rubric, (), 0.0, version)
        line = {edit["line"]}
        ticked = set(base.ticked) | line if edit["on"] else set(base.ticked) - line
        new = replace(base, ticked=tuple(sorted(ticked))).scored(scheme.most)
        if old.rubric:
            return new
    elif edit["kind"] == "points":
        new = _with_points(old, scheme, edit["points"])
    elif edit["kind"] == "clear":
        new = Ticks((), (), 0.0, version)
    else:
        new = old

    is_seen = _is_same(old.score, edit["score"]) or _is_same(old.score, new.score)
    if old.score is not None and not is_seen:
        raise Refused(f"another marker had just given it {old.score:g}, which stands")
    return new


def _with_points(old: Ticks, scheme: Scheme, points: float) -> Ticks:
    """Ticks stay, and the points become an adjustment to them. Zero means that no line is met."""
    if not 0 <= points <= scheme.most:
        raise Refused(f"the points must be from 0 to {scheme.most:g}")
    if points == 0:
        return Ticks(scheme.rubric, (), 0.0, old.version, 0.0)
    if not old.ticked:
        return Ticks((), (), points, old.version, points)
    return replace(old, adjustment=round(points - old.earned, 6)).scored(scheme.most)


def _is_same(one: float | None, other: float | None) -> bool:
    return one is not None and other is not None and isclose(one, other, abs_tol=1e-5)


def _comment(db: Session, item: Item, was: str, now: str) -> None:
    on_sheet = db.query(Comment).filter_by(notebook_id=item.grade.sheet)
    comment = next((each for each in on_sheet if each.name == item.scheme.comment_id), None)
    if comment is None:
        raise Refused("the master has changed, so run `course grade` before you comment")
    comment.manual_comment = _merged(comment.manual_comment or "", was, now) or None


def _merged(stored: str, was: str, now: str) -> str:
    """The marker's text, after any paragraphs that someone else has written meanwhile."""
    seen = _paragraphs(was) + _paragraphs(now)
    unseen = [paragraph for paragraph in _paragraphs(stored) if paragraph not in seen]
    return "\n\n".join([*unseen, now]).strip()


def _paragraphs(comment: str) -> list[str]:
    return [paragraph.strip() for paragraph in comment.split("\n\n") if paragraph.strip()]
