"""Asks `git grep` which files hold some plain text. It only narrows a search: the caller reads and judges each file."""

import os
from collections.abc import Sequence
from pathlib import Path

from plenum.core.errors import CannotRun
from plenum.core.repository.git import git

OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_LITERAL_PATHSPECS": "1"}
"""For git on a seat's behalf: a partial clone fetches nothing, and a path is never a pattern."""
_FLAGS = ("-l", "-z", "--text", "--no-textconv", "--no-full-name", "--no-recurse-submodules", "--perl-regexp")


def files_holding(
    root: Path, under: str, texts: Sequence[str], ignore_case: bool, commit: str | None = None
) -> list[str] | None:
    """The tracked files, on disk or in a commit, that hold one of these ASCII texts. None if git cannot tell."""
    # In UTF-16 and UTF-32, NULs stand between the letters. Nothing here repeats, so nothing can backtrack.
    forms = (gap.join(f"\\x{ord(char):02x}" for char in text) for text in texts for gap in ("", r"\x00", r"\x00" * 3))
    asked = [*_FLAGS, *["-i"] * ignore_case, "-e", "|".join(forms), *([commit] if commit else []), "--", under]
    try:
        listed = git(root, "grep", *asked, env=OFFLINE, ok=(0, 1))
    except CannotRun:
        return None
    return [name.removeprefix(f"{commit}:" if commit else "") for name in os.fsdecode(listed).split("\0")[:-1]]
