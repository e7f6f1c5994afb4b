"""Tries the project's commands on the untouched worktree, before any model is paid."""

import re
import shlex
from pathlib import Path

from plenum.core.engine.steps import Chore
from plenum.core.errors import CannotRun
from plenum.core.repository.reports import cannot_run
from plenum.core.repository.shell import MAX_SECONDS, Ran
from plenum.core.repository.workspace import Place, blocking
from plenum.core.repository.worktree_folders import remove_worktrees
from plenum.core.status import saying
from plenum.core.text.plain import one_line
from plenum.core.values import Json
from plenum.core.workflows.building.chores.performer import Worktrees
from plenum.core.workflows.building.chores.suite import run_every_step
from plenum.core.workflows.building.lint import FILES, over
from plenum.core.workflows.building.setup import Setup

_PROGRAM = re.compile(r"\s*(?:\w+=\S*\s+)*([\w.+-]+)(?:\s|$)")


async def baseline(worktrees: Worktrees, chore: Chore) -> Json:
    """It is given no commands, because the config may change while a failure here halts the run."""
    setup, tests = worktrees.setup, None
    commands, start = setup.commands, setup.origin.commit
    if (setup.tried.get("commit"), setup.tried.get("commands")) == (start, commands.model_dump()):
        return setup.tried
    # Whatever is there was set up by other commands, or before the person mended the machine.
    await blocking(remove_worktrees, worktrees.folder, Path(setup.origin.git_dir))
    async with worktrees.at(place := Place(chore.arguments["worktree"], start, start)):
        pass
    if commands.test:
        with saying(one_line(f"trying $ {commands.test}")):
            tests = await run_every_step(worktrees, place)
        for step in (step for step in tests.steps or [tests] if not step.empty):
            _insist(setup, "test", step.model_copy(update={"command": tests.command}))
    async with worktrees.at(place) as worktree:
        some = (await blocking(worktrees.repository.git.listed, "ls-tree", "-r", "-z", "--name-only", start))[:1]
        if linter := over(commands.lint or "", some):
            with saying(one_line(f"trying $ {commands.lint}")):
                ran = await worktrees.command(worktree, linter)
            # One file picked blindly may be one that the linter has every right to refuse.
            _insist(setup, "lint", None if FILES in (commands.lint or "") and ran.code != 127 else ran)
        for program, command in _programs(setup).items():
            if (await worktrees.command(worktree, f"command -v {shlex.quote(program)}")).code != 0:
                raise CannotRun(
                    f'"{command}" cannot run, since {program} is not installed where the team works. Install it or '
                    "have commands.setup do so, then resume. /check changes a task's check, and /skip goes on as it is."
                )
    return {"tests": tests and tests.model_dump(), "commands": commands.model_dump()}


def _programs(setup: Setup) -> dict[str, str]:
    """Only the program of a check can be looked for: all else that it needs may be what its task is to make."""
    gates = [command for _, commands in setup.gates for command in commands]
    commands = [*(setup.plan.commands() if setup.plan else ()), *gates, setup.commands.lint_fix or ""]
    found = {named[1]: command for command in commands if (named := _PROGRAM.match(command))}
    return {} if setup.unready else found


def _insist(setup: Setup, name: str, ran: Ran | None) -> None:
    if not ran or ran.code == 0 or setup.unready:
        return
    slow = (
        f"It takes over {MAX_SECONDS // 60} minutes, or never ends. Name a quicker one." if ran.code is None else None
    )
    planned = {file for task in setup.plan.tasks for file in task.files} if setup.plan else set()
    if not (why := slow or cannot_run(ran)) or planned & {word.removeprefix("./") for word in ran.command.split()}:
        return
    why = why.removeprefix(f'"{ran.command}" cannot run. ')
    named = ", ".join(f"{key}: {command!r}" for key, command in setup.commands if command)
    origin = f" Plenum worked out {{{named}}}; /skip builds without them." if setup.detected else ""
    raise CannotRun(
        f'The {name} command "{ran.command}" cannot run on the untouched project. {why}\n'
        f"{ran.brief(600).output.strip()}\n"
        f"Mend that, or set `commands` in .plenum/config.yaml, then resume."
        f"{origin or ' If the team is to make it work, say /skip.'}"
    )
