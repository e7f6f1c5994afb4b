"""The user's repository. A build adds objects, branches under plenum/ and worktrees to it, and nothing else."""

import contextlib
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from plenum.core.errors import BadInput, CannotRun
from plenum.core.repository.filters import attribute, explained, untouched, why_unusable, without_downloads
from plenum.core.repository.git import GitFailed, commit_of, git_line
from plenum.core.repository.signing import is_signed_copy, signed_commit, wants_signatures
from plenum.core.repository.strict_git import Git
from plenum.core.repository.submodules import find_submodules
from plenum.core.repository.worktree_folders import worktrees_folder
from plenum.core.text.plain import printable
from plenum.core.values import Frozen

MAX_PATCH = 60_000
"""Characters of one diff that are kept in the journal."""


class Origin(Frozen):
    """Where a build starts from."""

    root: str
    git_dir: str
    """The one that all the repository's worktrees share."""
    commit: str
    uncommitted: bool
    author: tuple[str, str]
    notices: tuple[str, ...] = ()
    """What a team cannot do in this repository as it is set up, each with the fix."""


class Diff(Frozen):
    files: tuple[str, ...] = ()
    added: int = 0
    removed: int = 0
    patch: str = ""
    cut: bool = False


class Conflict(Exception):
    """Two tasks changed one file."""


def find_origin(folder: Path) -> Origin:
    try:
        root, git_dir = Git(folder)("rev-parse", "--show-toplevel", "--git-common-dir").split("\n")
    except GitFailed as error:
        if "repository extension" in error.said:
            raise BadInput(f"This git is too old for the repository. Put a newer one on your PATH. {error}") from None
        if "not a git repository" not in error.said:
            raise BadInput(f"A team cannot build in {folder}: {error.said}. Start in a checkout.") from None
        raise BadInput(
            f"{folder} is not in a git repository, and a team leaves its work on a branch. "
            'Start one with: git init && git add -A && git commit -m "Start"'
        ) from None
    if not (commit := commit_of(Path(root), "HEAD")):
        raise BadInput(
            "This repository has no commit yet, and a team starts from the last one. "
            'Make it with: git add -A && git commit --allow-empty -m "Start"'
        )
    if git_line(folder, "show-ref", "--verify", "refs/heads/plenum"):
        raise BadInput('A branch named "plenum" leaves no room for plenum/<run>. Rename it: git branch -m plenum NAME')
    name, _, rest = (git_line(folder, "-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT") or "").partition(" <")
    return Origin(
        root=root,
        git_dir=str((folder / git_dir).resolve()),
        commit=commit,
        uncommitted=_has_uncommitted_work(Path(root), folder / git_dir),
        author=(printable(name), printable(rest.partition(">")[0])) if name else ("Plenum", "plenum@localhost"),
        notices=(*_unusable_filters(Git(Path(root))), *_missing_submodules(Path(root), commit)),
    )


def _has_uncommitted_work(root: Path, git_dir: Path) -> bool:
    git = Git(root, *without_downloads(git_dir))
    try:
        rows = git.listed("status", "--porcelain", "-z", "--no-renames", "--", ".", ":(exclude).plenum")
    except GitFailed as error:
        raise explained(error) from None
    return any(row[:2] != " M" for row in rows) or len(untouched(git, root, [row[3:] for row in rows])) < len(rows)


def _unusable_filters(git: Git) -> tuple[str, ...]:
    examples = {driver: path for path, driver in attribute(git, "filter", git.listed("ls-files", "-z")).items()}
    found = ((path, why_unusable(git, driver)) for driver, path in examples.items())
    return tuple(f"The team cannot change files such as {printable(path)}, since {why}" for path, why in found if why)


def _missing_submodules(root: Path, commit: str) -> list[str]:
    paths = [printable(each.path) for each in find_submodules(root, Git(root), commit) if not each.git_dir]
    notice = (
        f"A test that needs {', '.join(paths[:5])} will fail, since a submodule that you have not checked out is empty "
        "for the team too. Run: git submodule update --init --recursive"
    )
    return [notice] if paths else []


@dataclass(frozen=True)
class Repository:
    origin: Origin

    @property
    def git(self) -> Git:
        return Git(Path(self.origin.git_dir), f"--git-dir={self.origin.git_dir}")

    def changed(self, before: str, after: str) -> list[str]:
        """The files that differ and are still there."""
        return self.git.listed("diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", before, after)

    def diff(self, before: str, after: str) -> Diff:
        return read_diff(self.raw_diff(before, after))

    def raw_diff(self, before: str, after: str) -> str:
        return self.git("diff-tree", "-r", "-z", "--numstat", "--patch", "--no-renames", before, after)

    def merged(self, base: str, tree: str, onto: str) -> str:
        """The tree of `onto` with the changes from `base` to `tree`. Raises `Conflict`."""
        if base == onto:
            return tree
        with tempfile.TemporaryDirectory(prefix="plenum-") as folder:
            index = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
            self.git("read-tree", "-i", "-m", "--aggressive", base, onto, tree, env=index)
            try:
                return self.git("write-tree", env=index)
            except GitFailed:
                if not (unmerged := self.git("ls-files", "--unmerged", env=index)):
                    raise
                raise Conflict(unmerged.split("\n")[0].partition("\t")[2]) from None

    def commit(self, tree: str, parent: str, message: str, at: str) -> str:
        """The same arguments give the same commit, so one that a crash cut short is never made twice."""
        arguments, text = ("-p", parent, f"{tree}^{{tree}}"), f"{printable(message).strip()}\n".encode()
        who = self._identity | {"GIT_AUTHOR_DATE": at, "GIT_COMMITTER_DATE": at}
        plain = self.git("commit-tree", "--no-gpg-sign", *arguments, stdin=text, env=who)
        if self._unsigned or not wants_signatures(checkout := self._checkout):
            return plain
        # No two signatures are alike, so a commit that reached its branch before the crash has to be found there.
        for row in self.git("for-each-ref", "--format=%(objectname) %(parent)", "refs/heads/plenum/").splitlines():
            if row.split()[1:] == [parent] and is_signed_copy(self.git, row.split()[0], plain):
                return row.split()[0]
        return signed_commit(checkout, arguments, text, who)

    def check_signing(self) -> None:
        """Raises `CannotRun` if commits are to be signed and cannot be."""
        if wants_signatures(checkout := self._checkout):
            signed_commit(checkout, (f"{self.origin.commit}^{{tree}}",), b"A trial of signing\n", self._identity)

    @cached_property
    def _unsigned(self) -> bool:
        """Only a no is remembered, so that turning signing off mends a run that it has halted."""
        return not wants_signatures(self._checkout)

    @property
    def _checkout(self) -> Git:
        """Git with the config of the user's checkout, which `includeIf` or `config.worktree` may make its own."""
        return Git(Path(self.origin.root)) if Path(self.origin.root, ".git").exists() else self.git

    @property
    def _identity(self) -> dict[str, str]:
        values = dict(zip(("NAME", "EMAIL"), self.origin.author, strict=True))
        return {f"GIT_{who}_{what}": value for who in ("AUTHOR", "COMMITTER") for what, value in values.items()}

    def tip(self, branch: str) -> tuple[str, str]:
        """Its commit, and the folder that has it checked out. Either may be empty."""
        shown = self.git("for-each-ref", "--format=%(objectname) %(worktreepath)", f"refs/heads/{branch}")
        commit, _, checkout = shown.partition(" ")
        return commit, checkout

    def point(self, branch: str, commit: str, tip: tuple[str, str] | None = None) -> str | None:
        """Set the branch, and give where it was. The journal, and not the branch, knows what has landed."""
        ref, (was, checkout) = f"refs/heads/{branch}", tip or self.tip(branch)
        if was == commit:
            return was
        if checkout and not Path(checkout).is_relative_to(worktrees_folder()):
            raise CannotRun(f"{branch} is checked out in {checkout}, so it cannot move. Switch away, then resume.")
        if not was and commit == self.origin.commit:
            # A branch is not begun, nor its tasks paid for, if they could not be committed.
            self.check_signing()
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            Path(self.origin.git_dir, f"{ref}.lock").unlink()
        try:
            self.git("update-ref", "--create-reflog", "--no-deref", "-m", "plenum", ref, commit, env=self._identity)
        except GitFailed:
            # This lock is on every ref, so it may be another program's.
            if (lock := Path(self.origin.git_dir, "reftable", "tables.list.lock")).exists():
                raise CannotRun(f"The refs are locked. If no git is running, remove {lock}. Then resume.") from None
            raise
        return was or None


def read_diff(raw: str) -> Diff:
    counts, _, patch = raw.partition("\0\0")
    rows = [row.split("\t", 2) for row in counts.split("\0") if row]
    return Diff(
        files=tuple(printable(row[2]) for row in rows),
        added=sum(int(row[0]) for row in rows if row[0] != "-"),
        removed=sum(int(row[1]) for row in rows if row[1] != "-"),
        patch=printable(patch[:MAX_PATCH]),
        cut=len(patch) > MAX_PATCH,
    )
