"""The chores of the finish: the lint pass, the tests on the whole branch, and the beads."""

from collections.abc import Sequence
from pathlib import Path

from plenum.core.engine.steps import Chore
from plenum.core.errors import CannotRun
from plenum.core.repository.shell import Ran
from plenum.core.repository.workspace import Place, blocking
from plenum.core.values import Json
from plenum.core.workflows.building.beads import close_bead, sync_beads
from plenum.core.workflows.building.chores.performer import Performer, Worktrees
from plenum.core.workflows.building.chores.reach import reach
from plenum.core.workflows.building.chores.readiness import baseline
from plenum.core.workflows.building.chores.suite import run_tests
from plenum.core.workflows.building.lint import over, sort_errors


async def lint(worktrees: Worktrees, chore: Chore) -> Json:
    """Fixes are kept only in the files that the team changed."""
    place: Place = chore.arguments["place"]
    start, commit = worktrees.setup.origin.commit, place.base
    files = await blocking(worktrees.repository.changed, start, commit)
    if chore.arguments["fix"] and (fix := over(worktrees.setup.commands.lint_fix or "", files)):
        async with worktrees.at(place) as worktree:
            await worktrees.command(worktree, fix)
            settled = await blocking(worktree.settle, commit, set(files).__contains__)
        if settled.kept:
            commit = await blocking(worktrees.repository.commit, settled.tree, commit, "Lint", chore.arguments["date"])
    now, before = await _linted(worktrees, Place(place.worktree, commit, commit), files), None
    if now and now.code != 0:
        before = await _linted(worktrees, Place("_base", start, start), files)
    new, old = sort_errors(now, before, set(files))
    return {"commit": commit, "new": [error.model_dump() for error in new[:500]], "old": old}


async def _linted(worktrees: Worktrees, place: Place, files: Sequence[str]) -> Ran | None:
    if not (linter := worktrees.setup.commands.lint):
        return None
    async with worktrees.at(place) as worktree:
        if not (command := over(linter, [file for file in files if (worktree.path / file).is_file()])):
            return None
        ran = await worktrees.command(worktree, command)
    return ran.model_copy(update={"command": linter, "output": ran.output.replace(f"{worktree.path}/", "")})


async def test(worktrees: Worktrees, chore: Chore) -> Json:
    # What was built or installed before a repair may be stale, and git does not see it.
    async with worktrees.at(chore.arguments["place"], afresh=chore.arguments["repaired"]) as worktree:
        return (await run_tests(worktrees, worktree, chore.arguments["passed_over"])).model_dump()


async def close_beads(worktrees: Worktrees, chore: Chore) -> Json:
    """A second try that closes nothing halts the run, so that `resume` tries once more."""
    root, reasons = Path(worktrees.setup.origin.root), chore.arguments["reasons"]
    failures = {id: await blocking(close_bead, root, id, reason) for id, reason in reasons.items()}
    if chore.arguments["again"] and all(failures.values()):
        listed = "".join(f"\n- {id}: {why}" for id, why in failures.items())
        raise CannotRun(f"The branch is finished, but these beads could not be closed. Resuming tries again.{listed}")
    return failures


async def sync(worktrees: Worktrees, chore: Chore) -> Json:
    return {"why": await blocking(sync_beads, Path(worktrees.setup.origin.root))}


CHORES: dict[str, Performer] = {"lint": lint, "test": test, "close_beads": close_beads, "sync_beads": sync}
CHORES |= {"baseline": baseline, "reach": reach}
