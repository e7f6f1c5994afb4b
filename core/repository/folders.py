"""Walks a folder as git would see it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from plenum.core.errors import BadInput
from plenum.core.repository.secrets import is_secret
from plenum.core.text.files import read_text

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_Rules = list[tuple[Path, "GitIgnoreSpec"]]
_VERSION_CONTROL = {".git", ".hg", ".svn", ".jj"}


def files_in(root: Path, skip: Callable[[Path, str], None]) -> Iterator[Path]:
    """The files under a resolved folder, in name order. `skip` hears of each one left out, bar the ignored."""
    waiting = [(root, _inherited_rules(root))]
    while waiting:
        folder, rules = waiting.pop()
        try:
            entries = [(path, path.is_symlink(), path.is_dir()) for path in sorted(folder.iterdir())]
        except OSError:
            skip(folder, "unreadable")
            continue
        rules = rules + _rules(folder, ".gitignore")
        below = []
        for path, is_link, is_folder in entries:
            if path.name in _VERSION_CONTROL or _ignored(path, is_folder, rules):
                continue
            if is_secret(path):
                skip(path, "may hold secrets")
            elif is_link:
                # A link that stays inside adds nothing: its target is met, and judged, under its own name.
                if not path.exists():
                    skip(path, "a broken link")
                elif not path.resolve().is_relative_to(root):
                    skip(path, "a link that leads out of the folder")
            elif is_folder:
                below.append((path, rules))
            elif not path.is_file():
                skip(path, "not a regular file")
            elif path.name != ".gitignore":
                yield path
        waiting += reversed(below)


def _inherited_rules(root: Path) -> _Rules:
    rules: _Rules = []
    for folder in (root, *root.parents):
        if folder != root:
            rules = _rules(folder, ".gitignore") + rules
        if (folder / ".git").exists():
            rules = _rules(folder, ".git/info/exclude") + rules
            break
    # Naming an ignored folder is asking for what is in it.
    return [] if any(_ignored(folder, True, rules) for folder in (root, *root.parents)) else rules


def _rules(folder: Path, name: str) -> _Rules:
    try:
        lines = read_text(folder / name).split("\n") if (folder / name).is_file() else []
    except (BadInput, OSError):
        return []
    if not lines:
        return []
    from pathspec import GitIgnoreSpec

    sound = []
    for line in lines:
        # Git passes over a malformed pattern and keeps the rest.
        with suppress(Exception):
            GitIgnoreSpec.from_lines([line])
            sound.append(line)
    return [(folder, GitIgnoreSpec.from_lines(sound))]


def _ignored(path: Path, is_folder: bool, rules: _Rules) -> bool:
    for base, spec in reversed(rules):
        if base != path and path.is_relative_to(base):
            verdict = spec.check_file(path.relative_to(base).as_posix() + "/" * is_folder).include
            if verdict is not None:
                return verdict
    return False
