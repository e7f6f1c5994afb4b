"""Runs the project's tests, and reads what came of each step of the command."""

from collections.abc import Collection

from plenum.core.repository.chains import chain_of, without_marks
from plenum.core.repository.early_stops import hides_tests
from plenum.core.repository.reports import broke_off, failed_tests, ran_no_tests
from plenum.core.repository.shell import Ran
from plenum.core.repository.workspace import Place, blocking
from plenum.core.repository.worktree import Worktree
from plenum.core.workflows.building.chores.performer import Worktrees
from plenum.core.workflows.building.results import Tested

_KEPT = 12_000
"""Characters of output, which the steps of a command share."""
_MOST_MADE = 500


async def run_tests(worktrees: Worktrees, worktree: Worktree, passed_over: Collection[int] = ()) -> Tested:
    """The command goes on after those of its steps that are `passed_over`, and still fails if they do."""
    command = worktrees.setup.commands.test or ""
    git, (_, tree) = worktrees.repository.git, worktree.holds or ("", "HEAD")

    async def read(ran: Ran, kept: int = _KEPT) -> Tested:
        failed = tuple(failed_tests(ran.output)) if ran.code != 0 else ()
        cut_short = ran.code != 0 and broke_off(ran.output)
        cut_short = cut_short or bool(failed and await blocking(hides_tests, git, tree, ran))
        return Tested(**ran.brief(kept).model_dump(), failed=failed, empty=ran_no_tests(ran), cut_short=cut_short)

    if not (chain := chain_of(command)):
        return await read(await worktrees.command(worktree, command))
    ran = await worktrees.command(worktree, command, script=chain.script(passed_over))
    plain = ran.model_copy(update={"output": without_marks(ran.output)})
    if not (parts := chain.split(ran)):
        # A script that passes over a step may have swallowed a failure.
        return await read(await worktrees.command(worktree, command) if passed_over and ran.code == 0 else plain)
    steps = tuple([await read(part, _KEPT // len(parts)) for part in parts])
    failing = [step for step in steps if step.code != 0]
    whole = {
        "code": failing[-1].code if failing else 0,
        "failed": tuple(dict.fromkeys(name for step in steps for name in step.failed)),
        "empty": ran_no_tests(plain) and all(step.empty for step in failing),
        "steps": steps,
        "cut_short": len(steps) < len(chain.steps),
    }
    return Tested.model_validate(plain.brief(_KEPT).model_dump() | whole)


async def run_every_step(worktrees: Worktrees, place: Place) -> Tested:
    """Starts over for each step whose tests fail. Any other failure may be a guard, so nothing runs after it."""
    passed_over: frozenset[int] = frozenset()
    while True:
        async with worktrees.at(place) as worktree:
            tested = await run_tests(worktrees, worktree, passed_over)
            if not tested.cut_short or tested.harmless_steps <= passed_over:
                made = [path for path in await blocking(worktree.new_files) if path.isprintable()]
                return tested.model_copy(update={"made": tuple(made[:_MOST_MADE])})
        passed_over |= tested.harmless_steps
