"""From the words after `plenum review` to two versions of the repository."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from plenum.core.errors import BadInput, suggestion
from plenum.core.repository.files import is_own_output
from plenum.core.repository.git import GitFailed, commit_of, git, git_line
from plenum.core.workflows.review.change.model import Side
from plenum.core.workflows.review.change.requests import REQUEST, SHALLOW, TRUNKS, base_of_request, fetch_request

STAGED = "--staged"
DISMISSALS = ".plenum/dismissals"
_EXCLUSION = re.compile(r":(?P<short>/?[!^]/?):?|:\((?P<long>(?:\w+,)*exclude(?:,\w+)*)\)")


@dataclass(frozen=True)
class Target:
    root: Path
    what: str
    base: str | None
    """None if every file is new."""
    head: str | None
    """None before the first commit."""
    side: Side = "commit"
    paths: tuple[str, ...] = ()
    whole: bool = False
    excluded: tuple[str, ...] = ()
    """Paths or patterns from the root. As in git's pathspecs, `*` also matches a slash."""

    def covers(self, path: str) -> bool:
        if is_own_output(path) or any(_matches(path, each) for each in self.excluded):
            return False
        return not self.paths or any(each in (".", path) or path.startswith(f"{each}/") for each in self.paths)


def find_target(words: Sequence[str], folder: Path) -> Target:
    root = repository_of(folder)
    exclusions = [found for word in words if (found := _EXCLUSION.match(word))]
    target = _included([word for word in words if word != "--" and not _EXCLUSION.match(word)], root, folder)
    if not exclusions:
        return target
    what = f"{target.what} without {' '.join(found.string[found.end() :] for found in exclusions)}"
    return replace(target, what=what, excluded=tuple(_excluded(root, folder, found) for found in exclusions))


def _excluded(root: Path, folder: Path, found: re.Match[str]) -> str:
    pattern, magic = found.string[found.end() :], set((found["long"] or "exclude").split(","))
    if not pattern or magic - {"exclude", "top"}:
        raise BadInput("Write what to leave out as --exclude PATH or ':!PATH'. It may hold * and ?.", found.string)
    start = root if "top" in magic or "/" in (found["short"] or "") else folder.resolve()
    if not (path := Path(os.path.normpath(start / pattern))).is_relative_to(root):
        raise BadInput(f"This is outside the repository {root}. Give a path inside it.", pattern)
    return path.relative_to(root).as_posix()


def _matches(path: str, pattern: str) -> bool:
    if pattern in (".", path) or path.startswith(f"{pattern}/"):
        return True
    return any(fnmatchcase(path, each) for each in (pattern, f"{pattern}/*", pattern.replace("**/", "")))


def _included(words: Sequence[str], root: Path, folder: Path) -> Target:
    head = commit_of(root, "HEAD")
    if STAGED in words:
        target = Target(root, "the staged changes", head, head, "index")
        return _limited(target, [word for word in words if word != STAGED], folder)
    if not words:
        return _current_branch(root, head)
    first, *rest = words
    if os.path.lexists(folder / first) and first:
        if commit_of(root, first):
            raise BadInput(
                f'"{first}" is a path and a revision. Write ./{first} for the path, or heads/{first} for the branch.'
            )
        paths = tuple(_inside(root, folder, word, must_exist=True) for word in words)
        return Target(root, " ".join(words), None, head, "files", paths, whole=True)
    if REQUEST.fullmatch(first) and not commit_of(root, first):
        return _request(root, first, rest, folder)
    return _limited(_range(root, first) if ".." in first and "../" not in first else _one(root, first), rest, folder)


def repository_of(folder: Path) -> Path:
    try:
        return Path(os.fsdecode(git(folder, "rev-parse", "--show-toplevel")).removesuffix("\n"))
    except GitFailed as error:
        if "not a git repository" in error.said or "work tree" in error.said:
            problem = "This is not in a git repository. Run plenum review in a checkout, or make one with git init."
            raise BadInput(problem, str(folder)) from None
        if "repository extension" in error.said:
            raise BadInput(f"This git is too old for the repository. Put a newer one on your PATH. {error}") from None
        raise


def _current_branch(root: Path, head: str | None) -> Target:
    branch = (git_line(root, "symbolic-ref", "--quiet", "HEAD") or "HEAD").removeprefix("refs/heads/")
    if head and (found := _base_of(root, branch, head)):
        return Target(root, f"{branch} against {found[0]}", found[1], head, "files")
    if head:
        _refuse_if_base_unfetched(root, branch, "--staged or paths")
    return Target(root, f"the uncommitted work on {branch}", head, head, "files")


def _base_of(root: Path, branch: str, tip: str, heed_default: bool = True) -> tuple[str, str] | None:
    """The branch that this one left most recently, and where. A trunk's own base is what was last pushed."""
    default = git_line(root, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD") if heed_default else None
    trunks = [default.partition("/")[2], *TRUNKS] if default else list(TRUNKS)
    branches = _branches(root)
    if branch in (trunks[:1] if default else ()) or branch in TRUNKS[:3]:
        names = [f"origin/{branch}"]
    else:
        names = [name for trunk in trunks if trunk != branch for name in (trunk, f"origin/{trunk}")]
    known = [name for name in dict.fromkeys(names) if name in branches]
    forks = [(name, fork) for name in known if (fork := git_line(root, "merge-base", branches[name], tip))]
    if known and not forks and _is_shallow(root):
        raise BadInput(f"The point at which {branch} left {known[0]} cannot be found. {SHALLOW}")
    return min(forks, key=lambda found: int(git(root, "rev-list", "--count", f"{found[1]}..{tip}")), default=None)


def _one(root: Path, revision: str) -> Target:
    """A branch against its base; anything else is one commit against its first parent."""
    tip, name = _commit(root, revision), revision.removeprefix("refs/").removeprefix("heads/")
    found = _base_of(root, name.removeprefix("origin/"), tip) if name in _branches(root) else None
    if found and found[1] == tip and name.removeprefix("origin/") not in TRUNKS:
        # A clone takes whatever its source had checked out for the default branch.
        own = found[0] == f"origin/{name.removeprefix('origin/')}"
        found = (own and _base_of(root, name.removeprefix("origin/"), tip, heed_default=False)) or found
    if found and found[1] != tip:
        return Target(root, f"{revision} against {found[0]}", found[1], tip)
    if name in _branches(root) and (not found or found[0] == f"origin/{name.removeprefix('origin/')}"):
        _refuse_if_base_unfetched(root, name.removeprefix("origin/"), f"a range, or {tip[:8]} for its last commit")
    parent = commit_of(root, f"{tip}^")
    if not parent and b"\nparent " in git(root, "cat-file", "commit", tip).partition(b"\n\n")[0]:
        raise BadInput(f"The commit before {revision} is missing. {SHALLOW}")
    return Target(root, f"commit {tip[:8]}", parent, tip)


def _refuse_if_base_unfetched(root: Path, branch: str, instead: str) -> None:
    """A clone of one branch cannot tell which commits are that branch's own."""
    fetched, shallow = git_line(root, "config", "--get-all", "remote.origin.fetch") or "*", _is_shallow(root)
    if branch not in TRUNKS and (shallow or "*" not in fetched):
        fetch = f"git remote set-branches origin '*' && git fetch{' --unshallow' * shallow}"
        raise BadInput(
            f"This clone {'is shallow' if shallow else 'has only some branches'}, so where {branch} began cannot be "
            f"told and its commits would go unreviewed. Run: {fetch}. Or name {instead}."
        )


def _range(root: Path, typed: str) -> Target:
    """What B has and A has not, as in a pull request: A's own later commits are not shown as B undoing them."""
    left, _, right = typed.partition("..." if "..." in typed else "..")
    start, tip = _commit(root, left or "HEAD"), _commit(root, right or "HEAD")
    fork = git_line(root, "merge-base", start, tip)
    if not fork and _is_shallow(root):
        raise BadInput(f"The two ends of {typed} have no commit in common. {SHALLOW}")
    return Target(root, typed, fork or start, tip)


def _request(root: Path, typed: str, rest: Sequence[str], folder: Path) -> Target:
    """A revision that follows it is its base."""
    request = fetch_request(root, typed)
    if rest and not os.path.lexists(folder / rest[0]) and commit_of(root, rest[0]):
        name, *rest = rest
        fork = _range(root, f"{name}..{request.tip}").base
    else:
        name, fork = base_of_request(root, request)
    return _limited(Target(root, f"{typed} against {name}", fork, request.tip), rest, folder)


def _commit(root: Path, revision: str) -> str:
    if found := commit_of(root, revision):
        return found
    if REQUEST.fullmatch(revision):
        raise BadInput(f"A request cannot be an end of a range. Put its base after it: plenum review '{revision}' main")
    near = suggestion(revision, _branches(root))
    hint = near if near.startswith("Did") else "Give a commit, a branch, A..B, --staged, or paths that exist."
    shallow = f" {SHALLOW}" if _is_shallow(root) else ""
    raise BadInput(f'There is no revision or path "{revision}" in this repository. {hint}{shallow}')


def _limited(target: Target, words: Sequence[str], folder: Path) -> Target:
    for word in words:
        if not os.path.lexists(folder / word) and (REQUEST.fullmatch(word) or commit_of(target.root, word)):
            raise BadInput(f'"{word}" is a second revision. Give one revision, one range such as A..B, or --staged.')
    paths = tuple(_inside(target.root, folder, word, must_exist=False) for word in words)
    return replace(target, paths=paths, what=f"{target.what} in {' '.join(words)}") if words else target


def _inside(root: Path, folder: Path, word: str, must_exist: bool) -> str:
    path = folder / word
    if must_exist and not os.path.lexists(path):
        raise BadInput("There is no such file or folder. A revision goes before the paths.", word)
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(root):
        raise BadInput(f"This is outside the repository {root}. Give a path inside it.", word)
    return real.relative_to(root).as_posix()


def _branches(root: Path) -> dict[str, str]:
    listed = git(root, "for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/remotes", "refs/heads")
    return {name: commit for commit, _, name in (line.partition(" ") for line in os.fsdecode(listed).splitlines())}


def _is_shallow(root: Path) -> bool:
    return git_line(root, "rev-parse", "--is-shallow-repository") == "true"
