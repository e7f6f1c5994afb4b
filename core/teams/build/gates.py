"""What code looks for in a teammate's changes."""

import re
from collections import Counter
from collections.abc import Iterator

from plenum.core.plain import one_line

_CONFLICT = re.compile(r"(<{7}|>{7}|\|{7})(\s|$)")
_LEFT_UNDONE = re.compile(r"\b(FIXME|HACK|XXX)\b")
_HUNK = re.compile(r"@@ -\S+ \+(\d+)")
_MOST = 10


def conflict_markers(patch: str) -> list[str]:
    """A row of equals signs alone is left be, since it also underlines headings."""
    return [f"{place} has a conflict marker." for place, text in _new_lines(patch) if _CONFLICT.match(text)][:_MOST]


def loose_ends(patch: str) -> list[str]:
    found = ((place, _LEFT_UNDONE.search(text)) for place, text in _new_lines(patch))
    return [f"{place} adds a {word[1]}. Do that work, or escalate it." for place, word in found if word][:_MOST]


def _new_lines(patch: str) -> Iterator[tuple[str, str]]:
    """Each added line and its place. A line that only moved, or whose file did, is not new."""
    added: list[tuple[str, str]] = []
    removed: Counter[str] = Counter()
    path, number = "", None
    for row in patch.split("\n"):
        if row.startswith("diff --git "):
            number = None
        elif hunk := _HUNK.match(row):
            number = int(hunk[1])
        elif number is None:
            path = one_line(row[4:]).strip('"').removeprefix("b/") if row.startswith("+++ ") else path
        elif row.startswith("-"):
            removed[row[1:].strip()] += 1
        elif row.startswith(("+", " ")):
            if row[0] == "+":
                added.append((f"{path}:{number}", row[1:]))
            number += 1
    for place, text in added:
        removed[text.strip()] -= 1
        if removed[text.strip()] < 0:
            yield place, text
