from tests.course_tools.exercises.conftest import toy_lesson

__all__ = ["toy_lesson"]
