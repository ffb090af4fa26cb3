"""Feedback on the course's exercises. Everything runs in the notebook, and nothing is sent out."""

from course_tools.exercises.judging.feedback import check, hint, progress, solution

__all__ = ["check", "hint", "progress", "solution"]
