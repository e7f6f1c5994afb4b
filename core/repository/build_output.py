"""Tells what a compiler left in a worktree from a teammate's work, where the project does not ignore it."""

import re
from collections.abc import Iterable
from pathlib import Path

from plenum.core.repository.strict_git import Git

_MAGIC = (b"\x7fELF", b"!<arch>\n", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
"""How programs, objects and libraries begin on Linux and macOS, and Java's classes."""
_TEST_DATA = re.compile(r"(?i)(^|/)_*(fixtures?|test[_-]?data)_*/")


def compiled_files(git: Git, root: Path, new: Iterable[str]) -> list[str]:
    """Test data is meant to be kept, and so is a file of the project's that was only moved or copied."""
    found = [path for path in new if not _TEST_DATA.search(path) and _is_compiled(root / path)]
    known = {row.split()[1] for row in git.listed("ls-files", "-z", "--stage")} if found else set()
    return [path for path in found if git("hash-object", "--", path) not in known]


def _is_compiled(file: Path) -> bool:
    try:
        if file.is_symlink() or not file.is_file():
            return False
        with file.open("rb") as opened:
            return opened.read(8).startswith(_MAGIC)
    except OSError:
        return False
