"""A short listing of a repository, so that a seat's first call can go to the files that matter."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from plenum.core.repository.files import Refused, Tree
from plenum.core.repository.instructions import instructions_in
from plenum.core.text.plain import counted, one_line

LONGEST = 4_000
_DEEPEST = 12
_TOLD = re.compile(r"(<project_(conventions|files)>\n)(.*?)(\n</project_\2>)", re.DOTALL)


def about_project(root: Path) -> str:
    """What every seat that works on a repository is told of it: its conventions, and its files."""
    return "\n\n".join(filter(None, (instructions_in(root), overview(root))))


def fitted(briefing: str, context_tokens: int) -> str:
    """In a short context, the conventions and the listing are cut, so that they leave room for the work."""

    def cut(found: re.Match[str]) -> str:
        room = context_tokens // (4 if found[2] == "conventions" else 8)
        return found[0] if len(found[3]) <= room else f"{found[1]}{found[3][:room]}\n[The rest is left out.]{found[4]}"

    return _TOLD.sub(cut, briefing)


def overview(root: Path) -> str:
    """For a briefing; empty if there is nothing to read."""
    try:
        return overview_of(Tree(root).files())
    except (Refused, OSError):
        return ""


def overview_of(files: Sequence[str]) -> str:
    """Every file if all fit. Otherwise folders are opened, the shallow and small ones first, while there is room."""
    if not files:
        return ""
    # Half a surrogate pair, from a name that is not UTF-8, cannot be stored.
    paths = [one_line(file.encode("utf-8", "replace").decode()).split("/") for file in files]
    entries: dict[str, Counter[str]] = {}
    for parts in paths:
        for depth in range(min(len(parts), _DEEPEST)):
            name = parts[depth] + "/" * (depth < len(parts) - 1)
            entries.setdefault("".join(f"{part}/" for part in parts[:depth]), Counter())[name] += 1

    def row(folder: str, opened: set[str]) -> str:
        names = (
            f"{name} ({counted(size, 'file')})" if name.endswith("/") else name
            for name, size in entries[folder].items()
            if folder + name not in opened
        )
        return f"{folder or './'}: {listed}" if (listed := ", ".join(names)) else ""

    opened, room = {""}, LONGEST - len(row("", set()))
    for folder in sorted(entries, key=lambda folder: (folder.startswith("."), folder.count("/"), len(entries[folder]))):
        parent = "".join(f"{part}/" for part in folder.split("/")[:-2])
        if folder and parent in opened and (length := len(row(folder, set())) + 1) <= room:
            opened.add(folder)
            room -= length
    rows = "\n".join(filter(None, (row(folder, opened) for folder in sorted(opened))))
    if len(rows) > LONGEST:
        rows = f"{rows[:LONGEST].rpartition(', ')[0]}, and more"
    whole = len(opened) == len(entries) and room >= 0 and max(map(len, paths)) <= _DEEPEST
    rest = "" if whole else " list_files shows the rest."
    told = f"The repository has {counted(len(files), 'file')}, here by folder.{rest}\n{rows}"
    return f"<project_files>\n{told}\n</project_files>"
