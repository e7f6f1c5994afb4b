"""Finds the content behind a Git LFS pointer on this machine. It needs no git-lfs, and fetches nothing."""

import hashlib
import re
from pathlib import Path

from plenum.core.errors import BadInput
from plenum.core.repository.git import git_line
from plenum.core.text.files import read_bytes

_POINTER = re.compile(
    rb"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n(?:ext-.*\n)*"
    rb"oid sha256:([0-9a-f]{64})\r?\nsize \d+\s*"
)


def pointed_at(data: bytes) -> str | None:
    """The content's digest, if the data is a pointer."""
    found = _POINTER.fullmatch(data)
    return found[1].decode("ascii") if found else None


def content_of(root: Path, path: str, digest: str, limit: int) -> bytes | None:
    objects = root / (git_line(root, "rev-parse", "--git-common-dir") or ".git") / "lfs" / "objects"
    for file in (objects / digest[:2] / digest[2:4] / digest, root / path):
        try:
            if file.is_file() and hashlib.sha256(data := read_bytes(file, limit)).hexdigest() == digest:
                return data
        except (BadInput, OSError):
            continue
    return None
