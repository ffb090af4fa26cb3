"""The marking screen's HTML: the page itself, and one answer."""

import secrets
from pathlib import Path

from jinja2 import ChoiceLoader, FileSystemLoader
from markupsafe import Markup

from course_tools.classroom.folder import gradebook
from course_tools.classroom.folder.sources import is_test
from course_tools.classroom.grading.restored_tests import claimed_id
from course_tools.classroom.marking.desk import Desk
from course_tools.classroom.returning.html_pages import TEMPLATES
from course_tools.errors import CourseError

_HERE = Path(__file__).parent
_TEMPLATES = TEMPLATES.overlay(
    loader=ChoiceLoader([FileSystemLoader(_HERE), TEMPLATES.loader])  # type: ignore[list-item]
)


def screen(desk: Desk) -> str:
    """Only a script with this page's nonce can run in it."""
    return _TEMPLATES.get_template("screen.html").render(
        desk=desk,
        nonce=secrets.token_hex(),
        style=Markup((_HERE / "screen.css").read_text("utf-8")),
        scripts=[Markup((_HERE / name).read_text("utf-8")) for name in ("marks.js", "screen.js")],
    )


def answer(desk: Desk, id: str) -> str:
    with gradebook.session(desk.folder) as db:
        item = desk.items(db).get(id)
    if item is None:
        raise CourseError("This answer is no longer among the graded work.")
    scheme = item.scheme
    # A master from an earlier release has the model answer that was published then.
    models = [scheme.published, scheme.model] if scheme.published else []
    is_published = any(map(item.answer.has_most_of, models))
    template = _TEMPLATES.get_template("answer.html")
    try:
        return template.render(
            item=item, is_published=is_published, is_test=is_test, claimed_id=claimed_id
        )
    except Exception:  # A student's code can put anything at all in an output.
        text = "\n\n".join(cell.source for cell in item.answer.cells + item.answer.elsewhere)
        return Markup("<small>Only its text can be shown.</small><pre>{}</pre>").format(text)
