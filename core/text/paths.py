"""Paths as people type them."""

import os
from pathlib import Path


def typed_path(typed: str | Path) -> Path:
    """With `~` expanded. An unknown `~user` stays as typed, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def nearest_existing(path: Path) -> Path:
    """The path itself if it exists, or else its closest ancestor that does: where making it would have to start."""
    return next((each for each in (path, *path.parents) if os.path.lexists(each)), path)
