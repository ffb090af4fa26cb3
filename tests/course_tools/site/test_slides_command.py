"""`course slides`, in a clone that has one small lesson of a lecturer's own."""

from base64 import b64encode

import nbformat
import pytest

from course_tools import own_files
from course_tools.errors import CourseError
from course_tools.site import contents, destination, slides
from course_tools.site.book import drawing, frames, pictures
from course_tools.site.slides import deck
from course_tools.site.slides_command import slides as build
from tests.course_tools.site.own_lesson import PANEL, lesson, panel_cell

LESSON = "notebooks/01_mine.ipynb"
DECK = "slides/01_mine.md"
PAGE = "slides/01_mine.html"


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """With no npm, and no kernel: the panel's cell is run in this process."""
    root = tmp_path / "clone"
    files = {"helpers/model.py": b"1", DECK: b"# Mine\n\n---\n\n![](cell:line)"}
    contents.write(root, files | {"data/birds.csv": b"1"})
    write_lesson(root, PANEL)
    code = [name for name in own_files.code() if "/static/" in name]
    contents.write(root, own_files.read(code))
    monkeypatch.setattr(own_files, "path", root.joinpath)
    monkeypatch.setattr(own_files, "code", lambda: code)
    monkeypatch.setattr(own_files, "lessons", lambda: [LESSON])

    def draw(notebooks, site):
        print("Drawing")
        exec(notebooks[LESSON].cells[-1].source, names := {})
        return {LESSON: [frames.draw(names["Line"](), site / pictures.FOLDER)]}

    monkeypatch.setattr(drawing, "draw", draw)
    monkeypatch.setattr(slides, "libraries", lambda: dict.fromkeys(slides.LIBRARIES, b""))
    return root


@pytest.fixture(scope="module", autouse=True)
def code_found_once():
    code = own_files.code()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(own_files, "code", lambda: code)
        yield


@pytest.fixture
def folder(clone, tmp_path, capsys):
    build(tmp_path / "mes cours é")
    capsys.readouterr()
    return tmp_path / "mes cours é"


def write_lesson(root, code):
    cell = panel_cell(code)
    cell.id = "line"
    cell.outputs[0].data["image/png"] = ""
    contents.write(root, {LESSON: nbformat.writes(lesson(cell)).encode()})


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_new_folder_has_all_that_its_pages_point_to(folder):
    for page in folder.glob("slides/*.html"):
        for tag in deck.parse(page.read_text("utf-8")).select("[href], [src]"):
            address = (tag.get("href") or tag["src"]).partition("?")[0]
            assert address == "data:," or (page.parent / address).is_file()
    assert destination.listed(folder) == tree(folder).keys() - {destination.MANIFEST}


def test_a_reworded_deck_changes_one_file_and_fetches_and_draws_nothing(
    clone, folder, monkeypatch, capsys
):
    before = tree(folder)
    monkeypatch.delattr(slides, "libraries")
    (clone / DECK).write_bytes(b"\xef\xbb\xbf# Mine\r\n\r\n---\r\n\r\nNew\r\n\r\n![](cell:line)")
    build(folder, [1])
    assert {name for name, _ in tree(folder).items() ^ before.items()} == {PAGE}
    assert (folder / PAGE).read_text("utf-8").count("<section") == 2
    assert "Drawing" not in capsys.readouterr().out


def test_a_panel_is_drawn_again_after_any_change_that_could_reach_it(clone, folder, capsys):
    write_lesson(clone, PANEL.replace("2 * slope", "777 * slope"))
    build(folder)
    assert ">777<" in (folder / PAGE).read_text("utf-8")
    for source in ("helpers/model.py", "data/birds.csv"):
        (clone / source).write_text("2")
        build(folder)
    for picture in (folder / pictures.FOLDER).glob("*.webp"):
        picture.unlink()
    build(folder)
    assert capsys.readouterr().out.count("Drawing") == 4


def test_a_failed_build_changes_nothing(clone, folder):
    before = tree(folder)
    write_lesson(clone, PANEL.replace("2 * slope", "2 / slope"))
    with pytest.raises(CourseError, match="Line fails"):
        build(folder)
    with pytest.raises(CourseError, match="Lesson 2 has no deck"):
        build(folder, [1, 2])
    assert tree(folder) == before


def test_a_deck_that_has_gone_leaves_the_folder(clone, folder):
    (clone / DECK).unlink()
    build(folder)
    assert PAGE not in tree(folder).keys() | destination.listed(folder)


def test_only_the_pictures_that_a_deck_shows_are_published(clone, folder):
    shown = ["slides/img/Fig (1).PNG", "slides/my photo.jpg", "slides/sky.svg"]
    private = ["slides/old.png", "slides/photo.jpg", "slides/marks.csv", "docs/scan.png"]
    contents.write(clone, {name: f"I am {name}".encode() for name in shown + private})
    (clone / DECK).write_text(
        "![A bird](<img/Fig (1).PNG>)\n\nSee ![me](./my%20photo.jpg).\n\n"
        '<!-- .slide: data-background-image="sky.svg" -->\n\n'
        "<!-- ![](old.png) -->\n\n![](marks.csv)\n\n![](../docs/scan.png)"
    )
    build(folder)
    assert own_files.deck_pictures() == shown
    page = (folder / PAGE).read_bytes()
    inside = [name for name in shown + private if b64encode((clone / name).read_bytes()) in page]
    assert inside == shown and b'alt="A bird"' in page
