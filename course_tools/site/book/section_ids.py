"""Make the id at the end of a heading the anchor of its section in the book."""

import re
from typing import Any

from docutils import nodes
from sphinx.transforms import SphinxTransform


class SectionIds(SphinxTransform):
    """MyST takes `<a id="..."></a>` for raw HTML, which no link can name."""

    default_priority = 100  # before any link is followed

    def apply(self, **_: Any) -> None:
        for section in self.document.findall(nodes.section):
            title = section.next_node(nodes.title)
            found = re.search(r'<a id="([^"]+)"></a>$', title.astext())
            if found is None:
                continue
            id = found[1]
            del title[-2:]  # the opening tag and the closing one
            if isinstance(title[-1], nodes.Text):
                title[-1] = nodes.Text(title[-1].rstrip())
            # The anchor that was made of the heading's words stays, for a reader's bookmark.
            section["ids"] = [id, *(other for other in section["ids"] if other != id)]
            self.document.ids[id] = section
            anchors = self.env.metadata[self.env.docname]["myst_slugs"]
            anchors[id] = (section.line, id, title.astext())
