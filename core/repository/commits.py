"""Who changed what, and why. No file's content comes out of here, so an old version can give no secret away."""

import re
from difflib import SequenceMatcher
from pathlib import Path

from plenum.core.errors import BadInput
from plenum.core.frozen import frozen
from plenum.core.repository.git import GitFailed, git
from plenum.core.repository.grep import OFFLINE
from plenum.core.repository.secrets import holds_private_key
from plenum.core.text.files import decode, normal_line_ends

_LOG = ("log", "-z", "--no-show-signature", "--encoding=UTF-8", "--date=short", "--format=%H%x00%ad%x00%aN%x00%B")
_BLAME = ("blame", "--incremental", "--no-textconv", "--no-ignore-revs-file")
_BLAMED = re.compile(rb"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$", re.MULTILINE)
_MOST_ALIGNED = 10_000


@frozen
class Commit:
    id: str
    date: str
    author: str
    message: str


def log(root: Path, head: str, path: str, most: int, follow: bool) -> list[Commit]:
    """The latest commits up to `head` that changed a path. With `follow`, it is a file, traced through renames."""
    paths = [] if path == "." and (root / ".git").exists() else [path]
    how = "--follow" if follow else "--no-follow"
    return _commits(git(root, *_LOG, f"--max-count={most}", how, head, "--", *paths, env=OFFLINE))


def blame(root: Path, head: str, path: str, lines: list[str], wanted: range) -> dict[int, Commit]:
    """By line number, the commit that last changed each wanted one of `lines`. One that `head` lacks is left out."""
    try:
        committed = git(root, "cat-file", "blob", f"{head}:./{path}", env=OFFLINE)
    except GitFailed:
        if git(root, "ls-tree", head, "--", path, env=OFFLINE):
            raise
        return {}
    numbers, old = _numbered(committed)
    was = {new + 1: numbers[at] for new, at in _aligned(lines, old).items() if new + 1 in wanted}
    if not was:
        return {}
    said = git(root, *_BLAME, f"-L{min(was.values())},{max(was.values())}", head, "--", path, env=OFFLINE)
    ids = {int(first) + step: id.decode() for id, first, count in _BLAMED.findall(said) for step in range(int(count))}
    asked = "\n".join(set(ids.values())).encode()
    commits = {one.id: one for one in _commits(git(root, *_LOG, "--no-walk", "--stdin", stdin=asked, env=OFFLINE))}
    return {number: commits[ids[before]] for number, before in was.items()}


def _commits(printed: bytes) -> list[Commit]:
    fields = iter(printed.decode("utf-8", "replace").split("\0"))
    return [
        Commit(id, date, author, "[Its message holds a private key.]" if holds_private_key(said) else said.strip())
        for id, date, author, said in zip(fields, fields, fields, fields, strict=False)
    ]


def _numbered(data: bytes) -> tuple[list[int], list[str]]:
    """The lines as a seat reads them, and git's number for each: only a line feed ends one for git."""
    try:
        text = decode(data, "")
    except BadInput:
        text = data.decode("utf-8", "replace")
    if text.count("\n") != data.count(b"\n"):
        text = data.decode("utf-8", "replace")
    rows = [
        (number, part)
        for number, row in enumerate(text.removesuffix("\n").split("\n") if data else (), 1)
        for part in normal_line_ends(row.rstrip("\r")).split("\n")
    ]
    return [number for number, _ in rows], [part for _, part in rows]


def _aligned(new: list[str], old: list[str]) -> dict[int, int]:
    """The index in `old` of each line of `new` that is unchanged."""
    shorter = min(len(new), len(old))
    start = next((at for at in range(shorter) if new[at] != old[at]), shorter)
    end = next((at for at in range(shorter - start) if new[-1 - at] != old[-1 - at]), shorter - start)
    same = {at: at for at in range(start)} | {len(new) - 1 - at: len(old) - 1 - at for at in range(end)}
    # The comparison can take the square of the length.
    new_middle, old_middle = (lines[start : len(lines) - end][:_MOST_ALIGNED] for lines in (new, old))
    for here, there, size in SequenceMatcher(None, new_middle, old_middle).get_matching_blocks():
        same |= {start + here + step: start + there + step for step in range(size)}
    return same
