"""A mistyped marker is caught, and an ordinary line is not taken for one."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.classroom.folder.marker_typos import require_exact
from course_tools.markers import REGIONS


def slips(marker):
    for place in range(len(marker)):
        yield marker[:place] + marker[place + 1 :]
        yield marker[:place] + "X" + marker[place + 1 :]
    for place in range(len(marker) - 1):
        yield marker[:place] + marker[place + 1] + marker[place] + marker[place + 2 :]
    yield from [marker.lower(), marker.replace(" ", "_"), marker.replace(" ", "\N{NBSP}")]
    yield from [marker.replace("BEGIN", "START"), f"{marker[6:]} BEGIN", f"{marker[:-1]} (2 pts)"]


@pytest.mark.parametrize("marker", [f"BEGIN {region}" for region in REGIONS])
@pytest.mark.parametrize("new_cell", [new_code_cell, new_markdown_cell])
def test_every_slip_in_a_marker_is_caught(marker, new_cell):
    for slip in set(slips(marker)) - {marker}:
        with pytest.raises(ValueError, match=f'cell 1 has the line .* "### {marker}" exactly'):
            require_exact(new_notebook(cells=[new_cell(f"### {slip}\nsecret")]))


@pytest.mark.parametrize(
    "innocent",
    [
        new_code_cell("end_solution = begin_solution + 1  # find solution"),
        new_code_cell("# The solution\n# Begin with the tests, which are hidden."),
        new_markdown_cell("### Solution\n\n## Tests\n\nThe end of the solution is hidden."),
        new_code_cell("### BEGIN SOLUTION\n# start solution at 0\n# begin tests\n### END SOLUTION"),
    ],
)
def test_ordinary_lines_are_no_near_misses(innocent):
    assert require_exact(new_notebook(cells=[innocent])) is None
