"""The files that a seat may read: those of one folder, less what git ignores, git's own and secrets."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

from plenum.core.errors import BadInput, CannotRun
from plenum.core.repository.folders import files_in
from plenum.core.repository.git import commit_of, git
from plenum.core.repository.grep import OFFLINE, Stretch, files_holding
from plenum.core.repository.secrets import holds_private_key, is_secret
from plenum.core.text.files import MEGABYTE, NotText, decode, missing_file_hint, normal_line_ends, readable_size

MOST_READ = 8 * MEGABYTE
REPORTS = ".plenum/reports/"
_OWN_OUTPUT = re.compile(r"(?:.*/)?\.plenum/(?:reports|gates|dismissals)/.*\.(?:md|yaml|diff)", re.DOTALL)
_NOT_GREPPED = re.compile(rb"\0[^H] ([^\0]*)")
"""In `ls-files -v`: a file that is untracked, or for which git trusts its index and does not look at the disk."""
_VERSION_CONTROL = {".git", ".hg", ".svn", ".jj"}


class Refused(Exception):
    """A tool call cannot be carried out. The message, with the reason, is its result."""


def is_own_output(path: str) -> bool:
    """A report, a gate's file or a list of dismissals, by its path from the root."""
    return bool(_OWN_OUTPUT.fullmatch(path))


def repository_root(folder: Path) -> Path:
    """The top of the checkout that `folder` lies in, or the folder itself if it lies in none."""
    folder = folder.resolve()
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)


def readable_root(typed: str) -> str:
    """A folder that a person named for seats to read, from the current one. Raises `BadInput`."""
    folder = os.path.expanduser(typed)  # noqa: PTH111 (Path's raises for ~nobody)
    if not os.path.isdir(folder):  # noqa: PTH112 (Path's raises for an overlong name)
        raise BadInput("This is not a folder. Name the repository that the seats may read.", typed[:200] or '""')
    real = Path(folder).resolve()
    if Path.home().resolve().is_relative_to(real) and not (real / ".git").exists():
        raise BadInput("Seats could read all of your files from here. Use a project's folder.", str(real))
    if why := _barred(f"{real.name}/file"):
        raise BadInput(f"This folder {why}, so seats may not read it. Use a project's folder.", str(real))
    return os.path.relpath(real)


class Tree:
    """It blocks on the disk and on git, and remembers what it saw: make one for each chore, off the event loop."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def inside(self, typed: str) -> str:
        """The path from the root, with `..` and links resolved. It need not exist, and git is not asked about it."""
        try:
            given = Path(os.path.normpath(self.root / typed))
            real = Path(os.path.realpath(self.root / typed))
        except (OSError, ValueError):
            raise Refused(f"{typed[:80]!r} cannot be a path.") from None
        if not real.is_relative_to(self.root):
            how = "is a link that leads out of" if given.is_relative_to(self.root) else "lies outside"
            raise Refused(f"{typed[:200]} {how} the repository. Give a path from its root, such as README.md.")
        for path in (real, given):
            if path.is_relative_to(self.root) and (why := _barred(path.relative_to(self.root).as_posix())):
                raise Refused(f"{typed[:200]} {why}, so it is off limits.")
        return real.relative_to(self.root).as_posix()

    def files(self, under: str = "") -> list[str]:
        """The readable files at or below a path, from the root, in name order."""
        name = self._existing(under)
        return [file for file in self._files if name in (".", file) or file.startswith(f"{name}/")]

    def candidates(self, under: str, stretches: Sequence[Stretch], ignore_case: bool) -> Iterable[str]:
        """Of `files`, at least those that hold one of these. With none, all."""
        name = self._existing(under)
        listed = stretches and self._git("ls-files", "-zv", "--cached", "--others", "--exclude-standard", "--", name)
        if not listed or (found := files_holding(self.root, name, stretches, ignore_case)) is None:
            return self.files(under)
        return self._allowed({*found, *map(os.fsdecode, _NOT_GREPPED.findall(b"\0" + listed))})

    def head(self) -> str | None:
        """The commit that these files come from. None outside git, and before the first commit."""
        try:
            return commit_of(self.root, "HEAD")
        except CannotRun:
            return None

    def read(self, typed: str) -> tuple[str, str]:
        """A file's path from the root, and its text."""
        name = self._existing(typed)
        if (self.root / name).is_dir():
            raise Refused(f"{name} is a folder. Call list_files to see what it holds.")
        return name, self.text(name)

    def text(self, name: str) -> str:
        """Of a file that `files` listed. Of a huge one, the beginning and a last line that says so."""
        path = self.root / name
        try:
            if not path.is_file():
                raise Refused(f"{name} is not a regular file.")
            size = path.stat().st_size
            with path.open("rb") as file:
                data = file.read(8192)
                if size > 8192:
                    _decoded(data, name, size)
                data += file.read(MOST_READ - len(data))
        except OSError as error:
            raise Refused(f"{name} cannot be read: {error.strerror}.") from None
        text = _decoded(data, name, size)
        if holds_private_key(text):
            raise Refused(f"{name} holds a private key, so it is off limits.")
        if size > MOST_READ:
            text += f"\n[Only the first {readable_size(MOST_READ)} of this file's {readable_size(size)} can be read.]"
        return text

    def _existing(self, typed: str) -> str:
        name = self.inside(typed)
        path = self.root / name
        if not os.path.lexists(path):
            hint = missing_file_hint(path) if os.path.lexists(path.parent) else "Call list_files to see what there is."
            raise Refused(f"There is no {name[:200]}. {hint}")
        if name != "." and self._ignored(name):
            raise Refused(f"{name} is ignored by git, so it is off limits.")
        return name

    def _ignored(self, name: str) -> bool:
        if (matched := self._git("check-ignore", "--", f"./{name}")) is not None:
            return bool(matched)
        listed = any(name == file or file.startswith(f"{name}/") for file in self._files)
        return not listed and (self.root / name).is_file() and PurePosixPath(name).name != ".gitignore"

    @cached_property
    def _files(self) -> list[str]:
        if listed := self._git("ls-files", "-z", "--cached", "--others", "--exclude-standard"):
            names = {os.fsdecode(name) for name in listed.split(b"\0") if name}
        else:
            names = {path.relative_to(self.root).as_posix() for path in files_in(self.root, lambda *_: None)}
        return list(self._allowed(names))

    def _allowed(self, names: set[str]) -> Iterator[str]:
        """In name order, and judged only as they are asked for: a search seldom needs them all."""
        unlinked: dict[str, bool] = {}
        for name in sorted(names):
            # A link that stays inside adds nothing: its target is listed, and judged, under its own name.
            if (folder := name.rpartition("/")[0]) not in unlinked:
                unlinked[folder] = os.path.realpath(self.root / folder) == str(self.root / folder)
            # An old report holds quotes that were never found, and must not become the place where they are.
            if unlinked[folder] and not (is_own_output(name) or _barred(name)) and _is_plain_file(self.root / name):
                yield name

    def _git(self, *arguments: str) -> bytes | None:
        """None where there is no repository, or no git."""
        try:
            # check-ignore refuses to be told that its paths are literal.
            return git(self.root, *arguments, env=None if arguments[0] == "check-ignore" else OFFLINE, ok=(0, 1))
        except CannotRun:
            return None


def _barred(name: str) -> str | None:
    if _VERSION_CONTROL.intersection(name.casefold().split("/")):
        return "belongs to version control"
    return "may hold secrets" if is_secret(name) else None


def _is_plain_file(path: Path) -> bool:
    try:
        return not path.is_symlink() and path.is_file()
    except OSError:
        return False


def _decoded(data: bytes, name: str, size: int) -> str:
    if len(data) < size and b"\0" not in data and b"\n" in data:
        data = data[: data.rindex(b"\n")]
    try:
        return decode(data, name)
    except NotText:
        raise Refused(f"{name} is a binary file of {readable_size(size)}, so there is no text to read.") from None
    except BadInput:
        return normal_line_ends(data.decode("utf-8", "replace"))
