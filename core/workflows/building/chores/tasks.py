"""The chores of one task: its edits, its commands and its gates."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from plenum.core.engine.steps import Chore
from plenum.core.formats.plan import Task
from plenum.core.repository.branches import read_diff
from plenum.core.repository.files import Refused
from plenum.core.repository.git import GitFailed
from plenum.core.repository.shell import Ran
from plenum.core.repository.workspace import Place, blocking
from plenum.core.teamwork.tools.spec import result
from plenum.core.text.plain import counted, one_line, printable
from plenum.core.values import Json
from plenum.core.workflows.building.chores.edits import Editor
from plenum.core.workflows.building.chores.performer import Performer, Worktrees
from plenum.core.workflows.building.gates import conflict_markers, loose_ends
from plenum.core.workflows.building.landing import failure
from plenum.core.workflows.building.ownership import Ownership
from plenum.core.workflows.building.tools import EDITS, RUN, WRITE_FILE

SHOWN = 6_000
"""Characters of one edit's diff that are journaled for the screen."""


async def edit(worktrees: Worktrees, chore: Chore) -> Json:
    given = chore.arguments
    async with worktrees.at(given["place"]) as worktree:
        editor = Editor(worktree, chore.seat or "", given["ownership"])
        try:
            tree = await blocking(editor.carry_out, chore.name, given, given["place"].base)
        except Refused as refusal:
            return result(str(refusal), error=True)
    added, removed = (sum(row.startswith(sign) for row in editor.patch[2:]) for sign in "+-")
    note = f"+{added} −{removed}" if editor.patch else ""
    return result("Done.", note=note) | _changed(chore, tree, "\n".join(editor.patch))


async def run(worktrees: Worktrees, chore: Chore) -> Json:
    given, seat = chore.arguments, chore.seat or ""
    place: Place = given["place"]
    ownership: Ownership = given["ownership"]
    async with worktrees.at(place) as worktree:
        network = given["network"] or given["command"] == worktrees.setup.commands.setup
        own = not worktrees.setup.names(given["command"])
        ran = (await worktrees.command(worktree, given["command"], network=network, own=own)).brief(given["limit"])
        try:
            left_out = await blocking(worktree.leave_out_build_output, given["made_by_tests"])
            # A folder in the plan says where the work is, and not that all in it is work.
            keep = [*given["keep"], *(path for path in given["planned"] if worktree.is_there(path))]
            settled = await blocking(worktree.settle, place.base, lambda path: ownership.owner_of(path) == seat, keep)
        except GitFailed as error:
            return result(f"All that it changed is undone, since git cannot take it in: {error.said}", error=True)
    patch = (await blocking(worktrees.repository.diff, place.tree, settled.tree)).patch if settled.kept else ""
    said = [f"It {ran.ending}.", ran.output.strip()]
    if left_out := [path for path in left_out if not any(map(PurePosixPath(path).is_relative_to, keep))]:
        said.append(f"Build output, which will not be committed: {', '.join(left_out)[:600]}")
        said.append('If any of it is part of the work, run a command with its path under "keep".')
    if undone := settled.undone:
        named = [f"{path} ({ownership.owner_of(path) or 'nobody'}'s)" for path in undone[:20]]
        said.insert(
            0, f"Undone, since it reaches outside your files: {', '.join(named)}{', …' if undone[20:] else '.'}"
        )
    failed = ran.code != 0 or bool(undone)
    note = f"changed {counted(len(settled.kept), 'file')}" if settled.kept else "ok"
    tail = "" if failed and len(ran.output) < 200 else ran.output[-400:]
    changed = _changed(chore, settled.tree, patch, undone, tail)
    changed["changed"]["left_out"] = left_out[:500]
    return result("\n".join(filter(None, said)), failed, note) | changed


async def inspect(worktrees: Worktrees, chore: Chore) -> Json:
    place: Place = chore.arguments["place"]
    raw = await blocking(worktrees.repository.raw_diff, place.base, place.tree)
    problems = [*conflict_markers(patch := raw.partition("\0\0")[2]), *loose_ends(patch)]
    ran = [] if problems else await _checks(worktrees, place, chore.arguments["commands"], chore.arguments["task"])
    return {"diff": read_diff(raw).model_dump(), "problems": problems, "ran": [one.model_dump() for one in ran]}


async def check(worktrees: Worktrees, chore: Chore) -> Json:
    task = chore.arguments["task"]
    return (await _checks(worktrees, chore.arguments["place"], [task.check], task))[0].model_dump()


async def plant(worktrees: Worktrees, chore: Chore) -> Json:
    """Writes a reviewer's test into a task's work, over whatever has become of it."""
    place, proof = chore.arguments["place"], chore.arguments["proof"]
    async with worktrees.at(place) as worktree:
        editor = Editor(worktree, chore.seat or "", chore.arguments["ownership"])
        given = {"path": proof.path, "content": proof.content}
        try:
            return {"tree": await blocking(editor.carry_out, WRITE_FILE.name, given, place.base)}
        except Refused as refusal:
            return {"refused": str(refusal)}


async def idle(worktrees: Worktrees, chore: Chore) -> Json:
    problems = []
    for base, tree in chore.arguments["aside"]:
        problems += conflict_markers((await blocking(worktrees.repository.raw_diff, base, tree)).partition("\0\0")[2])
    ran = await _checks(worktrees, chore.arguments["place"], worktrees.setup.gates.teammate_idle, seat=chore.seat)
    return {"problems": problems, "ran": [one.model_dump() for one in ran]}


async def vet(worktrees: Worktrees, chore: Chore) -> Json:
    refused = {}
    for task in chore.arguments["tasks"]:
        ran = await _checks(worktrees, chore.arguments["place"], worktrees.setup.gates.task_created, task)
        if ran[-1].code != 0:
            refused[task.id] = failure(ran[-1].brief(600))
    return refused


async def _checks(
    worktrees: Worktrees, place: Place, commands: Iterable[str], task: Task | None = None, seat: str | None = None
) -> list[Ran]:
    """Up to the first that fails. What they change is dropped."""
    about = {"ID": task.id, "TITLE": task.title, "DESCRIPTION": task.description} if task else {}
    variables = {f"PLENUM_TASK_{name}": one_line(value[:10_000]) for name, value in about.items()}
    variables["PLENUM_SEAT"] = seat or place.worktree
    done: list[Ran] = []
    for command in commands:
        async with worktrees.at(place) as worktree:
            own = not worktrees.setup.names(command)
            done.append((await worktrees.command(worktree, command, variables, own=own)).brief(6_000))
        if done[-1].code != 0:
            break
    return done


def _changed(chore: Chore, tree: str, patch: str, undone: Sequence[str] = (), output: str = "") -> Json:
    whose = {"seat": chore.seat, "task": chore.arguments["task"]}
    return {
        "changed": whose | {"tree": tree, "patch": printable(patch[:SHOWN]), "undone": undone[:100], "output": output}
    }


CHORES: dict[str, Performer] = {tool.name: edit for tool in EDITS}
CHORES |= {RUN.name: run, "inspect": inspect, "idle": idle, "vet": vet, "check": check, "plant": plant}
