"""Asks `git grep` which files hold a stretch of characters. It only narrows a search, which judges each file."""

import os
from collections.abc import Sequence
from pathlib import Path

from plenum.core.errors import CannotRun
from plenum.core.repository.git import git

OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_LITERAL_PATHSPECS": "1"}
"""For git on a seat's behalf: a partial clone fetches nothing, and a path is never a pattern."""
Stretch = tuple[str, ...]
"""For each of some characters in a row, the ASCII ones that it may be."""
ANY_OTHER = "\x80"
"""Among those: it may also be one that is not ASCII."""
_FLAGS = ("-l", "-z", "--text", "--no-textconv", "--no-full-name", "--no-recurse-submodules", "--perl-regexp")


def files_holding(
    root: Path, under: str, stretches: Sequence[Stretch], ignore_case: bool, commit: str | None = None
) -> list[str] | None:
    """The tracked files, on disk or in a commit, that hold one of these. None if git cannot tell."""
    forms = dict.fromkeys(form for stretch in stretches for form in _forms(stretch))
    asked = [*_FLAGS, *["-i"] * ignore_case, "-e", "|".join(forms), *([commit] if commit else []), "--", under]
    try:
        listed = git(root, "grep", *asked, env=OFFLINE, ok=(0, 1))
    except CannotRun:
        return None
    return [name.removeprefix(f"{commit}:" if commit else "") for name in os.fsdecode(listed).split("\0")[:-1]]


def _forms(stretch: Stretch) -> list[str]:
    """Nothing here repeats, so nothing can backtrack."""
    places = ["[" + "".join(f"\\x{ord(char):02x}" for char in members) + "]" for members in stretch]
    if any(ANY_OTHER in members for members in stretch):
        # Only files in ASCII are ruled out. Spelling out each encoding takes git longer than reading the others does.
        return ["".join(places), r"[\x00\x80-\xff]"]
    # In UTF-16 and UTF-32, NULs stand between the letters.
    return [gap.join(places) for gap in ("", r"\x00", r"\x00" * 3)]
