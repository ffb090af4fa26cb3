"""Gives a check cell a freshly loaded `check`, and says whether the old one had been changed.

The grader sends this file's text to the kernel before each check, since anything imported there
earlier may have been patched.
"""

import importlib
import os
import sys
from inspect import isclass, isfunction
from typing import Any

_PACKAGE = "course_tools.exercises"


def renew(notebook: dict[str, Any]) -> str:
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    loaded = [name for name in sys.modules.copy() if name.startswith(_PACKAGE)]
    used = {name: sys.modules.pop(name) for name in loaded}
    check = importlib.import_module(_PACKAGE).check
    intact = _same(notebook.get("check", check), check) and all(
        _same_members(module, importlib.import_module(name)) for name, module in used.items()
    )
    notebook["check"] = check
    # What starts empty beside `check` is a record, which the notebook's own `progress` shows.
    for name, value in check.__globals__.items():
        if isinstance(value, dict | list | set) and not value:
            check.__globals__[name] = getattr(used.get(check.__module__), name, value)
    return "intact" if intact else "changed"


def _same_members(used: Any, fresh: Any) -> bool:
    return all(_same(vars(used).get(name), member) for name, member in vars(fresh).items())


def _same(used: Any, fresh: Any) -> bool:
    if isfunction(fresh):
        return getattr(used, "__code__", None) == fresh.__code__
    if isclass(fresh) and fresh.__module__.startswith(_PACKAGE):
        return isclass(used) and _same_members(used, fresh)
    return True
