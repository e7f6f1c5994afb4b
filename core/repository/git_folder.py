"""What a command in the sandbox sees of git's own files: the history, and no key or password."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from plenum.core.repository.git import git
from plenum.core.repository.installed_tools import real, text_of

_HISTORY = ("HEAD", "config", "objects", "refs", "packed-refs", "reftable", "shallow", "info")
"""Not git-crypt's keys, the configs of submodules and other worktrees, hooks, or reflogs, which quote typed URLs."""
_NEEDED = re.compile(
    r"(core|extensions|index|feature|pack|remote|branch|submodule|filter|diff|merge|lfs|user|safe|init|include|"
    r"includeif|url|http|protocol|ssh)\."
)
_SECRET = re.compile(r"extraheader|cookie|pass|token|secret|auth|credential|(api|access)key")
_SIGNED_IN = re.compile(r"(?<!ssh)(://)[^/\s]*@|(?<=ssh)(://)[^/\s:]*:[^/\s]*@")
_QUERY = re.compile(r"(://[^\s?]*)\?\S*")
_INCLUDE = re.compile(r"include(if\..*)?\.path")
_LONGEST = 10_000_000


def history(git_dir: Path, worktree: Path) -> list[Path]:
    """All that git needs in order to work in that worktree."""
    borrowed = text_of(git_dir / "objects/info/alternates").splitlines()
    others = (git_dir / "objects" / line for line in borrowed if line and not line.startswith("#"))
    return [*(git_dir / name for name in _HISTORY), git_dir / "worktrees" / worktree.name, *others]


def with_included(configs: Iterable[Path]) -> list[Path]:
    """Those that are there, and the files that they include under any condition."""
    found: dict[Path, Path] = {}
    waiting = list(configs)
    while waiting:
        if real(file := waiting.pop()) not in found and (text := text_of(file, _LONGEST)):
            found[real(file)] = file
            named = (value for key, value in _entries(text) if value and _INCLUDE.fullmatch(key))
            waiting += [file.parent / os.path.expanduser(path) for path in named]  # noqa: PTH111
    return list(found.values())


def without_passwords(config: Path) -> str | None:
    """None if it has nothing to leave out."""
    entries = _entries(text_of(config, _LONGEST))
    kept = [
        (_plain(key), value and _plain(value))
        for key, value in entries
        if _NEEDED.match(key) and not _SECRET.search(key.rpartition(".")[2])
    ]
    # A line that was commented out may hold a password too.
    same = kept == list(entries) and not re.search(r"[#;]", text_of(config, _LONGEST))
    return None if same else config_text(kept)


def config_text(entries: list[tuple[str, str | None]]) -> str:
    return "".join(_written(entries))


@lru_cache(maxsize=32)
def _entries(text: str) -> tuple[tuple[str, str | None], ...]:
    listed = git(Path("/"), "config", "--file", "-", "--no-includes", "-lz", stdin=os.fsencode(text), ok=(0, 128))
    rows = (row.partition("\n") for row in os.fsdecode(listed).split("\0")[:-1])
    return tuple((key, value if has_one else None) for key, has_one, value in rows)


def _plain(text: str) -> str:
    return _QUERY.sub(r"\1", _SIGNED_IN.sub("://", text))


def _written(entries: list[tuple[str, str | None]]) -> Iterator[str]:
    for key, value in entries:
        section, _, rest = key.partition(".")
        subsection, has_one, name = rest.rpartition(".")
        yield f"[{section} {_quoted(subsection)}]\n" if has_one else f"[{section}]\n"
        yield f"\t{name}\n" if value is None else f"\t{name} = {_quoted(value)}\n"


def _quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", "\\n") + '"'
