"""Keep a class folder out of any repository that it lies in."""

from pathlib import Path

_HEADING = "# A class folder: answers, students' work and marks stay out of commits."
_PRIVATE = """\
/source/
/release/
/papers/
/submitted/
/autograded/
/feedback/
/.draft/
/.lock
/gradebook*.db*
/*.csv
/*.xls
/*.zip
/class.html
/changes.txt
/report.txt
/deadlines.ini
/classroom.json
/graded.json
/exported.json
/nbgrader_config.py
"""


def keep_out_of_git(folder: Path) -> None:
    """Write the folder's .gitignore. While its heading stays, the teacher may edit the rest."""
    path = folder / ".gitignore"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{_HEADING}\n*\n", encoding="utf-8")
    elif _HEADING.encode() not in path.read_bytes():
        # The folder is also a project of the teacher's, whose own files git must go on seeing.
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n{_HEADING}\n{_PRIVATE}")
