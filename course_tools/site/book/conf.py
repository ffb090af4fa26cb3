"""Sphinx's settings for the book."""

from html import escape
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx

from course_tools import settings
from course_tools.site.book.glossary import index_sections
from course_tools.site.book.section_ids import SectionIds

_STATIC = Path(__file__).with_name("static")  # sphinx_build.py has put these into the site

project = html_title = settings.read().title
language = "en"
extensions = ["myst_nb"]

nb_execution_mode = "off"
nb_render_markdown_format = "myst"  # the checks' tables and formulas
nb_code_prompt_show, nb_code_prompt_hide = "Show the code", "Hide the code"
nb_render_text_lexer = "none"
myst_enable_extensions = ["dollarmath", "amsmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
smartquotes = False  # it would turn --flags into dashes
suppress_warnings = ["myst.header", "misc.highlighting_failure"]

mathjax_path = "mathjax/tex-svg-full.js"
mathjax3_config = {"options": {"enableMenu": False}}  # the menu's items load further files

html_theme = "sphinx_book_theme"
html_theme_options = {
    "logo": {"text": escape(html_title)},  # the theme takes this for HTML
    "use_download_button": False,
    "use_fullscreen_button": False,
    "navigation_with_keys": False,  # the arrow keys belong to the sliders
    "navbar_persistent": [],  # or a second search box takes a bar of its own
    "footer_content_items": [],
    "search_bar_text": "Search the course",
}
html_css_files = sorted(path.name for path in _STATIC.glob("*.css"))
html_js_files = sorted(path.name for path in _STATIC.glob("*.js"))
html_copy_source = False
html_use_index = False


def _unlink_unpublished(app: Sphinx, doctree: nodes.document) -> None:
    """A link to code, a folder or a master becomes text. One to a lost page is left to warn."""
    for link in list(doctree.findall(pending_xref)):
        path = PurePosixPath(link["reftarget"].partition("#")[0])
        is_page = path.suffix in {".md", ".ipynb"} and "solutions" not in path.parts
        if link.get("refdomain") is None and path.name and not is_page:
            link.replace_self(link.children)


def _unquote_pictures(app: Sphinx, doctree: nodes.document) -> None:
    """Markdown writes a space in a file's name as %20, and Sphinx looks for just that."""
    for picture in doctree.findall(nodes.image):
        picture["uri"] = unquote(picture["uri"])


def setup(app: Sphinx) -> None:
    app.add_transform(SectionIds)
    app.connect("doctree-read", _unlink_unpublished)
    app.connect("doctree-read", _unquote_pictures, priority=100)  # before they are collected
    app.connect("doctree-read", index_sections)
