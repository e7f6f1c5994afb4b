"""What a project tells the agents that work on it."""

import re
from collections.abc import Callable
from pathlib import Path

from plenum.core.repository.files import Refused, Tree

FILES = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md")
LONGEST = 32_000
_IMPORT = re.compile(r"^@(\S+)[ \t]*$", re.MULTILINE)


def instructions(read: Callable[[str], str | None]) -> str:
    """For a briefing; empty if there are none. `read` gives the text of a file, by its path from the root."""
    found: dict[str, str] = {}

    def imported(named: re.Match[str]) -> str:
        return "" if named[1].removeprefix("./") in found else read(named[1]) or named[0]

    for name in FILES:
        # CLAUDE.md is often a link to AGENTS.md, or one line that imports it.
        text = _IMPORT.sub(imported, read(name) or "").strip()
        if text and text not in (*FILES, *found.values()):
            found[name] = text
    told = "\n\n".join(f"The project's own conventions, from {name}:\n{_cut(found[name], name)}" for name in found)
    return told and f"<project_conventions>\n{told}\n</project_conventions>"


def instructions_in(root: Path) -> str:
    """As they are on disk."""

    def read(name: str) -> str | None:
        try:
            return Tree(root).read(name)[1] if (root / name).is_file() else None
        except (Refused, OSError):
            return None

    return instructions(read)


def _cut(text: str, name: str) -> str:
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}\n[Read the rest in {name}.]"
