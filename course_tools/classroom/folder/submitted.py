"""A hand-in's folder, submitted/<student>/<assignment>/: the work, and news of when it came."""

from pathlib import Path

from course_tools.classroom.folder.files import visible_files

TIMESTAMP = "timestamp.txt"
LATE_FLAG = "late.txt"


def student_files(hand_in: Path) -> list[Path]:
    return [path for path in visible_files(hand_in) if path.name not in {TIMESTAMP, LATE_FLAG}]
