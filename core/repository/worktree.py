"""One writer's worktree.

Its state is a git tree, whose id is journaled after every change. Work that a crash cut short starts again from that
tree, so nothing is done twice. Plenum keeps an index of its own here and never reads the worktree's HEAD, so nothing
that a teammate does with `git` hides a change.
"""

import contextlib
import os
import re
import shutil
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from plenum.core.errors import CannotRun
from plenum.core.repository.branches import Repository
from plenum.core.repository.build_output import compiled_files
from plenum.core.repository.filters import attribute, explained
from plenum.core.repository.git import GitFailed, git_line
from plenum.core.repository.git_folder import config_text
from plenum.core.repository.keyless_filter import encrypting_drivers, store_twins
from plenum.core.repository.strict_git import Git, separated
from plenum.core.repository.submodules import SubmoduleFiles, find_submodules
from plenum.core.repository.worktree_folders import GIT_SETTINGS, remove, support_folder
from plenum.core.repository.worktree_index import WorktreeIndex
from plenum.core.text.plain import printable

MayWrite = Callable[[str], bool]
_ADDING = threading.Lock()
"""Two `git worktree add` at once read each other's half-written files."""
_ROUNDS = 10
_FETCH_SECONDS = 600


@dataclass(frozen=True)
class Settled:
    tree: str
    kept: list[str]
    undone: list[str]


class Worktree:
    def __init__(self, repository: Repository, folder: Path, name: str) -> None:
        self._repository = repository
        self.path = folder / name
        self._private = folder / "private" / name
        self.temp = folder / "temp" / name
        self._admin = Path(repository.origin.git_dir, "worktrees", name)
        self._own = WorktreeIndex(self.path, self._admin, self._private)
        self._index, self._excludes = self._own.file, self._own.excludes
        self._encrypting: set[str] | None = None
        self._inner: list[SubmoduleFiles] | None = None
        self.holds: tuple[str, str] | None = None
        """The commit that it started from and the tree that is on disk, if they are known."""

    @property
    def _git(self) -> Git:
        return self._own.git

    @property
    def ready(self) -> bool:
        if not ((self._private / "ready").exists() and self.path.is_dir() and (self._admin / "HEAD").exists()):
            return False
        # Locking or unlocking git-crypt changes what every encrypted file must hold on disk.
        if (self._private / "unlocked").exists() != self._unlocked:
            return False
        # Once the repository has moved, git would not work inside the worktree.
        pointer = (self._private / "pointer").read_text(encoding="utf-8", errors="surrogateescape")
        return (self.path / pointer.removeprefix("gitdir: ").rstrip("\n")).is_dir()

    @property
    def _unlocked(self) -> bool:
        return any(self._admin.glob("git-crypt/keys/*"))

    def create(self, commit: str) -> None:
        """What an earlier try left is cleared away first."""
        with _ADDING:
            for folder in (self._private, self.path, self._admin, support_folder(self.temp)):
                remove(folder)
            self._private.mkdir(parents=True)
            self._repository.git("worktree", "add", "--detach", "--no-checkout", str(self.path), commit)
        shutil.copyfile(self._standing_excludes(), self._excludes)
        shutil.copyfile(self.path / ".git", self._private / "pointer")
        self.temp.mkdir(parents=True, exist_ok=True)
        self.holds = self._encrypting = self._inner = None
        # With the user's sparse patterns, a teammate's own `git reset --hard` would remove files.
        remove(self._admin / "info" / "sparse-checkout")
        self._share_keys()
        if self._unlocked:
            (self._private / "unlocked").touch()
        try:
            if self._git("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$", ok=(0, 1)):
                # This fetches, and ssh would ask for a passphrase over the screen.
                self._git("read-tree", "--reset", "-u", commit, unattended=_FETCH_SECONDS)
            self.restore(commit, commit)
        except GitFailed as error:
            raise explained(error) from None

    def mark_ready(self) -> None:
        """What the setup command made stays in place, and out of every commit."""
        if self.holds is None:
            _exclude(self._excludes, self.new_files())
            for submodule in self._submodules():
                _exclude(submodule.excludes, _new_files(submodule.git))
        self._share_excludes()
        (self._private / "ready").touch()

    def new_files(self) -> list[str]:
        """A folder that is new stands for all that it holds, and ends in a slash."""
        return _new_files(self._git)

    def leave_out_build_output(self, known: Collection[str]) -> list[str]:
        """Keeps new compiled files, and those at `known` paths, on disk and out of every commit. Gives their paths."""
        self._mend_pointer()
        new = self._git.listed("ls-files", "-z", "--others", "--exclude-standard")
        made = [it for it in known if any(path == it or (it.endswith("/") and path.startswith(it)) for path in new)]
        folders = tuple(it for it in made if it.endswith("/"))
        others = (path for path in new if path not in made and not path.startswith(folders))
        made += compiled_files(self._git, self.path, others)
        if made:
            _exclude(self._excludes, made)
            self._share_excludes()
        return [printable(path) for path in made]

    def restore(self, base: str, tree: str) -> None:
        """Put that tree on disk, with `base` as HEAD, so that the teammate's own `git diff` shows its task."""
        if self.holds == (base, tree):
            return
        known, self.holds = self.holds, None
        if not known:
            for lock in (self._private / "index.lock", self._admin / "HEAD.lock", self._admin / "index.lock"):
                lock.unlink(missing_ok=True)
            (self._admin / "reftable" / "tables.list.lock").unlink(missing_ok=True)
            self._mend_pointer()
        self._git("read-tree", "--reset", "-u", tree)
        if not known:
            self._git("clean", "-ffdq")
            for submodule in self._submodules():
                submodule.restore()
        self._git("update-ref", "--no-deref", "HEAD", base)
        if base == tree:
            shutil.copy2(self._index, self._admin / "index")
        if self._encrypting is None:
            self._encrypting = encrypting_drivers(self._git)
        if self._encrypting:
            store_twins(self._git, base, self._encrypting, support_folder(self.temp))
        self.holds = (base, tree)

    def settle(self, base: str, may_write: MayWrite, keep: Collection[str] = ()) -> Settled:
        """Undo every change on disk that is outside the reservation, and take in the rest.

        The files and folders in `keep` are work, even if they were taken for build output or made by setup.
        """
        self._mend_pointer()
        undone: dict[str, None] = {}
        # Undoing one change can show another: a link may have stood in for a folder.
        for _ in range(_ROUNDS):
            new, changed = self._own.changes()
            new = list(dict.fromkeys([*new, *self._new_at(keep)]))
            if nested := [path for path in new if path.endswith("/")]:
                for path in nested:
                    remove(self.path / path / ".git")
                continue
            strays = {path for path in (*new, *changed) if not self._allowed(path, may_write)}
            if not strays:
                undone |= {printable(path): None for each in self._submodules() for path in each.undo()}
                kept = [*changed, *new]
                return Settled(self.take_in(base, kept), [printable(path) for path in kept], list(undone))
            strays |= self._other_ends(strays, new, changed)
            for path in strays.intersection(new):
                self.delete(path)
            if tracked := strays.intersection(changed):
                self._git("checkout-index", "--force", "-u", "-z", "--stdin", stdin=separated(tracked))
            undone |= dict.fromkeys(map(printable, sorted(strays)))
        raise CannotRun(f"Files in {self.path} keep changing. End the process that writes there, then resume.")

    def take_in(self, base: str, paths: Iterable[str]) -> str:
        """The tree, now that these paths have changed."""
        there = {path: self.is_there(path) for path in paths}
        tree = self._own.take_in({path for path in there if not there[path]}, {path for path in there if there[path]})
        self.holds = (base, tree)
        return tree

    def ignores(self, path: str) -> bool:
        """Build output does not count: what a teammate writes there on purpose is work."""
        return bool(
            self._git(*self._with_output(), "check-ignore", "-z", "--stdin", stdin=separated([f"./{path}"]), ok=(0, 1))
        )

    def encoding_of(self, path: str) -> str | None:
        """The one that .gitattributes gives it on disk."""
        return attribute(self._git, "working-tree-encoding", [path]).get(path)

    def _new_at(self, paths: Collection[str]) -> list[str]:
        if not (
            there := [
                f":(literal){path}" for path in paths if self._resolved(path) and os.path.lexists(self.path / path)
            ]
        ):
            return []
        return self._git.listed(*self._with_output(), "ls-files", "-z", "--others", "--exclude-standard", "--", *there)

    def _with_output(self) -> tuple[str, str]:
        """Options with which git sees build output, and what setup made."""
        return "-c", f"core.excludesFile={self._standing_excludes()}"

    def _standing_excludes(self) -> Path:
        if not (file := self._private / "standing-excludes").exists():
            file.write_bytes(Path(__file__).with_name("ignore_patterns.txt").read_bytes() + self._own_excludes())
        return file

    def _resolved(self, path: str) -> str | None:
        """From the root, with `..` and links resolved. None if that leads outside, or into git's own files."""
        real, root = Path(os.path.realpath(self.path / path)), Path(os.path.realpath(self.path))
        if real == root or not real.is_relative_to(root):
            return None
        parts = real.relative_to(root).parts
        return None if ".git" in (part.casefold().rstrip(". ") for part in parts) else "/".join(parts)

    def delete(self, path: str) -> None:
        """The folders that it leaves empty go too."""
        (file := self.path / path).unlink()
        while (file := file.parent) != self.path and not any(file.iterdir()):
            file.rmdir()

    def is_there(self, path: str) -> bool:
        """As git sees it: a file or a link, and not behind a link."""
        file = self.path / path
        direct = os.path.realpath(file.parent) == str(Path(os.path.realpath(self.path), path).parent)
        return direct and os.path.lexists(file) and (file.is_symlink() or file.is_file())

    def _allowed(self, path: str, may_write: MayWrite) -> bool:
        if not may_write(path):
            return False
        if not (self.path / path).is_symlink():
            return True
        return (target := self._resolved(path)) is not None and may_write(target)

    def _other_ends(self, strays: set[str], new: list[str], changed: list[str]) -> set[str]:
        """A rename across the border is undone whole: half of one would lose a file, or leave a copy.

        If over half of the content changed too, git sees no rename, and only the other owner's end is undone.
        """
        gone = {path for path in changed if not self.is_there(path)}
        there = {*new, *changed} - gone
        if not (gone and there):
            return set()
        trial = {"GIT_INDEX_FILE": str(shutil.copy2(self._index, self._private / "trial"))}
        (self._private / "trial.lock").unlink(missing_ok=True)
        # A file that was written over counts as new, so that git can see it as the end of a rename.
        self._git("update-index", "--force-remove", "-z", "--stdin", stdin=separated(there), env=trial)
        before = self._git("write-tree", env=trial)
        self._git("update-index", "--force-remove", "-z", "--stdin", stdin=separated(gone), env=trial)
        self._git("update-index", "--add", "--replace", "-z", "--stdin", stdin=separated(there), env=trial)
        rows = self._git(
            "diff-index", "--cached", "-M", "-l0", "--diff-filter=R", "--name-status", "-z", before, env=trial
        ).split("\0")
        renames = zip(rows[1::3], rows[2::3], strict=True)
        return {path for ends in renames if strays.intersection(ends) for path in ends}

    def _submodules(self) -> Iterator[SubmoduleFiles]:
        """A team cannot move one to another commit, so they are those of the start."""
        if self._inner is None:
            origin = self._repository.origin
            found = find_submodules(Path(origin.root), self._repository.git, origin.commit)
            self._inner = [SubmoduleFiles(it, it.git_dir, self.path, self._private) for it in found if it.git_dir]
            for submodule in (each for each in self._inner if not each.excludes.exists()):
                shutil.copyfile(self._excludes, submodule.excludes)
        return (each for each in self._inner if each.is_there)

    def _share_keys(self) -> None:
        """git-crypt looks for its keys in each worktree's own git folder. A link leaves no copy of them behind."""
        origin = self._repository.origin
        own = git_line(Path(origin.root), "rev-parse", "--absolute-git-dir") or origin.git_dir
        keys = next((each for each in (own, origin.git_dir) if Path(each, "git-crypt").is_dir()), origin.git_dir)
        # Made even while there are none, so that unlocking the repository and resuming is enough.
        with contextlib.suppress(OSError):
            (self._admin / "git-crypt").symlink_to(os.path.relpath(Path(keys, "git-crypt"), self._admin))

    def _share_excludes(self) -> None:
        """So that a teammate's own `git status` shows what Plenum would commit."""
        (folder := support_folder(self.temp)).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self._excludes, folder / "excludes")
        (folder / GIT_SETTINGS).write_bytes(os.fsencode(config_text([("core.excludesFile", f"{folder}/excludes")])))

    def _mend_pointer(self) -> None:
        pointer, kept = self.path / ".git", (self._private / "pointer").read_bytes()
        if pointer.is_symlink() or not pointer.is_file() or pointer.read_bytes() != kept:
            remove(pointer)
            self.path.mkdir(exist_ok=True)
            pointer.write_bytes(kept)

    def _own_excludes(self) -> bytes:
        """The user's global ignore file, which ours takes the place of."""
        usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")
        try:
            return Path(git_line(self.path, "config", "--path", "core.excludesFile") or usual).read_bytes()
        except OSError:
            return b""


def _new_files(git: Git) -> list[str]:
    return git.listed("ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory")


def _exclude(excludes: Path, made: Iterable[str]) -> None:
    patterns = ["/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", path) for path in made if "\n" not in path]
    with excludes.open("a", encoding="utf-8", errors="surrogateescape") as file:
        file.write("\n" + "\n".join(patterns) + "\n")
