"""Fetches a pull or merge request. It adds objects to the repository, and moves no ref."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from plenum.core.errors import BadInput, CannotRun
from plenum.core.repository.git import GitFailed, commit_of, git, git_line
from plenum.core.text.plain import one_line

REQUEST = re.compile(r"[#!][0-9]{1,12}")
TRUNKS = ("main", "master", "trunk", "develop")
SHALLOW = "This clone is shallow, so fetch its history first: git fetch --unshallow."
_FORGES = (("pull", "head"), ("merge-requests", "head"), ("pull-requests", "from"))
"""The folder under refs/ and the name of the request's tip: on GitHub, on GitLab, and on Bitbucket Server."""
_BASES = ("HEAD", *(f"refs/heads/{name}" for name in (*TRUNKS, "release/*", "release-*")))
_FETCH = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--refmap=")
_REFUSED = re.compile(
    r"Authentication failed|could not read (Username|Password)|Permission denied \(|Access denied|error: 40[13]"
    r"|Host key verification|Repository not found"
)
_LISTING, _FETCHING = 60, 1800
"""Seconds."""


@dataclass(frozen=True)
class Request:
    name: str
    remote: str
    tip: str
    merge: str | None
    """The forge's trial merge, whose first parent is the branch that the request is for."""
    branches: dict[str, str]
    """Those that it may be for, by commit, with the default one first."""


def fetch_request(root: Path, typed: str) -> Request:
    """From `upstream` if that has it, since a fork's own requests are seldom the ones meant."""
    known = os.fsdecode(git(root, "remote")).split()
    if not (remotes := [name for name in ("upstream", "origin") if name in known] or known):
        raise BadInput(f"This repository has no remote to fetch {typed} from. Add one: git remote add origin URL")
    forges = sorted(_FORGES, key=lambda forge: (forge[0] == "merge-requests") != typed.startswith("!"))
    names = [(f"refs/{at}/{int(typed[1:])}/{tip}", f"refs/{at}/{int(typed[1:])}/merge") for at, tip in forges]
    for remote in remotes:
        patterns = (*(name for pair in names for name in pair), *_BASES)
        listed = _ask(root, remote, _LISTING, "ls-remote", "--symref", "--", remote, *patterns)
        rows = [row.split("\t") for row in listed.splitlines()]
        refs = {name: value for value, name in rows if not value.startswith("ref: ")}
        default = next((value[5:] for value, name in rows if name == "HEAD" and value.startswith("ref: ")), "HEAD")
        for tip, merge in ((refs.get(tip), refs.get(merge)) for tip, merge in names):
            if tip or merge:
                _fetch(root, remote, [commit for commit in (tip, merge) if commit])
            # Some forges publish only the trial merge.
            if tip := tip or (merge and commit_of(root, f"{merge}^2")):
                branches = {refs["HEAD"]: default} if "HEAD" in refs else {}
                for name in (name for name in refs if name.startswith("refs/heads/")):
                    branches.setdefault(refs[name], name)
                return Request(typed, remote, tip, merge, branches)
    raise BadInput(
        f"There is no pull or merge request {typed} on {' or '.join(remotes)}. Check the number. "
        "If the forge publishes no ref for it, fetch its branch and name that."
    )


def base_of_request(root: Path, request: Request) -> tuple[str, str]:
    """What it is reviewed against, in words, and the commit at which it left that."""
    remote, tip = request.remote, request.tip
    names = {commit: f"{remote}/{name.removeprefix('refs/heads/')}" for commit, name in request.branches.items()}
    target = commit_of(root, f"{request.merge}^1") if request.merge else None
    if target and commit_of(root, f"{request.merge}^2") == tip:
        names = {target: names.get(target, f"its base on {remote}")}
    else:
        _fetch(root, remote, list(names))
        if target:
            names.setdefault(target, f"its base on {remote}")
    forks = [(name, fork) for commit, name in names.items() if (fork := _fork(root, commit, tip))]
    if not forks:
        shallow = git_line(root, "rev-parse", "--is-shallow-repository") == "true"
        fix = SHALLOW if shallow else f"Name its base, as in: plenum review '{request.name}' BASE"
        raise BadInput(f"Where {request.name} began cannot be told. {fix}")
    return min(forks, key=lambda found: int(git(root, "rev-list", "--count", f"{found[1]}..{tip}")))


def _fork(root: Path, branch: str, tip: str) -> str | None:
    """Of a request that has been merged, where it left the branch as that was before the merge."""
    if (fork := git_line(root, "merge-base", branch, tip)) != tip:
        return fork
    line = git(root, "rev-list", "--first-parent", f"{tip}..{branch}").split()
    holding = set(git(root, "rev-list", "--ancestry-path", f"{tip}..{branch}").split())
    merge = next((commit.decode() for commit in reversed(line) if commit in holding), None)
    fork = git_line(root, "merge-base", f"{merge}^1", tip) if merge else None
    return None if fork == tip else fork


def _fetch(root: Path, remote: str, commits: list[str]) -> None:
    if commits:
        _ask(root, remote, _FETCHING, "fetch", *_FETCH, "--", remote, *commits)


def _ask(root: Path, remote: str, seconds: int, *arguments: str) -> str:
    try:
        return git(root, *arguments, unattended=seconds).decode("utf-8", "replace")
    except GitFailed as error:
        said = one_line(re.sub(r"(?<=://)[^/@\s]+@", "", error.said))[:400]
        if _REFUSED.search(said):
            problem = f'The remote "{remote}" wants you to sign in, and Plenum never asks for a password.'
            fix = f"Store your credentials or run ssh-add, until this works without a prompt: git ls-remote {remote}"
        else:
            problem = f'The remote "{remote}" could not be read.'
            fix = f"Check the connection, and its address: git remote get-url {remote}"
        raise CannotRun(f"{problem} {fix}\nGit said: {said}") from None
