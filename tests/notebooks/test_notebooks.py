"""What nbval cannot see: pictures, stored state, and the code blocks in the text."""

import re

import nbformat
import pytest

from course_tools.authoring import sittings
from course_tools.locations import NOTEBOOKS, ROOT, lessons

ALL = sorted(path for path in NOTEBOOKS.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)


def name(path):
    return str(path.relative_to(ROOT))


def prose(path):
    if path.suffix == ".md":
        return path.read_text(encoding="utf-8")
    return "\n\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown")


def outputs(path):
    return [output for cell in nbformat.read(path, 4).cells for output in cell.get("outputs", [])]


@pytest.mark.parametrize("path", ALL, ids=name)
def test_stored_after_one_clean_run_with_nothing_exempt(path):
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    text = path.read_text(encoding="utf-8")
    assert not re.search("NBVAL_|nbval-|vnd.jupyter.widget", text)
    assert not [o for o in outputs(path) if o.output_type == "error" or o.get("name") == "stderr"]


@pytest.mark.parametrize("path", lessons(), ids=name)
def test_a_lesson_has_a_panel_and_describes_its_pictures(path):
    pictures = [output for output in outputs(path) if "image/png" in output.get("data", {})]
    assert any(picture.metadata.get("course_panel") for picture in pictures)
    assert all(len(picture.metadata["image/png"]["alt"]) > 20 for picture in pictures)


@pytest.mark.parametrize("path", lessons()[1:], ids=name)
def test_the_scikit_learn_block_runs(path):
    code = "\n".join(re.findall(r"```python\n(.*?)```", prose(path), flags=re.S))
    assert "sklearn" in code and "assert" in code
    exec(code, {})


@pytest.mark.parametrize("page", [ROOT / "README.md", lessons()[0]], ids=name)
@pytest.mark.parametrize("path", lessons()[1:], ids=name)
def test_the_maps_give_each_lessons_own_title_question_and_time(page, path):
    title, question = re.match(r"# (.*)\n+\*\*(.*)\*\*", prose(path)).groups()
    minutes = " + ".join(
        str(sittings.minutes(s)) for s in sittings.sittings(nbformat.read(path, 4))
    )
    row = re.search(rf"\[{re.escape(title)}\]\(\S*{path.name}\).*", prose(page))[0]
    assert f" | {question} | {minutes} |" in row
