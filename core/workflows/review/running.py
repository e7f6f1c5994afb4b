"""Runs reviewers' commands and tests, in a scratch worktree of the version under review."""

import os
import posixpath
from pathlib import Path

from plenum.core.engine.steps import Chore
from plenum.core.errors import CannotRun
from plenum.core.repository.reports import cannot_run, failed_tests, ran_no_tests
from plenum.core.repository.secrets import is_secret
from plenum.core.repository.shell import Ran
from plenum.core.repository.workspace import Place, Workspace, Worktrees, blocking
from plenum.core.repository.worktree import Worktree
from plenum.core.repository.worktree_folders import remove, remove_worktrees
from plenum.core.teamwork.tools.spec import result
from plenum.core.text.plain import one_line
from plenum.core.values import Json
from plenum.core.workflows.review.handover import Proof
from plenum.core.workflows.review.own_errors import own_error
from plenum.core.workflows.review.proofs import PROVE, RECHECK, RUN, TIDY, UNABLE, Result, Trial

CHORES = frozenset({RUN.name, PROVE, RECHECK, TIDY})
_KEPT_OUTPUT = 2_000


class _BadPath(Exception):
    """A test cannot be written there."""


class Runner:
    def __init__(self, workspace: Workspace, run: str, directory: Path) -> None:
        self._worktrees = Worktrees(workspace, run, directory)
        self._place = Place("review", workspace.origin.commit, workspace.origin.commit)
        self._unable = ""

    async def perform(self, chore: Chore, unable: str) -> Json:
        """What keeps code from running does not stop the review. The result says what it was."""
        if chore.name == TIDY:
            await blocking(remove_worktrees, self._worktrees.folder, Path(self._worktrees.setup.origin.git_dir))
            return {}
        if not (unable := unable or self._unable):
            try:
                return await self._perform(chore)
            except (CannotRun, OSError) as error:
                unable = self._unable = one_line(str(error).removesuffix(" Then resume."))
        return result(f"No code can be run, so go on by reading. {unable}", error=True) | {UNABLE: unable}

    async def _perform(self, chore: Chore) -> Json:
        if chore.name == RUN.name:
            async with self._worktrees.at(self._place) as worktree:
                ran = await self._worktrees.command(worktree, chore.arguments["command"], own=True)
            return result(f"{ran.brief(chore.arguments['limit']).output}\nIt {ran.ending}.".lstrip(), note=ran.ending)
        proof = Proof.model_validate(chore.arguments["proof"])
        try:
            trial = await (self._prove(proof) if chore.name == PROVE else self._recheck(proof))
        except _BadPath as error:
            trial = Trial(proof=proof, result="broken", why=str(error))
        return {"trial": trial.model_dump(mode="json")}

    async def _prove(self, proof: Proof) -> Trial:
        """A failure counts only if it is the test's verdict on the code."""
        proof = proof.model_copy(update={"path": posixpath.normpath(proof.path)})
        ran, _ = await self._run(proof, proof.content, new=True)
        if own := ran.code != 0 and own_error(ran.output, proof.path):
            return _trial(proof, ran, "broken", f"the test itself has an error: {own}")
        if why := _no_verdict(ran):
            return _trial(proof, ran, "broken", why)
        if ran.code == 0:
            return _trial(proof, ran, "passed")
        if await self._fails_anyway(proof, ran):
            return _trial(proof, ran, "broken", "its command fails without the test too; it must run that test alone")
        return _trial(proof, ran, "failed")

    async def _fails_anyway(self, proof: Proof, ran: Ran) -> bool:
        """Most commands fail if a file that they name is missing, and some if it is empty, so both are tried."""
        named = set(failed_tests(ran.output))
        for content in ("", None):
            without, _ = await self._run(proof, content)
            if any(name in named and proof.path not in name for name in failed_tests(without.output)):
                return True
            if without.code == 0 or ran_no_tests(without):
                return False
        return not named

    async def _recheck(self, proof: Proof) -> Trial:
        """The test as it was when it failed, whatever the branch has made of it."""
        ran, found = await self._run(proof, proof.content)
        why = _no_verdict(ran)
        came: Result = "not_run" if cannot_run(ran) else "broken" if why else "passed" if ran.code == 0 else "failed"
        altered = found is None or found.split() != _encoded(proof.content).split()
        return _trial(proof, ran, came, why).model_copy(update={"altered": altered})

    async def _run(self, proof: Proof, content: str | None, new: bool = False) -> tuple[Ran, bytes | None]:
        """With that text at the test's path. Also gives what was there before."""
        async with self._worktrees.at(self._place) as worktree:
            found = await blocking(_put, worktree, proof.path, content, new)
            return await self._worktrees.command(worktree, proof.command, own=True), found


def _put(worktree: Worktree, path: str, content: str | None, new: bool) -> bytes | None:
    parts, file = path.split("/"), worktree.path / path
    if not path.isprintable() or {"", ".", "..", ".git"} & {part.casefold() for part in parts} or is_secret(path):
        raise _BadPath("its path must be an ordinary file's, from the repository's root")
    if Path(os.path.realpath(file.parent)) != Path(os.path.realpath(worktree.path), *parts[:-1]):
        raise _BadPath("its path leads through a link")
    if new and os.path.lexists(file):
        raise _BadPath(f"{path} exists already, and the test must be a new file")
    try:
        if new and worktree.ignores(path):
            raise _BadPath(f"git ignores {path}, so the test could not be kept")
        found = file.read_bytes() if file.is_file() and not file.is_symlink() else None
        worktree.holds = None
        remove(file)
        if content is not None:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(_encoded(content))
    except OSError as error:
        raise _BadPath(f"{path[:200]} cannot be written: {error.strerror}") from None
    return found


def _encoded(content: str) -> bytes:
    return content.encode("utf-8", "replace")


def _no_verdict(ran: Ran) -> str:
    if ran.code is None:
        return f"it {ran.ending}"
    if cannot_run(ran):
        return "its command cannot run"
    return "its command ran no test" if ran_no_tests(ran) else ""


def _trial(proof: Proof, ran: Ran, came: Result, why: str = "") -> Trial:
    return Trial(proof=proof.model_copy(update={"output": ran.brief(_KEPT_OUTPUT).output}), result=came, why=why)
