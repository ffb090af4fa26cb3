"""The pages that the book should have."""

import re

from course_tools import own_files
from course_tools.site import contents

NOTEBOOKS = own_files.notebooks()
SOURCES = ["index.md", *NOTEBOOKS, *(n for n in contents.documents() if n.endswith(".md"))]


def html(name):
    return re.sub(r"\.\w+$", ".html", name)
