"""The gradebook's table `course_ticks`: how each mark from the marking screen was arrived at.

The mark itself is in nbgrader's column `manual_score`, and changes in the same transaction.
"""

import json
from dataclasses import asdict, dataclass, replace
from math import fsum

from nbgrader.api import Grade
from sqlalchemy import inspect, text
from sqlalchemy.orm import Session

from course_tools.classroom.grading.by_hand.answers import Answer
from course_tools.classroom.grading.by_hand.rubrics import Line, Rubric, follow
from course_tools.classroom.grading.by_hand.schemes import Scheme


@dataclass(frozen=True)
class Ticks:
    """The rubric stays as the marker saw it, so a line that is put back has its ticks again."""

    rubric: Rubric  # empty if the points were simply typed
    ticked: tuple[int, ...]
    adjustment: float  # points besides those of the ticked lines
    version: str  # of the answer that the marker saw
    score: float | None = None  # as it was last entered. None if the mark was taken back.

    def explains(self, manual_score: float | None) -> bool:
        """Not so once another mark has been typed in Formgrader."""
        return manual_score is not None and manual_score == self.score

    def on(self, scheme: Scheme) -> "Ticks":
        """The same ticks on the rubric as it is now, with the score that they earn there."""
        if not (self.rubric and scheme.rubric):
            return Ticks((), (), self.score or 0.0, self.version, self.score)
        places, _ = follow(self.rubric, scheme.rubric)
        ticked = tuple(sorted(places[line] for line in self.ticked if line in places))
        return replace(self, rubric=scheme.rubric, ticked=ticked).scored(scheme.most)

    def scored(self, most: float) -> "Ticks":
        return replace(self, score=round(min(max(self.earned + self.adjustment, 0.0), most), 6))

    @property
    def earned(self) -> float:
        return fsum(self.rubric[line].points for line in self.ticked)

    def doubt(self, scheme: Scheme, answer: Answer | None) -> str:
        """What has changed that only the marker can judge, if anything has."""
        if answer and answer.has_changed(self.version):
            return "the student has changed the answer"
        if self.rubric and follow(self.rubric, scheme.rubric)[1]:
            return "the rubric has a new line"
        return ""


def read_ticks(db: Session) -> dict[str, Ticks]:
    """By the id of nbgrader's grade, in the order in which they were saved."""
    if not inspect(db.connection()).has_table("course_ticks"):
        return {}
    found = {}
    for id, stored in db.execute(text("SELECT id, ticks FROM course_ticks ORDER BY rowid")):
        fields = json.loads(stored)
        fields["rubric"] = tuple(Line(*line) for line in fields["rubric"])
        fields["ticked"] = tuple(fields["ticked"])
        found[id] = Ticks(**fields)
    return found


def enter(db: Session, grade: Grade, ticks: Ticks) -> None:
    grade.manual_score = ticks.score
    grade.needs_manual_grade = ticks.score is None and grade.auto_score is None
    db.execute(text("CREATE TABLE IF NOT EXISTS course_ticks (id TEXT PRIMARY KEY, ticks TEXT)"))
    db.execute(
        text("REPLACE INTO course_ticks VALUES (:id, :ticks)"),
        {"id": grade.id, "ticks": json.dumps(asdict(ticks))},
    )
