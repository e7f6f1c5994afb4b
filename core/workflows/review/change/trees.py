"""Lists and reads files in a commit, the index or the checkout, without changing any of them."""

import os
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from plenum.core.errors import BadInput
from plenum.core.repository.filters import CIPHERTEXT, explained, untouched, without_downloads
from plenum.core.repository.git import GitFailed, git, git_line
from plenum.core.repository.secrets import holds_private_key, is_private_key, is_secret
from plenum.core.repository.strict_git import Git
from plenum.core.text.files import MEGABYTE, NotText, decode, read_bytes
from plenum.core.workflows.review.change import lfs
from plenum.core.workflows.review.change.converted import as_stored

FILE_LIMIT = MEGABYTE
TOTAL_LIMIT = 20 * MEGABYTE
LINK, SUBMODULE, PLAIN, EXECUTABLE = "120000", "160000", "100644", "100755"
SECRET = "may hold secrets"


@dataclass(frozen=True)
class Entry:
    mode: str
    blob: str | None = None
    """None for a file that is only on disk."""


@dataclass(frozen=True)
class Unread:
    why: str
    reviewable: bool = False


KEY_INSIDE = Unread(f"{SECRET}; take the private key out of it", reviewable=True)
_NESTED = Unread("a repository of its own; review it from inside, and --exclude it here", reviewable=True)
_UNFETCHED = Unread("missing from this clone; run git fetch --refetch --no-filter", reviewable=True)
_POINTER = Unread("only a Git LFS pointer was found; run git lfs pull, or --exclude it", reviewable=True)
_LARGE = Unread("larger than 1 MB", reviewable=True)

Tree = Mapping[str, Entry]


@lru_cache(maxsize=2)
def commit_tree(root: Path, commit: str | None) -> Tree:
    """`commit` is an id, so the answer never changes, and every tool call asks for it."""
    listed = git(root, "ls-tree", "-r", "-z", "--full-tree", commit) if commit else b""
    return {path: Entry(mode, blob) for (mode, _, blob), path in _records(listed)}


def index_tree(root: Path) -> Tree:
    # `git commit -a` hands its hooks an index of its own, which is the one about to be committed.
    index = os.environ.get("GIT_INDEX_FILE")
    records = list(_records(git(root, "ls-files", "--stage", "-z", env={"GIT_INDEX_FILE": index} if index else None)))
    if unmerged := next((path for (_, _, stage), path in records if stage != "0"), None):
        raise BadInput("This file has a merge conflict. Resolve and stage it, or leave out --staged.", unmerged)
    return {path: Entry(mode, blob) for (mode, blob, _), path in records}


def checkout_tree(root: Path) -> Tree:
    """The tracked files as they are on disk, and the untracked ones that are not ignored."""
    tree = {path: Entry(mode, blob) for (mode, blob, _), path in _records(git(root, "ls-files", "--stage", "-z"))}
    try:
        status = git(root, "status", "--porcelain=v1", "-z", "--no-renames", "-uall", "--ignore-submodules=none")
    except GitFailed as error:
        raise explained(error) from None
    records = os.fsdecode(status).split("\0")[:-1]
    offline = Git(root, *without_downloads(root / (git_line(root, "rev-parse", "--git-common-dir") or ".git")))
    same = untouched(offline, root, [record[3:] for record in records if record[1] == "M"])
    trusts_modes = git_line(root, "config", "--bool", "core.fileMode") != "false"
    for record in records:
        if record[1] != " " and record[3:] not in same:
            path = record[3:].rstrip("/")
            staged, mode = tree.pop(path, None), _mode_on_disk(root / path)
            if staged and not trusts_modes and {mode, staged.mode} == {PLAIN, EXECUTABLE}:
                mode = staged.mode
            if staged and staged.mode == LINK and mode and record[1] == "M":
                mode = LINK  # With core.symlinks off, a link is a plain file on disk.
            if mode:
                tree[path] = Entry(mode)
    return tree


def read_all(root: Path, entries: Mapping[str, Entry], large: Collection[str] = ()) -> dict[str, str | Unread]:
    """Each file's text, or why it has none. A secret file is never opened. Those in `large` may pass `FILE_LIMIT`."""
    limit = TOTAL_LIMIT
    found: dict[str, str | Unread] = {}
    sizes = _sizes(root, {entry.blob for entry in entries.values() if entry.blob and entry.mode != SUBMODULE})
    wanted: dict[str, str] = {}
    on_disk: list[str] = []
    for path, entry in entries.items():
        size = sizes.get(entry.blob) if entry.blob else _size_on_disk(root / path)
        if is_secret(path):
            found[path] = Unread(SECRET)
        elif entry.mode in (LINK, SUBMODULE):
            found[path] = Unread("a symbolic link") if entry.mode == LINK else _NESTED
        elif size is None:
            found[path] = _UNFETCHED if entry.blob else Unread("could not be read", reviewable=True)
        elif size > FILE_LIMIT and path not in large:
            found[path] = _too_large(root, path, entry, size)
        elif size > limit:
            found[path] = Unread("past the 20 MB that one review reads", reviewable=True)
        else:
            limit -= size
            if entry.blob:
                wanted[path] = entry.blob
            else:
                on_disk.append(path)
    stored = as_stored(root, on_disk)
    found |= {
        path: _content(root, path, stored[path]) if path in stored else _from_disk(root, path) for path in on_disk
    }
    blobs = _blobs(root, wanted.values())
    return found | {path: _content(root, path, blobs[blob]) for path, blob in wanted.items()}


def shown(path: str) -> str:
    """A name that can be stored and sent: bytes that are not UTF-8 are spelt out."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def _records(listed: bytes) -> Iterator[tuple[list[str], str]]:
    for record in os.fsdecode(listed).split("\0")[:-1]:
        fields, _, path = record.partition("\t")
        yield fields.split(), path


def _mode_on_disk(path: Path) -> str | None:
    try:
        # A folder on the way may have become a link, and what lies behind it is not the repository's.
        mode = path.lstat().st_mode if os.path.realpath(path.parent) == str(path.parent) else 0
    except OSError:
        return None
    if stat.S_ISDIR(mode):
        return SUBMODULE if os.path.lexists(path / ".git") else None
    if stat.S_ISREG(mode):
        return EXECUTABLE if mode & stat.S_IXUSR else PLAIN
    return LINK if stat.S_ISLNK(mode) else None


def _size_on_disk(path: Path) -> int | None:
    try:
        return path.lstat().st_size
    except OSError:
        return None


def _sizes(root: Path, blobs: set[str]) -> dict[str, int]:
    try:
        listed = git(root, "cat-file", "--batch-check", stdin=_asking(blobs)).decode("ascii") if blobs else ""
    except GitFailed as error:
        if "promisor" not in error.said:
            raise
        # A partial clone could not reach its remote. Listing what is here fetches nothing.
        listed = git(root, "cat-file", "--batch-check", "--batch-all-objects", "--unordered").decode("ascii")
    return {fields[0]: int(fields[2]) for line in listed.splitlines() if len(fields := line.split()) == 3}


def _blobs(root: Path, wanted: Iterable[str]) -> dict[str, bytes]:
    names = list(dict.fromkeys(wanted))
    data = git(root, "cat-file", "--batch", stdin=_asking(names)) if names else b""
    blobs, at = {}, 0
    for name in names:
        start = data.index(b"\n", at) + 1
        end = start + int(data[at:start].split()[2])
        blobs[name], at = data[start:end], end + 1
    return blobs


def _asking(blobs: Iterable[str]) -> bytes:
    return "".join(f"{blob}\n" for blob in blobs).encode("ascii")


def _too_large(root: Path, path: str, entry: Entry, size: int) -> Unread:
    """A large picture leaves a review whole; a large source file does not."""
    start = b""
    if entry.blob and size <= TOTAL_LIMIT:
        start = _blobs(root, [entry.blob])[entry.blob][:8192]
    elif not entry.blob and os.access(root / path, os.R_OK):
        with (root / path).open("rb") as file:
            start = file.read(8192)
    return Unread("binary") if b"\0" in start else _LARGE


def _from_disk(root: Path, path: str) -> str | Unread:
    try:
        return _content(root, path, read_bytes(root / path, TOTAL_LIMIT))
    except BadInput:
        return Unread("could not be read", reviewable=True)


def _content(root: Path, path: str, data: bytes) -> str | Unread:
    if data.startswith(CIPHERTEXT):
        return Unread("encrypted, so it is kept from the models")
    if not (digest := lfs.pointed_at(data)):
        return _text(data)
    if (content := lfs.content_of(root, path, digest, TOTAL_LIMIT)) is None:
        return _POINTER
    if len(content) > FILE_LIMIT:
        return Unread("binary") if b"\0" in content[:8192] else _LARGE
    return _text(content)


def _text(data: bytes) -> str | Unread:
    try:
        text = decode(data, "")
    except NotText:
        return Unread("binary")
    except BadInput:
        # Code is mostly ASCII, so it can be reviewed even where its comments cannot be read.
        if b"\0" in data:
            return Unread("in an encoding that could not be told", reviewable=True)
        text = data.decode("utf-8", "replace").replace("\r\n", "\n")
    else:
        if b"\0" not in data and text.count("\n") != data.count(b"\n") > 0:
            # Only a line feed ends a line for git, and a finding's line must be the one that git shows.
            text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    if is_private_key(text):
        return Unread(SECRET)
    return KEY_INSIDE if holds_private_key(text) else text
