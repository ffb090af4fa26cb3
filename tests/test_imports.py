"""The public names, and the one-way street of imports."""

import re
import subprocess
import sys

import pytest

import helpers
from course_tools._locations import ROOT

LAYERS = ["_solvers", "_models", "plots", "sliders"]


def test_importing_helpers_loads_numpy_alone():
    code = "import sys; old = set(sys.modules); import helpers; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    packages = {name.split(".")[0] for name in loaded if not name.startswith("_")}
    assert packages - sys.stdlib_module_names == {"helpers", "numpy"}


def test_released_names_are_still_there():
    assert set(helpers.__all__) >= {
        *("LogisticRegression", "SoftmaxRegression", "OneVsRest", "SVM", "DecisionTree"),
        *("undersample", "oversample", "sample_attributes", "smote"),
        *("enclosing_ball", "gradient_check", "load_table"),
    }


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_nothing_above_it(layer):
    above = "|".join([*LAYERS[LAYERS.index(layer) + 1 :], "course_tools"])
    files = list((ROOT / "helpers" / layer).rglob("*.py"))
    assert files
    for path in files:
        source = path.read_text(encoding="utf-8")
        assert not re.search(rf"^\s*(from|import) .*\b({above})\b", source, flags=re.M), path
