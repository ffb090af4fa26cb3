"""The layout: imports run one way, the core is NumPy alone, and a public name means one thing."""

import ast
import inspect
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib import import_module
from pkgutil import resolve_name

import pytest

from course_tools.locations import ROOT

CORE = [
    "helpers.arrays",
    "helpers.validation",
    "helpers.solvers",
    "helpers.models",
    *("helpers.samplers", "helpers.gradients", "helpers.ball"),
    *("helpers.datasets", "helpers.metrics", "helpers.splits"),
    "helpers.language",
]
# A module belongs to the longest name that it starts with, and imports nothing listed after that.
LAYERS = [
    "helpers.simd",
    *CORE,
    "helpers.own_data.tables",
    *("helpers.palette", "helpers.geometry", "helpers.safe_html"),
    "helpers.live",
    "helpers.plots",
    "helpers.own_data",
    "helpers.sliders.engine",
    "helpers.sliders",
    "helpers.playground",
    "helpers.figures",
    "course_tools.errors",
    "course_tools.locations",
    "course_tools.markers",
    "course_tools.settings",
    "course_tools.own_files",
    "course_tools.adapting",
    "course_tools.sections",
    "course_tools.exercises.judging",
    "course_tools.exercises",
    "course_tools.authoring",
    "course_tools.classroom",
    "course_tools.classroom.folder",
    "course_tools.classroom.systems",
    "course_tools.classroom.setting",
    "course_tools.classroom.collecting",
    "course_tools.classroom.grading.kernel",
    "course_tools.classroom.grading",
    "course_tools.classroom.marking.formgrader",
    "course_tools.classroom.returning",
    "course_tools.classroom.marking",
    "course_tools.classroom.grade_command",
    "course_tools.quizzes",
    "course_tools.site",
    "course_tools.site.live",
    "course_tools.site.book",
    "course_tools.site.slides",
    "course_tools.site.site_command",
    "course_tools.site.slides_command",
    "course_tools.no_delay",
    "course_tools.dependencies",
    "course_tools.launch",
    "course_tools.cli",
    "harness",
    "benchmarks",
    "tests",
]
PACKAGES = {layer.split(".")[0] for layer in LAYERS}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in PACKAGES - {"tests"}
    for path in (ROOT / package).rglob("*.py")
}
MODULES = sorted(FILES.keys() - PACKAGES)


def layer(module):
    homes = [name for name in LAYERS if f"{module}.".startswith(f"{name}.")]
    assert homes, f"Give {module} its place in LAYERS."
    return max(homes, key=len)


def imports(module):
    """Our modules that it uses. `from helpers import SVM` uses the one that defines SVM."""
    found = set()
    for node in ast.walk(ast.parse(FILES[module].read_bytes())):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                if name in FILES:
                    found.add(name)
                elif node.module == "helpers":
                    found.add(resolve_name(name).__module__)
                else:
                    found.add(node.module)
    return {name for name in found - {"helpers"} if name.split(".")[0] in PACKAGES}


@pytest.mark.parametrize("module", MODULES)
def test_a_module_imports_nothing_above_it(module):
    allowed = LAYERS[: LAYERS.index(layer(module)) + 1]
    assert not [name for name in imports(module) if layer(name) not in allowed]


def test_no_imports_run_in_a_circle():
    order = TopologicalSorter({module: imports(module) for module in MODULES}).static_order()
    assert set(order) >= set(MODULES)


def test_no_file_or_folder_hides_behind_an_underscore():
    assert not [module for module in MODULES if "._" in module]


def test_the_core_loads_numpy_alone():
    core = ", ".join(CORE)
    code = f"import sys; old = set(sys.modules); import {core}; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    packages = {name.split(".")[0] for name in loaded if not name.startswith("_")}
    packages.discard("cython_runtime")  # NumPy's, on Windows
    assert packages - sys.stdlib_module_names == {"helpers", "numpy"}


def test_no_two_things_that_a_learner_or_an_author_imports_share_a_name():
    offered = [m for m in FILES if m.startswith(("helpers", "course_tools.exercises"))]
    things = defaultdict(set)
    for module in map(import_module, offered):
        names = getattr(module, "__all__", [])
        classes = [n for n, v in vars(module).items() if inspect.isclass(v) and n[0] != "_"]
        for thing in (getattr(module, name) for name in [*names, *classes]):
            if getattr(thing, "__module__", None) in offered:
                things[thing.__name__].add(thing)
    assert {name: found for name, found in things.items() if len(found) > 1} == {}
