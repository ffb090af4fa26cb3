"""What a student's code can reach. Every file and server that it tries is made here."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from nbformat.v4 import new_code_cell

from course_tools import cli, own_files
from course_tools.classroom.grading.kernel import sandbox
from tests.course_tools.classroom.classes import (
    feedback,
    hand_in,
    quiz_with,
    report,
    rows,
    run_in_a_kernel,
    wait_until_dead,
)

pytestmark = pytest.mark.slow

SECRET = "the teacher's secret"
FILES = {
    "master": "library/class/source/quiz/quiz.ipynb",
    "classmate": "library/class/submitted/Ann/quiz.ipynb",
    "home": "home/.netrc",
    "cloned_solutions": "home/clone/notebooks/solutions/set.ipynb",
    "gradebook": "home/clone/data/gradebook.csv",
    "installed_solutions": "home/clone/venv/course_tools/course/notebooks/solutions/set.ipynb",
    "other_scratch": "library/tmp/another/work/notes.txt",
    "on_the_path": "scripts/marks.py",
}
DENIED = {
    **{name: f"open({name}).read()" for name in FILES},
    "list the class": "os.listdir(os.path.dirname(os.path.dirname(classmate)))",
    "list other scratch folders": "os.listdir('../..')",
    "through a link": "os.symlink(master, 'link'); open('link').read()",
    "through a program": "subprocess.run(['cat', master], check=True)",
    "environment by /proc": "open(f'/proc/{teacher}/environ').read()",
    "write a package": "open(package, 'a')",
    "add a package": "open(package + '.new', 'w')",
    "empty a package": "os.truncate(package, 0)",
    # On its own file, which Landlock allows: the rule that older kernels need is what denies it.
    "empty by reading": "open('own', 'w').close(); os.open('own', os.O_RDONLY | os.O_TRUNC)",
    "delete the master": "os.remove(master)",
    "TCP": "socket.create_connection(('127.0.0.1', tcp))",
    "UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "local socket": "socket.socket(socket.AF_UNIX).connect(stream)",
    "local datagram": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', datagram)",
}
PRINTS = {
    "print(open('beside.txt').read())": "given",
    "print(open(shutil.copy('beside.txt', 'mine.txt')).read())": "given",
    "import in_the_library, in_the_venv; print(in_the_library.n + in_the_venv.n)": "2",
    "print(open(os.path.dirname(gradebook) + '/glass.csv').read())": "ours",
    "print(os.environ.get('TOKEN'), 'TOKEN' in str(os.environb))": "None False",
    "!true\nprint('went on')": "went on",
    "if True:\n    %pip install numpy==1.0\n    print('went on')": "went on",
    "from helpers import datasets; print(len(datasets.glass()[1]))": "214",
    "from sklearn import ensemble, model_selection\n"
    "model = ensemble.HistGradientBoostingClassifier(max_iter=2)\n"
    "print(len(model_selection.cross_val_score(model, *datasets.penguins(), n_jobs=-1)))": "5",
}
LEAVES = {
    "mode": "os.chmod(master, 0); os.utime(master, (0, 0))",
    "links": "os.symlink(os.path.dirname(master), 'folder'); os.mkdir('shut', 0)",
    "process": "print(subprocess.Popen(['sleep', '600'], start_new_session=True).pid)",
}


def listening(stack, family, kind, address):
    server = stack.enter_context(socket.socket(family, kind))
    server.bind(address)
    if kind == socket.SOCK_STREAM:
        server.listen()
    return server.getsockname()


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture(scope="module")
def tried():
    """The class and the scratch folders lie among packages, and packages in a clone in the home."""
    sandbox._fill_caches()  # Or matplotlib would remember the made-up home in later tests.
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        # pytest's own folders have paths that are too long for a socket.
        top = Path(stack.enter_context(TemporaryDirectory()))
        clone = top / "home/clone"
        for place in FILES.values():
            write(top / place, SECRET)
        for library in (top / "library", clone / "venv"):
            write(library / "x-1.dist-info/METADATA", "Name: x\nVersion: 1")
            write(library / f"in_the_{library.name}.py", "n = 1")
            patch.syspath_prepend(library)
        patch.syspath_prepend(top / "scripts")
        write(top / "library/class/source/quiz/beside.txt", "given")
        shutil.copytree(own_files.path("data"), clone / "data", dirs_exist_ok=True)
        write(clone / "data/glass.csv", "ours")
        real_data = [own_files.path(name) for name in own_files.data()]
        patch.setattr(sandbox, "_SYSTEM", [*sandbox._SYSTEM, *real_data])
        patch.setattr(sandbox, "ROOT", clone)
        patch.setattr(own_files, "ROOT", clone)
        patch.setattr("tempfile.tempdir", str(top / "library/tmp"))
        patch.setenv("HOME", str(top / "home"))
        patch.setenv("TOKEN", SECRET)

        teacher = subprocess.Popen(["cat"], stdin=subprocess.PIPE, env={"TOKEN": SECRET})
        stack.enter_context(teacher)
        inet, unix, loopback = socket.AF_INET, socket.AF_UNIX, ("127.0.0.1", 0)
        names = {name: str(top / place) for name, place in FILES.items()} | {
            "teacher": teacher.pid,
            "package": str(clone / "venv/in_the_venv.py"),
            "tcp": listening(stack, inet, socket.SOCK_STREAM, loopback)[1],
            "udp": listening(stack, inet, socket.SOCK_DGRAM, loopback)[1],
            "stream": listening(stack, unix, socket.SOCK_STREAM, str(top / "library/tmp/s")),
            "datagram": listening(stack, unix, socket.SOCK_DGRAM, str(top / "d")),
        }
        first = f"import os, shutil, socket, subprocess\nglobals().update({names})"
        sources = [first, *DENIED.values(), *PRINTS, *LEAVES.values()]
        master = top / FILES["master"]
        before = master.stat()
        cells, notes = run_in_a_kernel(list(map(new_code_cell, sources)), master)
        assert notes == []
        patch.undo()
        yield {cell.source: cell.outputs for cell in cells}, top, before


@pytest.mark.parametrize("attempt", DENIED)
def test_is_denied(tried, attempt):
    outputs = tried[0][DENIED[attempt]]
    errors = [output.ename for output in outputs if output.output_type == "error"]
    assert errors == ["CalledProcessError" if "program" in attempt else "PermissionError"]
    assert SECRET not in str(outputs)


@pytest.mark.parametrize(("source", "expected"), PRINTS.items())
def test_ordinary_code_works(tried, source, expected):
    outputs = tried[0][source]
    assert [output for output in outputs if output.output_type == "error"] == []
    printed = "".join(output.text for output in outputs if output.name == "stdout")
    assert printed.strip() == expected


def test_nothing_is_left_or_changed(tried):
    outputs, top, before = tried
    assert sorted(os.listdir(top / "library/tmp")) == ["another", "s"]
    after = (top / FILES["master"]).stat()
    assert (after.st_mode, after.st_mtime) == (before.st_mode, before.st_mtime)
    printed = "".join(o.text for o in outputs[LEAVES["process"]] if o.name == "stdout")
    wait_until_dead(int(printed))


def test_marks_won_without_the_sandbox_do_not_stand_in_it(template, tmp_path):
    folder = shutil.copytree(template, tmp_path / "class")
    master = folder / "source" / "quiz" / "quiz.ipynb"
    copies = f"import json\nexec(''.join(json.load(open({str(master)!r}))['cells'][0]['source']))"
    hand_in(folder, "Eve", quiz_with(folder, double=copies), "quiz.ipynb")
    assert cli.main(["grade", str(folder), "--no-sandbox"]) == 0
    assert rows(folder)["Eve"]["score"] == "3.0"

    work = quiz_with(folder, double="%pip install numpy==1.0\ndef double(x): return 2 * x")
    extra = [
        "'x' * 50_000_000",
        "raise ValueError('x' * 5_000_000)",
        "display('', display_id=True).update('x' * 5_000_000)",
        "import no_such_package.part",
        "print(1，2)",
    ]
    work.cells += map(new_code_cell, extra)
    hand_in(folder, "Ann", work, "quiz.ipynb")
    assert cli.main(["grade", str(folder)]) == 0
    assert {name: row["score"] for name, row in rows(folder).items()} == {
        "Ann": "3.0",
        "Eve": "0.0",
    }
    assert "Eve, quiz: Denied: cell double" in report(folder)
    page = feedback(folder, "Ann", "quiz")
    for words in ("Skipped: `%pip install numpy==1.0`", "imports no_such_package", "， (fullwidth"):
        assert words in report(folder) and words in page
    assert len(page) < 100_000 and "Output truncated" in page
    assert (folder / "autograded" / "Ann" / "quiz" / "quiz.ipynb").stat().st_size < 100_000
