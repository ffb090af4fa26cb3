"""The manual's examples run as they are printed."""

import re

import pytest

from course_tools.locations import ROOT


@pytest.mark.parametrize("page", ["helpers.md", "tables.md", "authoring.md"])
def test_the_examples_run(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    examples = re.findall(r"^(`{3,})python\n(.*?)^\1$", text, re.MULTILINE | re.DOTALL)
    assert examples
    for _, code in examples:
        exec(code, {})
