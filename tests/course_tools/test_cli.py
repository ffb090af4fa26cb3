import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from course_tools import cli
from course_tools.locations import lessons


@pytest.mark.parametrize(("command", "extra"), [("grade", "teach"), ("site", "site")])
def test_a_missing_extra_gives_its_install_line(command, extra, monkeypatch, capsys):
    monkeypatch.setattr(cli, "find_spec", lambda name: None)
    assert cli.main([command, "anywhere"]) == 1
    message = capsys.readouterr().err
    assert "pip install" in message and f'[{extra}]"' in message


def test_copy_never_overwrites(tmp_path):
    folder = tmp_path / "mon cours d'été"
    assert cli.main(["copy", str(folder)]) == 0
    mine, lost = folder / "exercises/01_one_vs_rest.ipynb", folder / lessons()[0].name
    mine.write_text("my work")
    lost.unlink()
    assert cli.main(["copy", str(folder)]) == 0
    assert mine.read_text() == "my work" and lost.read_bytes() == lessons()[0].read_bytes()
    assert not (folder / "solutions").exists()


def test_copy_to_a_file(tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    assert cli.main(["copy", str(tmp_path / "notes")]) == 1
    assert "is a file" in capsys.readouterr().err


def test_refresh_stores_outputs_and_leaves_a_failing_notebook_alone(tmp_path, capsys):
    path = tmp_path / "lesson.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell("print(6 * 7)")]), path)
    assert cli.main(["refresh", str(path)]) == 0
    notebook = nbformat.read(path, 4)
    assert notebook.cells[0].outputs[0].text == "42\n"

    notebook.cells.append(new_code_cell("1 / 0"))
    nbformat.write(notebook, path)
    before = path.read_bytes()
    assert cli.main(["refresh", str(path)]) == 1
    assert path.read_bytes() == before and "ZeroDivisionError" in capsys.readouterr().err
