"""For the tests that install the course in a new environment."""

import subprocess

SOLVE_THE_SCIKIT_LEARN_TASKS = """
import sys
import numpy as np
from course_tools.exercises.judging.exercise import exercises_of
tasks = [e for n in range(1, 11) for e in exercises_of(n) if "in scikit-learn" in e.title]
assert len(tasks) == 10 and "sklearn" not in sys.modules
for task in tasks:
    exec(task.code, answers := {"np": np})
    assert task.judge(answers).status == "Right", (task.id, task.judge(answers))
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout
