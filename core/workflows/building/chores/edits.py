"""The edit tools. A path is judged by where it really leads."""

import difflib
import errno
import os
import posixpath
import re
import stat
from collections.abc import Callable
from dataclasses import dataclass, field

from plenum.core.errors import BadInput
from plenum.core.repository.files import MOST_READ, Refused, Tree
from plenum.core.repository.filters import CIPHERTEXT
from plenum.core.repository.git import GitFailed
from plenum.core.repository.globs.syntax import fold
from plenum.core.repository.worktree import Worktree
from plenum.core.repository.worktree_index import Unfit
from plenum.core.text.files import decode
from plenum.core.text.rewriting import CannotHold, SavedText
from plenum.core.values import Json
from plenum.core.workflows.building.ownership import Ownership

_DIFFED = 200_000
_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\n"
_MACHINE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EROFS)


@dataclass
class Editor:
    worktree: Worktree
    seat: str
    ownership: Ownership
    touched: list[str] = field(default_factory=list)
    patch: list[str] = field(default_factory=list)

    def carry_out(self, tool: str, given: Json, base: str) -> str:
        """The new tree. Raises `Refused`."""
        tools: dict[str, Callable[[Json], None]]
        tools = {
            "write_file": self._write,
            "edit_file": self._edit,
            "delete_file": self._delete,
            "move_file": self._move,
        }
        try:
            tools[tool](given)
            return self.worktree.take_in(base, self.touched)
        except Unfit as error:
            raise Refused(f"That is undone: {error.said}.") from None
        except GitFailed as error:
            if not re.search(r"filter|encod|BOM", error.said):
                raise
            raise Refused(f"That is undone, since git cannot take it in: {error.said}") from None
        except OSError as error:
            if error.errno in _MACHINE_FAULTS:
                raise
            raise Refused(f"That cannot be done: {error.strerror}.") from None
        except UnicodeError:
            raise Refused("That path cannot be a file's name on this machine.") from None

    def _write(self, given: Json) -> None:
        self._refuse_a_twin(path := self._own(given["path"]))
        before = self._read(path) if os.path.lexists(self.worktree.path / path) else b""
        self._put(path, before, lambda saved: saved.rewritten(given["content"]))

    def _edit(self, given: Json) -> None:
        before = self._read(path := self._own(given["path"]))
        if before.startswith(CIPHERTEXT):
            raise Refused(f"{path} is encrypted, and git-crypt is locked here. Only the person can unlock it.")
        if before.startswith(_LFS_POINTER):
            raise Refused(f"{path} is in Git LFS, and its content is not here. The person can run: git lfs pull")

        def change(saved: SavedText) -> bytes:
            if not (count := len(saved.find(given["old"]))):
                raise Refused(f'{path} does not hold the text under "old". Read it, and copy the passage exactly.')
            if count > 1 and not given["everywhere"]:
                raise Refused(f'The text under "old" occurs {count} times in {path}. Give more of what is around it.')
            return saved.replaced(given["old"], given["new"])

        self._put(path, before, change)

    def _delete(self, given: Json) -> None:
        path = self._own(given["path"], follow=False)
        self._changing(path, b"" if (self.worktree.path / path).is_symlink() else self._read(path), b"")
        self.worktree.delete(path)

    def _move(self, given: Json) -> None:
        path, to = self._own(given["path"], follow=False), self._own(given["to"])
        source, target = self.worktree.path / path, self.worktree.path / to
        if source.is_symlink() or not source.is_file():
            raise Refused(f"{path} is not a file. Move files one at a time.")
        if os.path.lexists(target):
            raise Refused(f"{to} is there already. Delete it first, or choose another name.")
        self._refuse_a_twin(to, leaving=path)
        self.worktree.holds = None
        self.touched += [path, to]
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)

    def _own(self, typed: str, follow: bool = True) -> str:
        """Without `follow`, a link at the end of the path is itself what is meant."""
        tree = Tree(self.worktree.path)
        if follow or not (self.worktree.path / typed).is_symlink():
            path = tree.inside(typed)
        else:
            folder, name = posixpath.split(typed)
            path = posixpath.normpath(f"{tree.inside(folder)}/{name}")
        if why := self.ownership.refusal(self.seat, path):
            raise Refused(why if path == posixpath.normpath(typed) else f"{typed} leads to {path}. {why}")
        try:
            if self.worktree.ignores(path):
                raise Refused(f"{path} is ignored by git, so it would never reach the branch.")
        except GitFailed as error:
            raise Refused(f"git cannot hold {path}: {error.said}") from None
        return path

    def _refuse_a_twin(self, path: str, leaving: str | None = None) -> None:
        """Two names that differ only in letter case cannot both be checked out on macOS or Windows."""
        reached = ""
        for part in path.split("/"):
            if not (folder := self.worktree.path / reached).is_dir():
                return
            names = [entry.name for entry in folder.iterdir()]
            twins = [reached + name for name in names if fold(name) == fold(part) and reached + name != leaving]
            if twins and part not in names:
                raise Refused(f"{twins[0]} is there already, and differs only in letter case. Use that spelling.")
            reached += f"{part}/"

    def _read(self, path: str) -> bytes:
        file = self.worktree.path / path
        if not file.is_file():
            raise Refused(f"{path} is a folder." if file.is_dir() else f"There is no file {path}.")
        if file.stat().st_size > MOST_READ:
            raise Refused(f"{path} is too large for this tool.")
        return file.read_bytes()

    def _put(self, path: str, before: bytes, change: Callable[[SavedText], bytes]) -> None:
        """As a new file, since the old one may have a second name among another owner's files."""
        try:
            after = change(SavedText(before, self.worktree.encoding_of(path)))
        except CannotHold as error:
            raise Refused(f"{path} {error}") from None
        self._changing(path, before, after)
        file = self.worktree.path / path
        mode = stat.S_IMODE(file.stat().st_mode) if file.exists() else None
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        file.write_bytes(after)
        if mode is not None:
            file.chmod(mode)

    def _changing(self, path: str, before: bytes, after: bytes) -> None:
        self.worktree.holds = None
        self.touched.append(path)
        if len(before) + len(after) < _DIFFED:
            old, new = (_readable(data).splitlines() for data in (before, after))
            self.patch = list(difflib.unified_diff(old, new, f"a/{path}", f"b/{path}", n=2, lineterm=""))


def _readable(data: bytes) -> str:
    try:
        return decode(data, "")
    except BadInput:
        return data.decode("utf-8", "replace")
