"""Run a command on a class folder, and see which assignments it has."""

from course_tools import cli


def course(command, folder, *arguments):
    return cli.main([command, str(folder), *map(str, arguments)])


def assignments(folder, step="release"):
    return sorted(path.name for path in (folder / step).iterdir())
