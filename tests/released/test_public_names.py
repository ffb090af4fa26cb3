"""The list of public names holds for the code, and agrees with the manual."""

import ast
import inspect
import json
import re
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest

import helpers
from course_tools import cli
from course_tools.exercises.judging.exercise import find
from course_tools.locations import ROOT
from helpers import datasets

HERE = Path(__file__).parent
PUBLIC = tomllib.loads((HERE / "public_names.toml").read_text(encoding="utf-8"))
ENTRIES = [(module, entry) for module, entries in PUBLIC["names"].items() for entry in entries]
NAMES = {(module, entry.partition("(")[0]) for module, entry in ENTRIES}
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))


def accepts_every_call(function, listed):
    """Whether `function` is `listed`, but for new optional arguments at its end."""
    now, promised = (inspect.signature(f).parameters for f in (function, listed))

    def positional(parameters):
        return [p.name for p in parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]

    if positional(now)[: len(positional(promised))] != positional(promised):
        return False
    if any(name not in now or now[name].default != p.default for name, p in promised.items()):
        return False
    return all(p.default is not p.empty for name, p in now.items() if name not in promised)


@pytest.mark.parametrize(("module", "entry"), ENTRIES, ids=lambda text: text.partition("(")[0])
def test_a_name_is_there_with_its_arguments(module, entry):
    name, _, arguments = entry.removesuffix(")").partition("(")
    thing = resolve_name(f"{module}:{name}")
    assert not arguments or accepts_every_call(thing, eval(f"lambda {arguments}: None"))


@pytest.mark.parametrize(
    ("function", "accepted"),
    [
        (lambda X, seed=0, k=5, *, ratio=1, categories=(): None, True),
        (lambda X, k=5, seed=0, *, ratio=1: None, False),
        (lambda X, seed=1, *, ratio=1: None, False),
        (lambda X, *, seed=0, ratio=1: None, False),
        (lambda X, seed=0, *, ratio=1, k: None, False),
        (lambda X, seed=0: None, False),
        (lambda rows, seed=0, *, ratio=1: None, False),
    ],
)
def test_growth_is_told_from_a_break(function, accepted):
    assert accepts_every_call(function, lambda X, seed=0, *, ratio=1: None) == accepted


def test_the_manual_documents_every_name():
    code = " ".join(re.findall(r"`[^`\n]+`|^from .*", MANUAL, re.MULTILINE))
    words = set(re.findall(r"\w+", code))
    assert not {name for _, name in NAMES if name.rpartition(".")[2] not in words}


def test_the_manuals_examples_import_only_public_names():
    lines = re.findall(r"^from (?:helpers|course_tools).*", MANUAL, re.MULTILINE)
    statements = ast.parse("\n".join(lines)).body
    imported = {(line.module, alias.name) for line in statements for alias in line.names}
    modules = {tuple(module.rsplit(".", 1)) for module in PUBLIC["names"]}
    assert imported and imported <= NAMES | modules


@pytest.mark.parametrize("model", PUBLIC["results"])
def test_a_fit_has_its_attributes_and_shapes(model):
    fitted = getattr(helpers, model)().fit(*datasets.two_blobs(6, 4, d=2))
    listed = PUBLIC["results"][model]
    assert {name: list(np.shape(getattr(fitted, name))) for name in listed} == listed


@pytest.mark.parametrize("entry", PUBLIC["commands"])
def test_a_command_has_its_flags_and_the_manual_has_both(entry, capsys):
    command, *flags = entry.split()
    with pytest.raises(SystemExit, match="0"):
        cli.main([command, "--help"])
    assert set(re.findall(r"--[\w-]+", capsys.readouterr().out)) == {"--help", *flags}
    assert not [words for words in (f"course {command}", *flags) if words not in MANUAL]


def test_exercises_keep_their_ids_and_points():
    released = json.loads((HERE / "exercise_points.json").read_bytes())
    assert released and {id: find(id).points for id in released} == released
