"""Read a class's submissions and deadlines, and choose the work that a run is to grade."""

from dataclasses import dataclass
from pathlib import Path

from course_tools.classroom.collecting.identities import folders_by_number
from course_tools.classroom.folder.deadlines import (
    Deadline,
    no_assignment,
    no_student,
    read_deadlines,
)
from course_tools.classroom.folder.sources import read_sources
from course_tools.classroom.grading import late_penalties
from course_tools.classroom.grading.submissions import Submission, find_submissions, student_ids
from course_tools.errors import CourseError


@dataclass
class ClassWork:
    folder: Path
    everyone: list[Submission]
    chosen: list[Submission]  # those that this run grades
    is_chosen_by_name: bool  # with --student or --assignment
    deadlines: dict[str, Deadline]
    warnings: list[str]  # report lines on files that are not graded, and deadlines not used

    def by_assignment(self) -> dict[str, list[Submission]]:
        groups: dict[str, list[Submission]] = {}
        for submission in self.everyone:
            groups.setdefault(submission.source.assignment, []).append(submission)
        return groups


def read_class_work(folder: Path, student: str | None, assignment: str | None) -> ClassWork:
    submitted = folder / "submitted"
    sources = read_sources(folder)
    assignments = {source.assignment for source in sources}
    students = student_ids(submitted)
    numbers = folders_by_number(folder)
    if student is not None and student not in students:
        if numbers.get(student) not in students:
            raise CourseError(no_student(student, students))
        print(f"{student} is the student whose folder is {numbers[student]}.")
        student = numbers[student]
    if assignment is not None and assignment not in assignments:
        raise CourseError(no_assignment(assignment, assignments))

    everyone, strays = find_submissions(submitted, sources)
    chosen = everyone
    if student is not None:
        chosen = [each for each in chosen if each.student == student]
    if assignment is not None:
        chosen = [each for each in chosen if each.source.assignment == assignment]
    if not chosen:
        wanted = f"notebook of {assignment}" if assignment else "notebook"
        headline = f"There is no {wanted} to grade in {submitted / '<student>'}."
        raise CourseError("\n".join([headline, *strays]))

    deadlines, unused = read_deadlines(folder, assignments, students, numbers, late_penalties.now())
    is_chosen_by_name = student is not None or assignment is not None
    return ClassWork(folder, everyone, chosen, is_chosen_by_name, deadlines, strays + unused)
