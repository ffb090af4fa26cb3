"""A quiz's paper and key. Each is one page of HTML, with its maths in MathML and no script."""

from html import escape

from course_tools.classroom.safe_markdown import to_html
from course_tools.quizzes.question import TOLERANCE
from course_tools.quizzes.quiz import RULES, Item

_STYLE = """
@page { margin: 18mm; @bottom-center { content: counter(page) " of " counter(pages); } }
:root { color-scheme: light dark; }
body { font: 11pt/1.5 Georgia, serif; max-width: 44em; margin: 0 auto; padding: 0 1em; }
math { font-family: "STIX Two Math", "Cambria Math", "DejaVu Math TeX Gyre", math; }
h1 { font-size: 1.6em; overflow-wrap: anywhere; }
h2 { font-size: 1.1em; margin: 0; }
section { break-inside: avoid; border-top: 1px solid gray; padding: 0.7em 0 0.3em; }
section p { margin: 0.4em 0; overflow: auto hidden; }
table { border-collapse: collapse; margin: 0.5em 0; }
th, td { border: 1px solid gray; padding: 0.1em 0.6em; text-align: left; }
.blank { display: inline-block; width: 11em; margin-right: 1em; border-bottom: 1px solid; }
.names { margin: 2em 0 1em; }
section .answer { margin-top: 30mm; text-align: right; }
.wrong td { border: 0; padding: 0 0.8em 0 0; vertical-align: top; font-size: 0.9em; }
.wrong td:first-child { text-align: right; white-space: nowrap; }
"""
_BLANK = '<span class="blank"></span>'


def paper(name: str, quiz: list[Item]) -> str:
    names = f'<p class="names">Name {_BLANK} Student id {_BLANK}</p>'
    rules = f"<p>There are {len(quiz)} questions. {RULES} You will need a calculator.</p>"
    answer = f'<p class="answer">Answer {_BLANK}</p>'
    return _page(name, names + rules, [_asked(item) + answer for item in quiz])


def key(name: str, quiz: list[Item], seed: str) -> str:
    lessons = " ".join(map(str, sorted({item.lesson for item in quiz})))
    opening = (
        f"<p><strong>Not for students.</strong> Lessons: {lessons}. "
        f"Seed: <code>{escape(seed)}</code>. Give 1 point for an answer within {TOLERANCE} of the "
        "right one. Under each are the wrong answers to look out for.</p>"
    )
    return _page(f"Key to {name}", opening, [_asked(item) + _answered(item) for item in quiz])


def _asked(item: Item) -> str:
    return _html(f"{item.heading}\n\n{item.question.text}")


def _answered(item: Item) -> str:
    question = item.question
    rows = "".join(
        f"<tr><td>{_signed(value)}</td><td>{escape(why)}</td></tr>"
        for value, why in question.mistakes
    )
    return (
        _html(f"**Answer: {_signed(question.right)}.** {question.working}")
        + f'<table class="wrong">{rows}</table>'
        + f"<p><small>Lesson {item.lesson}, under <i>{escape(item.section.heading)}</i></small></p>"
    )


def _signed(value: float) -> str:
    return f"{value:z.4f}".replace("-", "−")


def _html(text: str) -> str:
    return str(to_html(text))  # As Markup, it would escape the HTML that is added to it.


def _page(title: str, opening: str, sections: list[str]) -> str:
    body = "\n".join(f"<section>{section}</section>" for section in sections)
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n"
        f"<h1>{escape(title)}</h1>\n{opening}\n{body}\n</html>\n"
    )
