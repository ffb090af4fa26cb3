"""The words of nbgrader's markers, which fence off what students must not see in a master."""

SOLUTION = "SOLUTION"
HIDDEN_TESTS = "HIDDEN TESTS"
MARK_SCHEME = "MARK SCHEME"
REGIONS = (SOLUTION, HIDDEN_TESTS, MARK_SCHEME)


def has_region(text: str, regions: tuple[str, ...] = REGIONS) -> bool:
    """Whether one of the regions begins in the text. A marker that lacks its last S counts."""
    return any(f"BEGIN {region.removesuffix('S')}" in text for region in regions)
