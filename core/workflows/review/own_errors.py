"""Tells a test that is itself wrongly written from one that met an error in the code under review."""

import posixpath
import re

from plenum.core.text.plain import one_line

_SLIP = re.compile(
    r"^[ \t#E]*(?:(?:error|name): ')?(?:Error \[)?"
    r"(?P<kind>SyntaxError|IndentationError|TabError|ImportError|ModuleNotFoundError|NameError|ReferenceError"
    r"|ERR_MODULE_NOT_FOUND|ERR_UNKNOWN_FILE_EXTENSION|(?:Error: )?Cannot find (?:module|package))(?! while)\b.*",
    re.MULTILINE,
)
_NEVER_RAN = re.compile(
    r"^.*(?:\[(?:build|setup) failed\]|error: could not compile|fixture '\w+' not found|error TS\d+:|Transform failed"
    r"|Failed to (?:resolve import|load url|parse source)|: [Ss]yntax error).*",
    re.MULTILINE,
)
_PYTHON_FRAME = re.compile(r'^[ \tE]*File "([^"\n]+)", line \d+|^(\S+\.py):\d+: in ', re.MULTILINE)
_PYTEST_END = re.compile(r"^(\S+\.py):\d+: (\w+)$", re.MULTILINE)
_SCRIPT_FRAME = re.compile(r"([^\s(:]+\.[cm]?[jt]sx?):\d+:\d+")


def own_error(output: str, path: str) -> str | None:
    """The line that shows that the test at `path` cannot be parsed, or names something that is not there."""
    if found := _NEVER_RAN.search(output):
        return one_line(found[0][-200:])
    for slip in _SLIP.finditer(output):
        where = _raised_in(output[: slip.start()], slip["kind"], output[slip.end() :], path.endswith(".py"))
        if not where or posixpath.basename(where) == posixpath.basename(path):
            return one_line(output[slip.start("kind") : slip.end()][:200])
    return None


def _raised_in(before: str, kind: str, after: str, python: bool) -> str | None:
    """The innermost frame's file. Python prints it last, and JavaScript first."""
    if python:
        if (end := _PYTEST_END.search(after)) and end[2] == kind:
            return end[1]
        return next((frame[1] or frame[2] for frame in reversed([*_PYTHON_FRAME.finditer(before)])), None)
    return next((file for file in _SCRIPT_FRAME.findall(after) if "node_modules/" not in file), None)
