"""A student reruns cells in any order, and each must print what it printed before."""

from itertools import groupby

from nbval.plugin import IPyNbCell

from course_tools.locations import lessons


def with_reruns(items):
    """pytest's items, with each lesson's cells again in reverse, in the kernel that nbval has."""
    extended = []
    for path, group in groupby(items, key=lambda item: item.path):
        cells = list(group)
        extended += cells
        if path in lessons():
            extended += map(_again, reversed(cells))
    return extended


def _again(item):
    return IPyNbCell.from_parent(
        item.parent,
        name=f"{item.name} again",
        cell_num=item.cell_num,
        cell=item.cell,
        options=item.options,
    )
