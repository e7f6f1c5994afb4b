"""Reads a unified diff, as git prints it."""

import re
from dataclasses import dataclass, field

_FILE = "diff --git "
_HUNK = re.compile(r"@@ -\S+ \+(\d+)(,0)?")


@dataclass
class DiffHunk:
    header: str
    start: int
    """Its first line in the new file. If it only removes, the line that took the place of what it removes."""
    rows: list[str] = field(default_factory=list)
    """As printed: each begins with `+`, `-` or a space, or is a remark such as that a last line has no end."""


@dataclass
class FileDiff:
    path: str = ""
    """Its new name, or the name that it had if it is deleted."""
    notes: list[str] = field(default_factory=list)
    """What git says above the hunks, such as `rename from NAME` or `new file mode 100644`."""
    hunks: list[DiffHunk] = field(default_factory=list)


def parse_diff(patch: str) -> list[FileDiff]:
    """Hunks that come before any `diff --git` line belong to a file with no path."""
    files: list[FileDiff] = []
    for row in patch.rstrip("\n").split("\n") if patch else ():
        if row.startswith(_FILE) or not files:
            files.append(FileDiff())
        file = files[-1]
        if row.startswith(_FILE):
            file.path = re.split(' "?b/', row)[-1].strip('"')
        elif hunk := _HUNK.match(row):
            file.hunks.append(DiffHunk(row, int(hunk[1]) + bool(hunk[2])))
        elif file.hunks:
            file.hunks[-1].rows.append(row)
        elif file.path and row.startswith(("+++ b/", '+++ "b/')):
            # The first line holds two names, and cannot be split for sure when one of them holds " b/".
            file.path = row[4:].rstrip("\t").strip('"').removeprefix("b/")
        elif not row.startswith(("index ", "--- ", "+++ ")):
            file.notes.append(row)
    return files
