"""The folder given to `course site --pyodide`, and the tests' way of making one."""

import json
import re
from hashlib import sha256

import pytest
from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL, PYODIDE_LOCK, PYODIDE_VERSION

from course_tools import cli
from course_tools.site.live import links, pyodide
from harness import local_pyodide
from harness.serving import served

NEEDED = [*pyodide.FOR_KERNEL, *pyodide.FOR_COURSE, "pure-eval", "scikit-learn", "scipy"]


@pytest.fixture
def folder(tmp_path):
    """It has the shape of a Pyodide, with one package too many."""
    (folder := tmp_path / "pyodide").mkdir()
    for name in pyodide.CORE:
        (folder / name).write_text(f'version = "{PYODIDE_VERSION}"')
    packages = {}
    for name in [*NEEDED, "pandas"]:
        (folder / f"{name}.whl").write_text(name)
        packages[name] = {"name": name, "file_name": f"{name}.whl", "depends": []}
        packages[name]["sha256"] = sha256(name.encode()).hexdigest()
    packages["ipython"]["depends"] = ["pure_eval"]
    packages["scikit-learn"]["depends"] = ["scipy"]
    (folder / PYODIDE_LOCK).write_text(json.dumps({"info": {}, "packages": packages}))
    return folder


def test_the_site_carries_only_what_the_course_needs(folder, tmp_path):
    (folder / "pandas.whl").unlink()
    pyodide.check(folder)
    pyodide.carry(folder, site := tmp_path / "site")
    carried = (site / pyodide.address(folder)).parent
    wheels = [f"{name}.whl" for name in NEEDED]
    assert {path.name for path in carried.iterdir()} == {*pyodide.CORE, PYODIDE_LOCK, *wheels}
    assert set(json.loads((carried / PYODIDE_LOCK).read_text())["packages"]) == set(NEEDED)
    pyodide.check(carried)  # so a site's own copy can serve the next build


def test_a_folder_without_scikit_learn_serves_for_all_else(folder, tmp_path, capsys):
    (folder / "scikit-learn.whl").unlink()
    pyodide.check(folder)
    pyodide.carry(folder, site := tmp_path / "site")
    assert "has no scikit-learn" in capsys.readouterr().out
    assert "scipy" not in json.loads((site / "pyodide" / PYODIDE_LOCK).read_text())["packages"]


@pytest.mark.parametrize(
    ("file", "content", "words"),
    [
        ("pyodide.asm.wasm", None, "it has no pyodide.asm.wasm"),
        ("pyodide.mjs", 'version = "0.27.0"', f"another version of Pyodide than {PYODIDE_VERSION}"),
        ("pure-eval.whl", None, "no wheel of pure-eval"),
        ("numpy.whl", "num", "numpy.whl is not the file"),
        (PYODIDE_LOCK, "<html>", "is not a lock file"),
        (PYODIDE_LOCK, "[]", "is not a lock file"),
        (PYODIDE_LOCK, '{"info": {}, "packages": {}}', "does not list micropip"),
    ],
)
def test_a_faulty_folder_is_refused_before_the_build(folder, file, content, words, capsys):
    (folder / file).unlink()
    if content:
        (folder / file).write_text(content)
    assert cli.main(["site", str(folder.parent / "site"), "--pyodide", str(folder)]) == 1
    printed = capsys.readouterr()
    assert words in printed.err and printed.out == ""


def test_an_archive_is_to_be_unpacked(tmp_path, capsys):
    (archive := tmp_path / "pyodide.tar.bz2").touch()
    assert cli.main(["site", str(tmp_path / "site"), "--pyodide", str(archive)]) == 1
    assert "is not a folder. Unpack" in capsys.readouterr().err


def test_a_page_says_how_much_comes_from_where(folder):
    host = PYODIDE_CDN_URL.split("/")[2]
    assert re.search(rf"\d+ MB come from {host}", links.cost(None))
    (folder / "numpy.whl").write_bytes(bytes(3_000_000))
    (folder / "scipy.whl").write_bytes(bytes(9_000_000))  # not fetched at the start
    assert f"about {links.LITE_MEGABYTES + 3} MB, all from this site" in links.cost(folder)


def test_the_tests_take_wheels_from_a_cdn_only_when_told_to(folder, tmp_path, monkeypatch):
    (core := tmp_path / "core").mkdir()
    for name in [*pyodide.CORE, PYODIDE_LOCK]:
        (core / name).write_bytes((folder / name).read_bytes())
    monkeypatch.delenv("COURSE_PYODIDE_WHEELS", raising=False)
    monkeypatch.delenv("COURSE_PYODIDE_CDN", raising=False)
    asked = []
    with served(folder, lambda request: asked.append(request.path)) as stand_in:
        monkeypatch.setattr(local_pyodide, "PYODIDE_CDN_URL", stand_in)
        with pytest.raises(LookupError, match="COURSE_PYODIDE_CDN=1"):
            local_pyodide.fetch_wheels(core)
        assert asked == [] and not local_pyodide.has_source()
        monkeypatch.setenv("COURSE_PYODIDE_CDN", "1")
        local_pyodide.fetch_wheels(core)
    assert sorted(asked) == sorted(f"/{name}.whl" for name in NEEDED)
    pyodide.check(core)
