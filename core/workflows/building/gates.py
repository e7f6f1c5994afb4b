"""What code looks for in a teammate's changes."""

import re
from collections import Counter
from collections.abc import Iterator

from plenum.core.repository.diffs import parse_diff
from plenum.core.text.plain import one_line

_CONFLICT = re.compile(r"(<{7}|>{7}|\|{7})(\s|$)")
_LEFT_UNDONE = re.compile(r"\b(FIXME|HACK|XXX)\b")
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
    for file in parse_diff(patch):
        for hunk in file.hunks:
            removed.update(row[1:].strip() for row in hunk.rows if row.startswith("-"))
            kept = enumerate((row for row in hunk.rows if row.startswith(("+", " "))), hunk.start)
            added += [(f"{one_line(file.path)}:{number}", row[1:]) for number, row in kept if row[0] == "+"]
    for place, text in added:
        removed[text.strip()] -= 1
        if removed[text.strip()] < 0:
            yield place, text
