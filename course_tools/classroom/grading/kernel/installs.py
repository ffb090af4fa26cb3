"""Lines that install packages. They are skipped, so that the rest of their cell still runs."""

import re

# For pip when it is started in some other way: it changes nothing, and waits for no index.
PIP_DOES_NOTHING = {"PIP_DRY_RUN": "1", "PIP_NO_INDEX": "1"}

_INSTALL = re.compile(
    r"""
    ^([ \t]*)
    (
        (?:%|!.{0,200}?)?  # IPython also takes a bare `pip install`.
        \b(?:pip[\d.]*|uv|conda|mamba|micromamba)
        (?:[ \t]+(?:pip|-[\w-]+))*[ \t]+(?:install|uninstall|add|remove|update|upgrade)\b
        (?:\\\n|.)*
    |
        (?:subprocess\.\w+|os\.system)\([^()\n]{0,200}\bpip3?\W{1,5}install\b[^()\n]*\)$
    )
    """,
    re.MULTILINE | re.VERBOSE,
)


def found_in(source: str) -> list[str]:
    return [" ".join(match[2].split()) for match in _INSTALL.finditer(source)]


def without(source: str) -> str:
    """Every other line keeps its number."""
    return _INSTALL.sub(lambda match: f"{match[1]}pass" + "\n" * match[2].count("\n"), source)
