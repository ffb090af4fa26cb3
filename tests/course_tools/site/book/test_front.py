"""The front page's playground, and the book's contents."""

import numpy as np

from course_tools.site import contents
from course_tools.site.book import front
from helpers.playground.scene import scene


def test_the_front_page_says_what_its_playground_shows():
    playground = front.playground()

    def recalls(weight):
        settings = playground._state["settings"] | {"weight1": weight}
        shown = scene(playground._setup, playground._state | {"settings": settings})
        return np.array(shown["recall"], float)

    assert recalls(1)[1] == 0 and recalls(10)[1] == 1
    assert recalls(10)[[0, 2]].sum() < recalls(1)[[0, 2]].sum()


def test_the_contents_group_the_manual_as_the_readme_does():
    readme = b"""[A](docs/a.md) comes up early.
### Students
- [B](docs/b.md): first
- [A](docs/a.md), after [C](docs/c.md)
### Nothing of ours
- [Elsewhere](https://example.org/b.md)
"""
    documents = dict.fromkeys(["docs/a.md", "docs/b.md", "docs/c.md", "docs/d.gif"], b"")
    assert front.manual(documents | {"README.md": readme}) == {
        "Students": ["docs/b.md", "docs/a.md"],
        "About": ["About the course <README.md>", "docs/c.md"],
    }


def test_the_courses_manual_is_grouped_by_reader():
    groups = front.manual(contents.documents())
    assert list(groups) == ["Students", "Lecturers", "Reference", "About"]
