"""Which lines count as installing a package."""

import pytest

from course_tools.classroom.grading.kernel import installs


@pytest.mark.parametrize(
    "line",
    [
        "%pip install numpy==1.0",
        "pip install -U numpy",
        "!pip3 -q install numpy",
        "! python -m pip uninstall -y numpy",
        "!{sys.executable} -m pip install numpy",
        "%conda install --yes numpy",
        'subprocess.check_call([sys.executable, "-m", "pip", "install", name])',
        "os.system('pip install numpy')",
        "!uv pip install numpy",
        "!pip install numpy \\\n  scipy",
    ],
)
def test_an_install_line_is_skipped_and_the_rest_keeps_its_place(line):
    source = f"if True:\n    {line}\nx = 1"
    names = {}
    exec(installs.without(source), names)
    assert names["x"] == 1
    assert installs.without(source).count("\n") == source.count("\n")
    assert installs.found_in(source) == [" ".join(line.split())]


@pytest.mark.parametrize(
    "source", ["# %pip install x", "print('pip install x')", "%pip list", "uv = add(u, v)"]
)
def test_other_lines_stay(source):
    assert installs.without(source) == source
